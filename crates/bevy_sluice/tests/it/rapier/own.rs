//! A game that has added Rapier itself.

use std::time::Duration;

use bevy::{prelude::*, time::TimeUpdateStrategy};
use bevy_rapier3d::prelude::*;
use bevy_sluice::{
    core::{RapierTickPlugin, testing::*},
    materials::MaterialHooks,
    prelude::*,
};

use crate::yard::*;

type Setup = fn(&mut App);

/// Drops a raft of density 250 on the sea, and puts a box on a conveyor. Gives the raft's height, the box's way and the errors.
fn play(
    setup: impl Fn(&mut App) + Send + Sync + 'static,
    frames_a_second: u32,
) -> (f32, f32, Vec<String>) {
    let mut outcome = (0.0, 0.0);
    let mut logged = warnings(|| {
        let mut app = app(setup);
        app.insert_resource(WaterWind::new(0.0, 0.0));
        let world = app.world_mut();
        world.spawn(WaterBody::new(WaterKind::Lake, WaterShape::Sea));
        let raft = (
            RigidBody::Dynamic,
            Collider::cuboid(2.0, 0.5, 2.0),
            ColliderMassProperties::Density(250.0),
        );
        let raft = world.spawn((raft, Transform::from_xyz(0.0, 1.0, 0.0))).id();
        world.spawn((
            Collider::cuboid(50.0, 0.1, 1.0),
            SurfaceVelocity(Vec3::X),
            Transform::from_xyz(0.0, 5.0, 9.0),
        ));
        let load = world
            .spawn((
                RigidBody::Dynamic,
                Collider::cuboid(0.2, 0.2, 0.2),
                Transform::from_xyz(0.0, 5.3, 9.0),
            ))
            .id();
        app.insert_resource(TimeUpdateStrategy::ManualDuration(
            Duration::from_secs(1) / frames_a_second,
        ));
        (0..12 * frames_a_second).for_each(|_| app.update());
        outcome = (place(&app, raft).y, place(&app, load).x);
    });
    // Rapier has a warning of its own about its mode.
    logged.retain(|line| !line.contains("TimestepMode"));
    (outcome.0, outcome.1, logged)
}

#[test]
fn before_or_after_ours_and_in_any_schedule_bodies_float_and_materials_work_or_say_why() {
    let rapiers: [(Setup, bool); 6] = [
        (
            |app| _ = app.add_plugins(RapierPhysicsPlugin::<NoUserData>::default()),
            false,
        ),
        (
            |app| {
                _ = app
                    .add_plugins(RapierPhysicsPlugin::<NoUserData>::default().in_fixed_schedule())
            },
            false,
        ),
        (
            |app| _ = app.add_plugins(RapierPhysicsPlugin::<MaterialHooks>::default()),
            true,
        ),
        (
            |app| {
                _ = app.add_plugins(
                    RapierPhysicsPlugin::<MaterialHooks>::default().in_fixed_schedule(),
                )
            },
            true,
        ),
        (
            |app| _ = app.add_plugins(RapierTickPlugin::<MaterialHooks>::default()),
            true,
        ),
        (
            |app| {
                let mode = TimestepMode::Interpolated {
                    dt: 1.0 / 60.0,
                    time_scale: 1.0,
                    substeps: 1,
                };
                app.insert_resource(mode)
                    .add_plugins(RapierPhysicsPlugin::<MaterialHooks>::default());
            },
            true,
        ),
    ];
    let ours: Setup = |app| _ = app.add_plugins(SluicePlugins::default().with_interpolation());
    for (number, (theirs, has_hooks)) in rapiers.into_iter().enumerate() {
        for (order, rate) in [
            ([theirs, ours], 144),
            ([ours, theirs], 144),
            ([theirs, ours], 60),
        ] {
            let (height, carried, logged) =
                play(move |app| order.iter().for_each(|add| add(app)), rate);
            let case = format!("case {number} at {rate}: {height}, {carried}, {logged:?}");
            // A quarter of its metre is under water, and the belt runs at 1 m/s for 12 s.
            assert!((height - 0.25).abs() < 0.02, "{case}");
            match has_hooks {
                true => assert!(
                    logged.is_empty() && (11.0..12.1).contains(&carried),
                    "{case}"
                ),
                false => assert!(
                    matches!(&logged[..], [line] if line.contains("RapierTickPlugin::<MaterialHooks>")),
                    "{case}"
                ),
            }
        }
    }
}

#[test]
fn disabling_our_rapier_leaves_the_app_without_one_and_says_so() {
    let (height, _, logged) = play(
        |app| {
            _ = app.add_plugins(
                SluicePlugins::default()
                    .build()
                    .disable::<SluiceRapierPlugin>(),
            )
        },
        10,
    );
    assert!(
        height == 1.0 && matches!(&logged[..], [line] if line.contains("no physics engine")),
        "{logged:?}"
    );
}
