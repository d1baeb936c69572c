//! Someone walks through blood, a wheel rolls through oil, and a crate is dragged through paint. Each only has a `Tread`.

use std::f32::consts::{FRAC_PI_2, PI};

use bevy::prelude::*;
use bevy_sluice::{
    prelude::*,
    wetmap::{Tread, WetLevel},
};
use sluice_examples::scenery::*;

use super::light;

/// They wait this many ticks for the puddles to spread, and then cross the yard in as many.
const WAIT: u64 = 60;
const CROSSING: u64 = 400;

/// In metres.
const START: f32 = -3.4;
const WAY: f32 = 5.9;
const STRIDE: f32 = 0.62;
const WHEEL: f32 = 0.33;

#[derive(Component, Clone, Copy)]
enum Mover {
    Slides,
    Rolls,
    /// On the side of -1 or 1.
    Leg(f32),
    Shoe(f32),
}

pub fn plugin(app: &mut App) {
    app.add_systems(FixedUpdate, cross.before(SluiceSystems::Surfaces));
}

pub fn build(world: &mut World) {
    light(
        world,
        Weather::DAY.with_sun(vec3(0.3, 0.8, 0.5)),
        vec3(0.2, 3.1, 4.7),
        vec3(0.1, 0.1, 0.1),
    );
    let yard = Kit::build(world, |kit| {
        kit.block(
            (Finish::Plaster, vec3(0.5, 0.48, 0.43)),
            [-9.0, -0.2, -3.0],
            [9.0, 0.0, 4.0],
        );
        kit.block(
            (Finish::Masonry, vec3(0.6, 0.42, 0.32)),
            [-9.0, -0.1, -3.0],
            [9.0, 2.5, -2.6],
        );
    });
    let mut level = WetLevel::from_density(160.0);
    let lanes = [
        (1.3, Liquid::BLOOD, 1.4),
        (0.1, Liquid::OIL, 1.6),
        (-1.3, Liquid::PAINT, 2.0),
    ];
    for (z, liquid, litres) in lanes {
        level.paint(Paint::pour(vec3(-2.1, 1.0, z), litres).with_liquid(liquid));
    }
    world.entity_mut(yard).insert((Name::new("yard"), level));

    let shirt = vec3(0.7, 0.5, 0.1);
    let walker = Kit::build(world, |kit| {
        kit.trunk(shirt);
        [-1.0, 1.0]
            .into_iter()
            .for_each(|side| kit.at(Kit::joints(side)[1], 0.0, |kit| kit.arm(side, shirt)));
    });
    world.entity_mut(walker).insert((
        Mover::Slides,
        Transform::from_xyz(START, 0.9, lanes[0].0).looking_to(Vec3::X, Vec3::Y),
    ));
    for side in [-1.0, 1.0] {
        let leg = Kit::named(world, walker, "leg", Kit::joints(side)[0], Kit::leg);
        world.entity_mut(leg).insert(Mover::Leg(side));
        let pose = Transform::from_xyz(START, 0.0, lanes[0].0 + 0.11 * side)
            .with_rotation(Quat::from_rotation_y(-FRAC_PI_2 - 0.1 * side));
        world.spawn((
            Name::new(format!("shoe {side}")),
            Mover::Shoe(side),
            Tread::shoe(0.28),
            pose,
        ));
    }

    let wheel = Kit::build(world, |kit| {
        kit.pole(
            (Finish::Plaster, Vec3::splat(0.03)),
            Vec3::Z * -0.11,
            Vec3::Z * 0.11,
            [WHEEL; 2],
        );
        kit.block(
            (Finish::Gloss, Vec3::splat(0.5)),
            [-0.2, -0.04, -0.12],
            [0.2, 0.04, 0.12],
        );
    });
    world.entity_mut(wheel).insert((
        Name::new("wheel"),
        Mover::Rolls,
        Tread::tyre(WHEEL, 0.22),
        Transform::from_xyz(START, WHEEL, lanes[1].0),
    ));
    let chest = Kit::build(world, |kit| kit.crate_box(0.6));
    world.entity_mut(chest).insert((
        Name::new("crate"),
        Mover::Slides,
        Tread::drag(0.6, 0.3),
        Transform::from_xyz(START, 0.3, lanes[2].0),
    ));
}

/// Where a foot is along the way, and how high. It stands for one stride, and swings over two during the next.
fn foot(gone: f32, side: f32) -> Vec2 {
    let strides = gone / STRIDE + 0.5 * (side + 1.0);
    let swing = (strides.rem_euclid(2.0) - 1.0).max(0.0);
    let planted = strides - strides.rem_euclid(2.0) + 2.0 * ease(0.1, 0.9, swing) - 0.5 * side;
    vec2(planted * STRIDE, 0.16 * ops::sin(PI * swing))
}

fn cross(mut movers: Query<(&Mover, &mut Transform)>, tick: Res<SluiceTick>) {
    let gone = WAY * tick.0.saturating_sub(WAIT).min(CROSSING) as f32 / CROSSING as f32;
    for (&mover, mut pose) in &mut movers {
        match mover {
            Mover::Slides => pose.translation.x = START + gone,
            Mover::Rolls => {
                (pose.translation.x, pose.rotation) =
                    (START + gone, Quat::from_rotation_z(-gone / WHEEL))
            }
            Mover::Leg(side) => {
                pose.rotation = Quat::from_rotation_x((foot(gone, side).x - gone) / 0.85)
            }
            Mover::Shoe(side) => {
                (pose.translation.x, pose.translation.y) =
                    (foot(gone, side) + vec2(START, 0.0)).into()
            }
        }
    }
}
