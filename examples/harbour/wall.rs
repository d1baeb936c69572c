//! Wetmap: a stain that runs down a wall and dries.

use bevy::prelude::*;
use bevy_sluice::prelude::*;
use sluice_examples::{Report, scenery::*};

use crate::{QUAY, ROUND_TICKS};

const SIDE: f32 = 3.4;
const CENTRE: Vec3 = vec3(4.6, QUAY + SIDE / 2.0, -1.5);

pub fn build(world: &mut World) {
    Kit::build(world, |kit| {
        let half = SIDE / 2.0;
        kit.block(
            (Finish::Masonry, vec3(0.55, 0.5, 0.43)),
            CENTRE - vec3(half + 0.25, half, 0.45),
            CENTRE + vec3(half + 0.25, half + 0.2, -0.02),
        );
    });
    let face = Mesh::from(Rectangle::from_length(SIDE))
        .with_generated_tangents()
        .expect("a rectangle has UVs");
    let look = (
        Mesh3d(world.add_asset(face)),
        MeshMaterial3d(Finish::Plaster.material(world)),
    );
    let wall = world
        .spawn((
            Name::new("wall"),
            look,
            Transform::from_translation(CENTRE),
            WetCanvas::default(),
        ))
        .id();

    let ledger = move |world: &mut World| {
        world
            .get::<WetCanvas>(wall)
            .map(WetCanvas::ledger)
            .unwrap_or_default()
    };
    Report::add(world, "painted", move |world| ledger(world).painted);
    Report::add(world, "accounted", move |world| ledger(world).accounted());
}

/// A splash in each round, at one of three places. The wall is cleaned before the first.
pub fn bleed(mut canvas: Single<&mut WetCanvas>, tick: Res<SluiceTick>) {
    let (round, age) = (tick.0 / ROUND_TICKS % 3, tick.0 % ROUND_TICKS);
    if age == 0 {
        if round == 0 {
            canvas.clear();
        }
        let target = CENTRE + vec3([0.0, -0.75, 0.75][round as usize], 0.8, 0.0);
        let velocity = vec3(3.0, 0.0, -9.0);
        canvas.paint(Paint::spatter(target - 0.1 * velocity, velocity, 0.33));
    }
}
