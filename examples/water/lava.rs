//! A lake of lava at night, which lights its own banks.

use bevy::{core_pipeline::tonemapping::Tonemapping, math::Vec3Swizzles, prelude::*};
use bevy_sluice::prelude::*;
use sluice_examples::{Mooring, moor, scenery::*};

const BASALT: Vec3 = vec3(0.2, 0.18, 0.17);

fn height(place: Vec2) -> f32 {
    let ashore = ((place - vec2(0.0, -20.0)) / vec2(17.0, 27.0)).length() * 17.0 - 17.0
        + 3.5 * fractal(place / 9.0, 3);
    let crags = 1.0 - fractal(place / 11.0, 5).abs();
    (0.35 * ashore).clamp(-2.0, 1.2)
        + 0.25 * fractal(place / 1.4, 3)
        + ease(1.0, 26.0, ashore) * (3.0 + 9.0 * crags)
}

pub fn build(world: &mut World) {
    Weather::NIGHT.with_sun(vec3(0.7, 0.6, 0.2)).spawn(
        world,
        vec3(1.0, 4.6, 7.0),
        vec3(-1.0, 0.0, -16.0),
    );
    let smoke = DistanceFog {
        color: Color::linear_rgb(0.035, 0.013, 0.01),
        falloff: FogFalloff::Exponential { density: 0.009 },
        ..default()
    };
    let camera = world
        .query_filtered::<Entity, With<Camera3d>>()
        .single(world)
        .expect("the weather has spawned one");
    world
        .entity_mut(camera)
        .insert((smoke, Tonemapping::AcesFitted));

    world.spawn((
        Name::new("lava"),
        WaterBody::new(WaterKind::Lava, WaterShape::Rectangle(vec2(46.0, 70.0))),
        Transform::from_xyz(0.0, 0.0, -20.0),
    ));
    world.insert_resource(bevy_sluice::water::LavaGlow::default().with_lights(24));
    let colour = |point: Vec3, _| BASALT * (1.0 + 0.4 * fractal(point.xz() / 3.0, 3));
    Ground {
        centre: vec2(0.0, -15.0),
        reach: 110.0,
        cells: 240,
        finish: Finish::Rock,
        height,
        colour,
    }
    .spawn(world)
    .insert(WaterBed);
    Kit::build(world, |kit| {
        kit.scatter(
            Rect::new(-28.0, -55.0, 28.0, 2.0),
            260,
            height,
            [-0.9, 3.0],
            |kit, foot, size| {
                kit.rock(
                    foot,
                    vec3(1.0, 0.8 + size, 0.9) * (0.3 + 1.6 * size * size),
                    BASALT,
                );
            },
        );
        for (foot, size) in [
            (vec3(-5.0, 0.0, -11.0), 1.5),
            (vec3(6.0, 0.0, -24.0), 2.2),
            (vec3(4.0, 0.0, -5.0), 0.7),
        ] {
            kit.rock(foot, vec3(1.0, 1.3, 0.9) * size, BASALT);
        }
    });
    moor(
        world,
        Mooring {
            place: vec3(0.0, 0.0, -12.0),
            heading: 0.4,
            length: 6.0,
        },
        |_| {},
    );
}
