//! Rigid bodies in flowing water.

use bevy_sluice_core::{Checkpoint, state_digest};

use super::*;
use crate::flow::{GRAVITY, WAYS, assert_within, at, flood, ledger, run_seconds, upright};

/// 40 m² of water, 2 m deep.
fn basin(way: Vec2) -> (App, Entity) {
    let mut app = app(WaterPlugin);
    let area = Rect::from_center_size(Vec2::ZERO, 5.0 + 3.0 * way);
    let [body, _] = flood(&mut app, area, FlowingWater::new(0.25), |_| -2.0);
    (app, body)
}

fn assert_raised_and_at_rest(app: &mut App, water: Entity, body: Entity) {
    run_seconds(app, 150.0);
    for place in [vec2(2.2, 2.2), vec2(-2.0, 0.3), Vec2::ZERO] {
        assert_near(at(app, place).level, 0.1, 0.01);
    }
    assert!(velocity(app, body).length() < 0.003 && ask(app, |query| query.is_asleep(water)));
    assert_eq!(ledger(app, water).stored, 80.0);
}

#[test]
fn a_box_that_floats_raises_a_basin_by_what_it_displaces() {
    for way in WAYS {
        let (mut app, water) = basin(way);
        let raft = drop_in(
            &mut app,
            cuboid(1.25, 0.64, 1.25),
            500.0,
            Transform::from_xyz(0.0, 0.66, 0.0),
        );
        assert_raised_and_at_rest(&mut app, water, raft);
        assert_near(height(&app, raft), 0.1, 0.01);
        app.world_mut().despawn(raft);
        run_seconds(&mut app, 100.0);
        assert_near(at(&mut app, Vec2::ZERO).level, 0.0, 0.003);
    }
}

#[test]
fn a_barge_that_nearly_fills_a_lock_comes_to_rest_and_raises_only_its_own_side_of_the_gate() {
    let mut app = app(WaterPlugin);
    let [water, _] = flood(
        &mut app,
        Rect::new(-6.0, -2.0, 12.0, 2.0),
        FlowingWater::new(0.25),
        |_| -2.0,
    );
    app.world_mut().spawn((
        FlowBarrier::new(vec3(0.1, 6.0, 5.0)),
        Transform::from_xyz(6.0, 0.0, 0.0),
    ));
    let barge = drop_in(
        &mut app,
        cuboid(5.75, 0.5, 1.9),
        400.0,
        Transform::from_xyz(0.0, 0.52, 0.0),
    );
    run_seconds(&mut app, 150.0);
    // It displaces 17.5 m³ in 48 m².
    assert_near(at(&mut app, vec2(-5.5, 1.5)).level, 0.364, 0.01);
    assert_eq!(at(&mut app, vec2(6.5, 0.0)).level, 0.0);
    assert!(
        velocity(&app, barge).length() < 0.003 && ask(&mut app, |query| query.is_asleep(water))
    );
}

#[test]
fn a_gate_that_is_a_rigid_body_too_leaves_both_its_sides_still() {
    let (mut app, water) = basin(Vec2::X);
    let barrier = FlowBarrier::new(vec3(0.3, 6.0, 6.0));
    app.world_mut()
        .spawn((
            KINEMATIC,
            moving_at(Vec3::ZERO),
            cuboid(0.15, 3.0, 3.0),
            Transform::default(),
        ))
        .with_child(barrier);
    run_seconds(&mut app, 1.0);
    assert!(ask(&mut app, |query| query.is_asleep(water)));
    assert_eq!(
        [-1.0, 1.0].map(|x| at(&mut app, Vec2::X * x).level),
        [0.0; 2]
    );
}

#[test]
fn a_box_that_is_lowered_and_held_raises_it_too() {
    for (way, half_height, foot) in [(Vec2::X, 1.0, -0.9), (Vec2::Y, 0.5, -1.5)] {
        let (mut app, water) = basin(way);
        let pose = Transform::from_xyz(0.4, half_height + 0.1, 0.0);
        let held = app
            .world_mut()
            .spawn((
                KINEMATIC,
                moving_at(Vec3::ZERO),
                cuboid(1.0, half_height, 1.0),
                pose,
            ))
            .id();
        for _ in 0..300 {
            edit::<Transform>(&mut app, held).translation.y += (foot - 0.1) / 300.0;
            run_ticks(&mut app, 1);
        }
        assert_raised_and_at_rest(&mut app, water, held);
    }
}

#[test]
fn a_dropped_crate_makes_a_wave_that_travels() {
    let mut app = app(WaterPlugin);
    flood(
        &mut app,
        Rect::new(-15.0, -15.0, 15.0, 15.0),
        FlowingWater::new(0.25),
        |_| -1.5,
    );
    drop_in(
        &mut app,
        metre_cube(),
        700.0,
        Transform::from_xyz(0.0, 0.55, 0.0),
    );
    let levels = (0..180).map(|tick| {
        run_ticks(&mut app, 1);
        (at(&mut app, vec2(8.0, 0.0)).level, tick as f32 / 60.0)
    });
    let (height, seconds) = levels.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
    // Its 0.7 m³ would make a ring 3 m wide 5 mm high.
    assert!((0.005..0.05).contains(&height), "{height}");
    assert_near(seconds, 0.3 + 8.0 / (1.5 * GRAVITY).sqrt(), 0.4);
}

/// A river along X that runs at Manning's depth of 0.96 m, and then over a bar.
fn river(bar: f32) -> App {
    let mut app = app(WaterPlugin);
    let height = move |place: Vec2| {
        -0.005 * place.x
            + if place.x > 60.0 && place.y.abs() < 1.5 {
                bar
            } else {
                0.0
            }
    };
    let edges = FlowEdges::default().with_x(FlowEdge::Level(0.96 + 0.22), FlowEdge::Open);
    let water = FlowingWater::new(0.5)
        .with_roughness(0.033)
        .with_edges(edges)
        .with_levels(|place| 0.96 - 0.005 * place.x);
    flood(&mut app, Rect::new(0.0, -4.0, 100.0, 4.0), water, height);
    run_seconds(&mut app, 90.0);
    app
}

#[test]
fn a_crate_is_carried_and_outruns_the_current_down_its_slope() {
    let mut app = river(0.0);
    let cargo = drop_in(
        &mut app,
        cuboid(0.5, 0.3, 0.5),
        500.0,
        Transform::from_xyz(10.0, 0.9, 0.0),
    );
    run_seconds(&mut app, 25.0);
    let place = get::<Transform>(&app, cargo).translation;
    let current = at(&mut app, place.xz()).flow.x;
    assert_within(5.0, current, 2.0 / 0.96);
    // Its weight along the slope meets its drag at about 0.2 m/s through the water.
    assert_near(velocity(&app, cargo).x - current, 0.2, 0.13);
}

#[test]
fn a_crate_runs_aground_on_a_bar_and_one_on_the_bank_stays_dry() {
    let mut app = river(0.95);
    let bar = (
        FIXED,
        cuboid(20.0, 1.0, 1.5),
        Transform::from_xyz(80.0, -0.35, 0.0),
    );
    app.world_mut().spawn(bar);
    let cargo = drop_in(
        &mut app,
        cuboid(0.6, 0.4, 0.6),
        800.0,
        Transform::from_xyz(45.0, 1.0, 0.0),
    );
    run_seconds(&mut app, 30.0);
    assert_near(get::<Transform>(&app, cargo).translation.x, 59.5, 0.6);

    let mut app = super::app(WaterPlugin);
    flood(
        &mut app,
        Rect::new(-20.0, -20.0, 20.0, 20.0),
        FlowingWater::new(0.5),
        |place| 0.2 * place.x,
    );
    // The true ground lies a little under the cells' own.
    app.world_mut().spawn((
        FIXED,
        cuboid(2.0, 0.5, 2.0),
        Transform::from_xyz(3.0, 0.0, 0.0),
    ));
    let ashore = drop_in(
        &mut app,
        metre_cube(),
        500.0,
        Transform::from_xyz(3.0, 1.0, 0.0),
    );
    run_seconds(&mut app, 2.0);
    assert!(app.world().get::<Immersion>(ashore).is_none());
}

#[test]
fn a_replay_with_bodies_afloat_is_exact() {
    let (mut app, _) = basin(Vec2::X);
    for x in [-2.0, 0.0, 2.0] {
        let cargo = drop_in(
            &mut app,
            metre_cube(),
            600.0,
            Transform::from_translation(upright(vec2(x, 0.3 * x), 1.0 + x * x)),
        );
        app.world_mut()
            .entity_mut(cargo)
            .insert(Name::new(format!("crate at {x}")));
    }
    let gate = (
        KINEMATIC,
        moving_at(Vec3::ZERO),
        cuboid(0.1, 3.0, 3.0),
        FlowBarrier::new(vec3(0.2, 6.0, 6.0)),
    );
    let gate = app
        .world_mut()
        .spawn((Name::new("gate"), gate, Transform::from_xyz(2.8, 0.0, 0.0)))
        .id();
    run_ticks(&mut app, 40);
    let checkpoint = Checkpoint::capture(app.world_mut());
    let digests = [(); 2].map(|()| {
        for _ in 0..60 {
            edit::<Transform>(&mut app, gate).translation.x -= 0.01;
            run_ticks(&mut app, 1);
        }
        let digest = state_digest(app.world_mut());
        checkpoint.restore(app.world_mut());
        digest
    });
    assert_eq!(digests[0], digests[1]);
}

#[test]
fn bodies_of_any_shape_come_to_rest_and_let_the_water_sleep() {
    let cases = [
        (vec3(0.5, 0.5, 0.5), 800.0, 1.2, 0.25),
        (vec3(0.5, 0.3, 0.5), 300.0, 0.5, 0.1),
        (vec3(2.5, 0.5, 1.0), 400.0, 6.0, 0.5),
        (vec3(1.0, 0.2, 1.0), 200.0, 1.0, 1.0),
    ];
    for (half, density, depth, cell) in cases {
        let (mut app, area) = (
            app(WaterPlugin),
            Rect::from_center_size(Vec2::ZERO, vec2(32.0, 20.0) * cell),
        );
        let [water, _] = flood(&mut app, area, FlowingWater::new(cell), |_| -depth);
        drop_in(
            &mut app,
            cuboid(half.x, half.y, half.z),
            density,
            Transform::from_xyz(0.13, 0.5 * half.y, 0.07),
        );
        run_seconds(&mut app, 90.0);
        assert!(ask(&mut app, |query| query.is_asleep(water)), "{half}");
    }
}
