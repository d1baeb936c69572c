//! A game that has added Avian itself, or that has both engines.

use std::time::Duration;

use avian3d::prelude::*;
use bevy::{prelude::*, time::TimeUpdateStrategy};
use bevy_sluice::{
    core::{Checkpoint, state_digest, testing::*},
    prelude::*,
};

use crate::yard::place;

type Setup = fn(&mut App);

/// Drops a raft of density 250 on the sea, and puts a box on a conveyor. Gives the raft's height, the box's way and the errors.
fn play(setups: [Setup; 2]) -> (f32, f32, Vec<String>) {
    let mut outcome = (0.0, 0.0);
    let logged = warnings(|| {
        let mut app = app(move |app: &mut App| setups.iter().for_each(|add| add(app)));
        let world = app.insert_resource(WaterWind::new(0.0, 0.0)).world_mut();
        world.spawn(WaterBody::new(WaterKind::Lake, WaterShape::Sea));
        let raft = (
            RigidBody::Dynamic,
            Collider::cuboid(4.0, 1.0, 4.0),
            ColliderDensity(250.0),
        );
        let raft = world.spawn((raft, Transform::from_xyz(0.0, 1.0, 0.0))).id();
        world.spawn((
            RigidBody::Static,
            Collider::cuboid(100.0, 0.2, 2.0),
            SurfaceVelocity(Vec3::X),
            Transform::from_xyz(0.0, 5.0, 9.0),
        ));
        let load = world
            .spawn((
                RigidBody::Dynamic,
                Collider::cuboid(0.4, 0.4, 0.4),
                Transform::from_xyz(0.0, 5.3, 9.0),
            ))
            .id();
        app.insert_resource(TimeUpdateStrategy::ManualDuration(
            Duration::from_secs(1) / 144,
        ));
        (0..12 * 144).for_each(|_| app.update());
        outcome = (place(&app, raft).y, place(&app, load).x);
    });
    (outcome.0, outcome.1, logged)
}

const OURS: Setup =
    |app| _ = app.add_plugins(SluicePlugins::default().with_avian().with_interpolation());
const UNTOLD: Setup = |app| _ = app.add_plugins(SluicePlugins::default());
const THEIRS: Setup = |app| _ = app.add_plugins(PhysicsPlugins::default());

#[test]
fn before_or_after_ours_and_in_any_schedule_bodies_float_and_materials_work() {
    let on_tick: Setup = |app| _ = app.add_plugins(PhysicsPlugins::new(FixedUpdate));
    let by_frame: Setup = |app| _ = app.add_plugins(PhysicsPlugins::new(PostUpdate));
    let cases = [
        [OURS, |_| {}],
        [THEIRS, UNTOLD],
        [OURS, THEIRS],
        [on_tick, OURS],
        [OURS, on_tick],
        [by_frame, OURS],
    ];
    for (number, setups) in cases.into_iter().enumerate() {
        let (height, carried, logged) = play(setups);
        // A quarter of its metre is under water, and the belt runs at 1 m/s for 12 s.
        assert!(
            (height - 0.25).abs() < 0.02 && (11.0..12.1).contains(&carried) && logged.is_empty(),
            "case {number}: {height}, {carried}, {logged:?}"
        );
    }
}

#[test]
fn an_avian_that_comes_after_rapier_was_chosen_runs_on_and_gets_the_line_to_write() {
    let (height, _, logged) = play([UNTOLD, THEIRS]);
    assert!(
        height < -100.0 && matches!(&logged[..], [line] if line.contains("with_avian()")),
        "{logged:?}"
    );
}

#[test]
fn bodies_of_avian_s_in_an_app_that_has_chosen_rapier_get_the_line_to_write_once() {
    let (height, _, logged) = play([UNTOLD, |_| {}]);
    assert!(
        height == 1.0 && matches!(&logged[..], [line] if line.contains("with_avian()")),
        "{logged:?}"
    );
}

#[test]
fn bodies_of_rapier_s_in_an_app_that_has_chosen_avian_get_one_warning() {
    let strays: Setup = |app| {
        let bodies = [bevy_rapier3d::prelude::RigidBody::Dynamic; 2];
        app.world_mut().spawn_batch(bodies);
    };
    let (_, _, logged) = play([OURS, strays]);
    assert!(
        matches!(&logged[..], [line] if line.contains("a body of Rapier's does not move")),
        "{logged:?}"
    );
}

#[test]
fn avian_s_own_interpolation_changes_no_save_and_no_replay() {
    let easings: [fn(&mut EntityWorldMut); 3] = [
        |_| {},
        |ball| _ = ball.insert(TransformInterpolation),
        |ball| _ = ball.insert(TransformExtrapolation),
    ];
    let outcomes = easings.map(|ease| {
        let mut app = app(|app: &mut App| [THEIRS, UNTOLD].iter().for_each(|add| add(app)));
        let ball = (Name::new("ball"), RigidBody::Dynamic, Collider::sphere(0.5));
        ease(&mut app.world_mut().spawn((
            ball,
            LinearVelocity(Vec3::X * 5.0),
            AngularVelocity(Vec3::Y),
        )));
        // Every frame ends between two ticks.
        app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(5)))
            .update();
        run_ticks(&mut app, 10);
        let (checkpoint, snapshot) = (
            Checkpoint::capture(app.world_mut()),
            Snapshot::capture(app.world_mut()).unwrap(),
        );
        let go_on = |app: &mut App| {
            run_ticks(app, 20);
            state_digest(app.world_mut())
        };
        let first = go_on(&mut app);
        checkpoint.restore(app.world_mut());
        assert_eq!(go_on(&mut app), first);
        snapshot.restore(app.world_mut()).unwrap();
        (first, go_on(&mut app), snapshot)
    });
    assert_eq!(outcomes[1], outcomes[0]);
    assert_eq!(outcomes[2], outcomes[0]);
}

#[test]
fn an_app_that_is_left_without_avian_says_why() {
    let disabled: Setup = |app| {
        _ = app.add_plugins(
            SluicePlugins::default()
                .with_avian()
                .build()
                .disable::<SluiceAvianPlugin>(),
        )
    };
    let (height, _, logged) = play([disabled, |_| {}]);
    assert!(
        height == 1.0 && matches!(&logged[..], [line] if line.contains("no physics engine")),
        "{logged:?}"
    );
    let (_, _, logged) = play([OURS, |app| _ = app.world_mut().spawn(RigidBody::Static)]);
    assert!(
        logged[0].contains("PhysicsPlugins::new(FixedUpdate)"),
        "{logged:?}"
    );
}

#[test]
fn a_mesh_collider_is_solid_with_no_body_and_is_part_of_the_body_above_it() {
    let mut app = app(OURS);
    let world = app.world_mut();
    let [slab, cube] = [vec3(9.0, 1.0, 9.0), Vec3::ONE]
        .map(|size| Mesh3d(world.add_asset(Cuboid::from_size(size))));
    world.spawn((slab, bevy_sluice::core::MeshCollider::Triangles));
    let body = world
        .spawn((
            RigidBody::Dynamic,
            Transform::from_xyz(0.0, 2.0, 0.0),
            children![(cube, bevy_sluice::core::MeshCollider::ConvexHull)],
        ))
        .id();
    app.update();
    run_ticks(&mut app, 120);
    assert!(
        (place(&app, body).y - 1.0).abs() < 0.01,
        "{}",
        place(&app, body)
    );
}

#[test]
fn an_avian_that_is_not_in_the_game_s_rollback_schedule_gets_the_line_to_write() {
    #[derive(bevy::ecs::schedule::ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
    struct Rollback;

    let ours = SluicePlugins::default().with_avian().in_schedule(Rollback);
    let logged = warnings(|| _ = app((ours, THEIRS)));
    assert!(
        matches!(&logged[..], [line] if line.contains("PhysicsPlugins::new(Rollback)")),
        "{logged:?}"
    );
}
