//! A game server with no renderer: cargo rides out a rising gale, and the state's digest is printed.
//!
//! `cargo run -p bevy_sluice --no-default-features --features water,rapier --example server`

use bevy::{prelude::*, time::TimeUpdateStrategy};
use bevy_rapier3d::prelude::*;
use bevy_sluice::{core::state_digest, prelude::*};

fn main() {
    let mut app = App::new();
    app.add_plugins((
        MinimalPlugins,
        TransformPlugin,
        AssetPlugin::default(),
        SluicePlugins::default(),
    ))
    // As fast as it will go.
    .insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
    app.finish();
    app.cleanup();

    let world = app.world_mut();
    world.spawn(WaterBody::sea().with_flow(vec2(0.3, 0.1)));
    let shapes = [
        Collider::cuboid(0.5, 0.4, 0.3),
        Collider::ball(0.4),
        Collider::capsule_x(2.0, 0.3),
        Collider::cuboid(4.0, 0.5, 1.5),
    ];
    for (shape, number) in shapes.into_iter().zip(0_u8..) {
        let place =
            Transform::from_xyz(0.0, 2.0 + 1.5 * f32::from(number), 0.4 * f32::from(number));
        world.spawn((
            Name::new(format!("cargo {number}")),
            RigidBody::Dynamic,
            shape,
            ColliderMassProperties::Density(450.0),
            place,
        ));
    }
    for tick in 0..1200 {
        if tick == 100 {
            app.insert_resource(WaterWind::new(12.0, 40.0));
        }
        app.update();
    }

    let world = app.world_mut();
    println!("afloat={}", world.query::<&Immersion>().iter(world).count());
    println!("digest={:016x}", state_digest(world));
}
