//! A whole level under one `WetLevel`: a firefight's stains, a puddle across four tiles, and paint that runs down steps.

use bevy::prelude::*;
use bevy_sluice::{
    prelude::*,
    wetmap::{PaintWorld, WetLevel, WetRegion},
};
use sluice_examples::{Report, scenery::*};

#[derive(Component)]
struct Fight;

pub fn plugin(app: &mut App) {
    app.add_systems(
        FixedUpdate,
        fight
            .run_if(any_with_component::<Fight>)
            .before(SluiceSystems::Surfaces),
    );
}

pub fn build(world: &mut World) {
    let daylight = Weather::DAY.with_sun(vec3(0.75, 0.6, 0.3)).spawn(
        world,
        vec3(2.0, 2.3, 2.9),
        vec3(-1.3, 0.3, -1.9),
    );
    // The sky's light is in the lightmaps. Beside them, Bevy 0.19 can draw no environment map within WebGPU's limits.
    world
        .entity_mut(daylight.camera)
        .remove::<EnvironmentMapLight>();
    let level = arena(world, 4);
    world.entity_mut(level).insert((Fight, WetLevel::default()));
    Report::add(world, "megabytes", move |world| {
        world
            .get::<WetLevel>(level)
            .map_or(0, |level| level.bytes() / 1_000_000)
    });
    Report::add(world, "oil_square_metres", move |world| {
        let floors = world
            .get::<WetLevel>(level)
            .map(|level| level.coverage(WetRegion::ALL.floors()));
        format!(
            "{:.2}",
            floors.map_or(0.0, |floors| floors.share(Liquid::OIL) * floors.area())
        )
    });
}

fn fight(mut commands: Commands, tick: Res<SluiceTick>) {
    let number = tick.0 as i32;
    let shot = |from: Vec3, at: Vec3, radius: f32| {
        Paint::spatter(from, (at - from).normalize() * 11.0, radius)
    };
    match tick.0 {
        // Where two walls meet, and where one is sunk into the floor.
        5 => commands.paint_world(shot(vec3(-1.0, 1.4, 0.0), vec3(-2.5, 0.95, -4.85), 0.36)),
        15 => commands.paint_world(shot(vec3(1.0, 1.6, 0.0), vec3(-0.5, 0.25, -4.85), 0.22)),
        20 => commands.paint_world(
            shot(vec3(1.0, 1.7, -1.0), vec3(-1.3, 0.6, -3.6), 0.16).with_liquid(super::SLIME),
        ),
        25 => commands.paint_world(shot(vec3(2.0, 1.5, 1.0), vec3(0.9, 0.0, -1.7), 0.16)),
        _ => {}
    }
    if (30..150).contains(&tick.0) {
        commands.paint_world(Paint::pour(Vec3::Y, 1.0 / 120.0).with_liquid(Liquid::OIL));
        commands.paint_world(
            Paint::pour(vec3(-3.9, 1.0, -1.4), 4.0 / 120.0).with_liquid(Liquid::PAINT),
        );
    }
    if tick.0 < 200 {
        let from = vec3(
            90.0 * random(number, 0) - 45.0,
            1.5,
            90.0 * random(number, 1) - 45.0,
        );
        let way = Quat::from_rotation_y(7.0 * random(number, 2)) * vec3(1.0, -0.25, 0.0);
        commands.paint_world(shot(from, from + way, 0.05));
    }
}
