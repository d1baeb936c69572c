//! A shift of the origin, under everything that moves.

use bevy::prelude::*;
use bevy_sluice::{
    core::{Checkpoint, WorldOrigin, state_digest},
    prelude::*,
};

use super::*;

const SHIFT: Vec3 = vec3(-777.7, 0.0, 1024.0);

/// A raft on waves, a lift with its load, and a lamp that sets off late.
fn yard() -> (App, [Entity; 4]) {
    let mut app = app(SluicePlugins::default());
    let world = app.insert_resource(WaterWind::new(6.0, 0.0)).world_mut();
    world.spawn((WaterBody::sea(), Transform::from_xyz(0.0, -9.0, 0.0)));
    let raft = (
        RigidBody::Dynamic,
        cuboid(1.5, 0.25, 1.5),
        density(500.0),
        Transform::from_xyz(30.0, -9.0, 0.0),
    );
    let raft = world.spawn(raft).id();
    let lift = world
        .spawn((
            KINEMATIC,
            cuboid(2.0, 0.1, 2.0),
            Transform::from_xyz(0.0, -0.1, 0.0),
        ))
        .id();
    let lamp = world.spawn(Transform::default()).id();
    let load = puck(&mut app, 0.0, 0.0, 0.0);
    wire(
        &mut app,
        lift,
        "(actions: [(when: Constant(1), effects: [MoveBy(offset: (0, 2, 0), speed: 1)])])",
    );
    wire(
        &mut app,
        lamp,
        "(actions: [(when: Total(add: Constant(1)), threshold: 90, fire: Rising, effects: [MoveTo(position: (3, 4, 5), speed: 20)])])",
    );
    run_ticks(&mut app, 60);
    (app, [raft, lift, load, lamp])
}

#[test]
fn what_floats_rides_or_is_wired_goes_on_as_if_nothing_had_happened() {
    let [(mut shifted, ours), (mut still, theirs)] = [yard(), yard()];
    ShiftOrigin(SHIFT).apply(shifted.world_mut());
    for ticks in [0, 1, 1, 20, 100] {
        run_ticks(&mut shifted, ticks);
        run_ticks(&mut still, ticks);
        for (ours, theirs) in ours.into_iter().zip(theirs) {
            let (ours, theirs) = (place(&shifted, ours) + SHIFT, place(&still, theirs));
            assert!(
                ours.distance(theirs) < 0.01,
                "{ours} against {theirs} after {ticks}"
            );
        }
    }
    assert_eq!(place(&still, theirs[3]), vec3(3.0, 4.0, 5.0));
}

#[test]
fn a_checkpoint_brings_back_the_origin_of_its_time() {
    let (mut app, _) = yard();
    let checkpoint = Checkpoint::capture(app.world_mut());
    run_ticks(&mut app, 60);
    let expected = state_digest(app.world_mut());
    ShiftOrigin(SHIFT).apply(app.world_mut());
    run_ticks(&mut app, 5);
    checkpoint.restore(app.world_mut());
    assert_eq!(
        *app.world().resource::<WorldOrigin>(),
        WorldOrigin::default()
    );
    run_ticks(&mut app, 60);
    assert_eq!(state_digest(app.world_mut()), expected);
}

#[test]
fn a_body_that_is_teleported_in_the_frame_of_a_shift_arrives() {
    let (mut app, [raft, ..]) = yard();
    let far = vec3(90.0, -9.0, 0.0);
    app.world_mut()
        .entity_mut(raft)
        .insert(Transform::from_translation(far));
    ShiftOrigin(SHIFT).apply(app.world_mut());
    run_ticks(&mut app, 1);
    assert!((place(&app, raft) + SHIFT).distance(far) < 0.1);
}

#[test]
fn a_circuit_that_was_saved_before_a_shift_loads_in_its_place() {
    let (mut app, [_, lift, ..]) = yard();
    let saved = SavedCircuit::capture(app.world_mut(), lift);
    ShiftOrigin(SHIFT).apply(app.world_mut());
    app.world_mut().entity_mut(lift).insert(saved);
    run_ticks(&mut app, 120);
    assert!((place(&app, lift) + SHIFT).distance(Vec3::Y * 1.9) < 1e-3);
}

#[test]
fn paint_that_waits_through_a_shift_lands_where_it_was_aimed() {
    let mut app = app(SluicePlugins::default());
    let mesh = app.world_mut().add_asset(Plane3d::default());
    let floor = app
        .world_mut()
        .spawn((WetCanvas::new(32, 32), Mesh3d(mesh)))
        .id();
    run_ticks(&mut app, 2);
    let mut canvas = app.world_mut().get_mut::<WetCanvas>(floor).unwrap();
    canvas.paint(Paint::sphere(Vec3::ZERO, 0.2));
    ShiftOrigin(SHIFT).apply(app.world_mut());
    run_ticks(&mut app, 2);
    assert!(app.world().get::<WetCanvas>(floor).unwrap().ledger().wet > 0);
}
