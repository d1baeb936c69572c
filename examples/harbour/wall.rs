//! Wetmap: a stain that runs down a wall and dries.

use bevy::prelude::*;
use bevy_sluice::prelude::*;
use sluice_examples::{Report, scenery::*};

use crate::{QUAY, ROUND_TICKS};

const SIDE: f32 = 3.4;

pub fn build(world: &mut World) {
    let centre = vec3(4.6, QUAY + SIDE / 2.0, -1.5);
    Kit::build(world, |kit| {
        let half = SIDE / 2.0;
        kit.block(
            (Finish::Masonry, vec3(0.55, 0.5, 0.43)),
            centre - vec3(half + 0.25, half, 0.45),
            centre + vec3(half + 0.25, half + 0.2, -0.02),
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
            Transform::from_translation(centre),
            WetCanvas::new(256, 256),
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

/// A spatter of drops, and then for a while a trickle from the heaviest, which runs down in rivulets.
pub fn bleed(mut canvas: Single<&mut WetCanvas>, tick: Res<SluiceTick>) {
    let (round, age) = ((tick.0 / ROUND_TICKS) as i32, tick.0 % ROUND_TICKS);
    if age == 0 && round % 3 == 0 {
        canvas.clear();
    }
    let centre = vec2([0.5, 0.28, 0.72][round as usize % 3], 0.24);
    for drop in 0..130 {
        let [angle, reach, size] = [0, 1, 2].map(|which| random(drop, 3 * round + which));
        let place =
            centre + Vec2::from_angle(angle * std::f32::consts::TAU) * reach * vec2(0.33, 0.15);
        if age == 0 {
            canvas.paint(Paint::uv(
                place,
                0.003 + 0.05 * size * (1.0 - reach) * (1.0 - reach),
            ));
        } else if drop < 14 && (age as f32) < 170.0 * size {
            canvas.paint(Paint::uv(place, 0.004));
        }
    }
}
