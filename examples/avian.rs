//! All four plugins on Avian: `cargo run --example avian`.
//!
//! A conveyor carries crates under a nozzle, which a tripwire opens. They slide down an icy chute and float off.

use std::process::ExitCode;

use avian3d::prelude::*;
use bevy::prelude::*;
use bevy_sluice::{prelude::*, wiring::input};
use sluice_examples::{Example, Report, scenery::Weather};

#[derive(Component)]
struct Cargo;

fn main() -> ExitCode {
    let example = Example {
        name: "avian",
        scenes: &[("chute", build)],
        settings: None,
        plugin: |_| {},
    };
    // The examples are built with both engines. With the `avian` feature alone, the default group will do.
    example.run_on(SluicePlugins::default().with_avian())
}

/// A box that is drawn and is solid. Avian takes whole sizes, where Rapier takes halves.
fn block(world: &mut World, size: Vec3, colour: Srgba, pose: Transform) -> impl Bundle + use<> {
    let (shape, matt) = (
        Cuboid::from_size(size),
        StandardMaterial {
            perceptual_roughness: 0.8,
            ..Color::from(colour).into()
        },
    );
    (
        Mesh3d(world.add_asset(shape)),
        MeshMaterial3d::<StandardMaterial>(world.add_asset(matt)),
        Collider::from(shape),
        pose,
    )
}

fn build(world: &mut World) {
    Weather::DAY.with_sun(vec3(-0.3, 0.7, 0.6)).spawn(
        world,
        vec3(4.0, 4.2, 10.0),
        vec3(2.6, 0.8, 0.0),
    );
    world.insert_resource(WaterWind::new(3.0, 90.0));
    world.spawn(WaterBody::sea().with_flow(Vec2::X * 0.4));

    let pier = block(
        world,
        vec3(12.0, 7.4, 2.4),
        Srgba::gray(0.55),
        Transform::from_xyz(-5.0, -2.3, 0.0),
    );
    world.spawn((pier, RigidBody::Static, Surface::named("concrete")));
    let belt = block(
        world,
        vec3(12.0, 0.1, 1.2),
        Srgba::gray(0.15),
        Transform::from_xyz(-5.0, 1.45, 0.0),
    );
    world.spawn((
        belt,
        RigidBody::Static,
        Surface::named("rubber"),
        SurfaceVelocity(Vec3::X),
    ));
    let tilted = Transform::from_xyz(2.15, 1.01, 0.0).with_rotation(Quat::from_rotation_z(-0.35));
    let chute = block(
        world,
        vec3(2.5, 0.1, 1.2),
        Srgba::rgb(0.75, 0.88, 0.95),
        tilted,
    );
    world.spawn((chute, RigidBody::Static, Surface::named("ice")));

    for number in 0..6_u8 {
        let pose = Transform::from_xyz(-1.6 - 1.5 * f32::from(number), 1.8, 0.0);
        let cargo = block(
            world,
            vec3(0.7, 0.5, 0.7),
            Srgba::rgb(0.72, 0.58, 0.38),
            pose,
        );
        world.spawn((
            cargo,
            Cargo,
            RigidBody::Dynamic,
            ColliderDensity(400.0),
            Surface::named("wood"),
            WetCanvas::from_density(48.0),
        ));
    }
    build_nozzle(world);

    let count = |is_counted: fn(EntityRef) -> bool| {
        move |world: &mut World| {
            let mut cargo = world.query_filtered::<EntityRef, With<Cargo>>();
            cargo
                .iter(world)
                .filter(|&cargo| is_counted(cargo))
                .count()
                .to_string()
        }
    };
    Report::add(
        world,
        "painted",
        count(|cargo| {
            cargo
                .get()
                .is_some_and(|canvas: &WetCanvas| canvas.ledger().painted > 0)
        }),
    );
    Report::add(
        world,
        "afloat",
        count(|cargo| cargo.contains::<Immersion>()),
    );
}

fn build_nozzle(world: &mut World) {
    for (size, place) in [
        (vec3(0.12, 1.7, 0.12), vec3(-0.6, 2.25, -0.9)),
        (vec3(0.12, 0.12, 1.1), vec3(-0.6, 3.1, -0.41)),
    ] {
        let beam = block(
            world,
            size,
            Srgba::rgb(0.2, 0.3, 0.35),
            Transform::from_translation(place),
        );
        world.spawn((beam, RigidBody::Static));
    }
    let tripped = Wiring::default().with_output("out", OutputFormula::OnCollide(1.0));
    let tripwire = world
        .spawn((
            tripped,
            Sensor,
            Collider::sphere(0.05),
            Transform::from_xyz(-0.3, 1.8, 0.0),
        ))
        .id();
    let spray = Effect::custom(
        "Spray",
        r#"(liquid: "paint", direction: (0, -1, 0), radius: 0.4)"#,
        [],
    );
    let open = Action::when(input("in"))
        .with_fire(FireMode::Rising)
        .with_effect(spray);
    let nozzle = world
        .spawn((
            Wiring::default().with_action(open),
            Transform::from_xyz(-0.6, 3.0, 0.0),
        ))
        .id();
    world.spawn(Circuit::new([Wire::new(tripwire, "out", nozzle, "in")]));
}
