use std::f32::consts::PI;

use bevy::prelude::*;
use bevy_sluice_water::*;
use proptest::{prelude::*, test_runner::RngSeed};

use super::*;

const GRAVITY: f32 = 9.81;

fn raft() -> Collider {
    cuboid(1.0, 0.25, 1.0)
}

#[test]
fn a_box_settles_with_the_share_under_that_archimedes_gives_and_sleeps() {
    for (kind, under) in [(WaterKind::Lake, 0.501), (WaterKind::Ocean, 0.488)] {
        let (mut app, _) = still(kind);
        let tilted = Transform::from_xyz(0.0, 1.0, 0.0).with_rotation(Quat::from_rotation_x(0.5));
        let flat = drop_in(&mut app, raft(), 500.0, tilted);
        let cube = drop_in(
            &mut app,
            metre_cube(),
            500.0,
            tilted.with_translation(vec3(50.0, 1.0, 0.0)),
        );
        run_ticks(&mut app, 7200);
        assert_near(0.5 - height(&app, flat) / 0.5, under, 0.003);
        assert!(
            get::<Transform>(&app, flat).up().y > 0.99999,
            "it rights itself"
        );
        // A cube of half the water's density is known to float on a corner.
        assert!(get::<Transform>(&app, cube).up().y.abs() < 0.9);
        for body in [flat, cube] {
            assert_near(get::<Immersion>(&app, body).share, under, 0.003);
            assert!(is_asleep(&app, body));
        }
    }
}

#[test]
fn a_dense_box_sinks_at_the_terminal_speed_of_a_cube_and_sleeps_on_the_bed_under_waves() {
    let mut app = app_with(WaterBody::sea(), 5.0);
    app.world_mut().spawn((
        GROUND,
        cuboid(50.0, 1.0, 50.0),
        Transform::from_xyz(0.0, -41.0, 0.0),
    ));
    let stone = drop_in(
        &mut app,
        metre_cube(),
        2000.0,
        Transform::from_xyz(0.0, -15.0, 0.0),
    );
    run_ticks(&mut app, 240);
    let terminal = (2.0 * (2000.0 - 1025.0) * GRAVITY / (1025.0 * 1.05_f32)).sqrt();
    assert_near(-velocity(&app, stone).y, terminal, 0.05 * terminal);
    run_ticks(&mut app, 600);
    assert_near(height(&app, stone), -39.5, 0.02);
    assert!(is_asleep(&app, stone));
}

#[test]
fn every_closed_shape_displaces_its_own_volume() {
    let mesh = Mesh::from(Torus::new(0.5, 1.0));
    let vertices = mesh
        .attribute(Mesh::ATTRIBUTE_POSITION)
        .unwrap()
        .as_float3()
        .unwrap();
    let indices: Vec<u32> = mesh
        .indices()
        .unwrap()
        .iter()
        .map(|index| index as u32)
        .collect();
    let torus = trimesh(
        vertices.iter().map(|&vertex| vertex.into()).collect(),
        indices.as_chunks().0.to_vec(),
    );
    let pair = [-1.0, 1.0].map(|x| (Vec3::X * x, Vec3::splat(0.5)));
    let shapes = [
        (ball(0.5), PI / 6.0),
        (lying_capsule(1.0, 0.5), PI / 2.0 + PI / 6.0),
        (cylinder(0.5, 2.0), 4.0 * PI),
        (cone(0.5, 1.0), PI / 3.0),
        (
            round_cuboid(0.5, 0.1),
            1.0 + 0.6 + 0.03 * PI + 0.004 * PI / 3.0,
        ),
        (
            convex_hull(&[Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z]),
            1.0 / 6.0,
        ),
        (boxes(&pair), 2.0),
        (voxels(0.5, &[IVec3::ZERO, IVec3::X, IVec3::Z]), 0.375),
        (torus, 2.0 * PI * PI * 0.75 * 0.0625),
    ];
    for (shape, volume) in shapes {
        let (mut app, _) = still(WaterKind::Lake);
        let body = drop_in(&mut app, shape, 1.0, Transform::from_xyz(0.0, -5.0, 0.0));
        app.world_mut()
            .entity_mut(body)
            .insert(mass(0.3 * 998.0 * volume));
        run_ticks(&mut app, 2);
        assert_near(get::<Immersion>(&app, body).volume / volume, 1.0, 0.02);
        run_ticks(&mut app, 2400);
        assert_near(get::<Immersion>(&app, body).volume / volume, 0.3, 0.003);
    }
}

#[test]
fn child_colliders_scale_tuning_and_a_game_s_own_force_all_count() {
    let (mut app, _) = still(WaterKind::Lake);
    let push = force(Vec3::NEG_Y * 998.0 * GRAVITY);
    let scaled = Transform::from_scale(vec3(2.0, 1.0, 1.0));
    let body = app
        .world_mut()
        .spawn((RigidBody::Dynamic, ballast(998.0), push, scaled))
        .id();
    for (z, tuning) in [
        (-2.0, Buoyancy::default()),
        (2.0, Buoyancy::default()),
        (0.0, Buoyancy::NONE),
    ] {
        app.world_mut().spawn((
            raft(),
            tuning,
            mass(0.01),
            Transform::from_xyz(0.0, 0.0, z),
            ChildOf(body),
        ));
    }
    assert_eq!(warnings(|| run_ticks(&mut app, 600)), [""; 0]);
    // Two cubic metres, on two floats of 4 by 2 m.
    assert_near(0.25 - height(&app, body), 2.0 / 16.0, 0.001);
}

#[test]
fn a_light_raft_bears_cargo_of_eight_times_its_weight() {
    let (mut app, _) = still(WaterKind::Lake);
    let raft = drop_in(
        &mut app,
        cuboid(2.0, 0.25, 2.0),
        50.0,
        Transform::from_xyz(0.0, 0.2, 0.0),
    );
    drop_in(
        &mut app,
        cuboid(1.0, 0.2, 1.0),
        2000.0,
        Transform::from_xyz(0.0, 0.66, 0.0),
    );
    run_ticks(&mut app, 900);
    assert_near(
        get::<Immersion>(&app, raft).volume,
        (400.0 + 3200.0) / 998.0,
        0.02,
    );
}

#[test]
fn a_sleeper_wakes_when_the_level_moves_and_when_the_water_goes() {
    let (mut app, water) = still(WaterKind::Lake);
    let raft = drop_in(&mut app, raft(), 499.0, default());
    for level in [0.02, 1.0, -1.0] {
        run_ticks(&mut app, 600);
        assert!(is_asleep(&app, raft));
        app.world_mut()
            .entity_mut(water)
            .insert(Transform::from_xyz(0.0, level, 0.0));
        run_ticks(&mut app, 600);
        assert_near(height(&app, raft), level, 0.002);
    }
    app.world_mut().despawn(water);
    run_ticks(&mut app, 60);
    assert_near(height(&app, raft), -1.0 - GRAVITY / 2.0, 0.2);
}

#[test]
fn a_sleeper_that_is_made_dense_sinks() {
    let (mut app, _) = still(WaterKind::Lake);
    let raft = drop_in(&mut app, raft(), 499.0, default());
    run_ticks(&mut app, 120);
    assert!(is_asleep(&app, raft));
    app.world_mut().entity_mut(raft).insert(density(2000.0));
    run_ticks(&mut app, 120);
    assert!(height(&app, raft) < -2.0);
}

#[test]
fn in_a_lock_over_the_sea_a_body_comes_back_up_to_the_lock_s_surface() {
    let (mut app, _) = still(WaterKind::Ocean);
    let lock = WaterBody::new(WaterKind::Canal, WaterShape::Rectangle(Vec2::splat(10.0)));
    app.world_mut()
        .spawn((lock, Transform::from_xyz(0.0, 1.5, 0.0)));
    let raft = drop_in(&mut app, raft(), 499.0, Transform::from_xyz(0.0, -0.5, 0.0));
    run_ticks(&mut app, 600);
    assert_near(height(&app, raft), 1.5, 0.005);
}

#[test]
fn a_sloping_grid_with_no_flow_carries_nothing() {
    let grid = LiquidGrid::new(UVec2::ONE, 100.0).with_heights(vec![1.0, -1.0, 1.0, -1.0]);
    let mut app = app_with(
        WaterBody::new(WaterKind::River, WaterShape::Grid(grid)),
        0.0,
    );
    let raft = drop_in(
        &mut app,
        raft(),
        499.0,
        Transform::from_xyz(50.0, 0.0, 50.0),
    );
    run_ticks(&mut app, 600);
    assert_near(get::<Transform>(&app, raft).translation.x, 50.0, 0.1);
}

#[test]
fn even_a_slow_current_carries_a_body_at_its_own_speed() {
    for speed in [0.03, 2.0] {
        let (mut app, water) = still(WaterKind::River);
        let raft = drop_in(&mut app, raft(), 499.0, default());
        run_ticks(&mut app, 120);
        app.world_mut().get_mut::<WaterBody>(water).unwrap().flow = Vec2::Y * speed;
        run_ticks(&mut app, 2400);
        assert_near(velocity(&app, raft).z / speed, 1.0, 0.03);
    }
}

#[test]
fn small_and_large_bodies_ride_the_surface_that_the_query_gives() {
    let mut app = app_with(WaterBody::sea(), 10.0);
    let bodies = [(0.4, 0.0), (1.2, 40.0)].map(|(half, x)| {
        drop_in(
            &mut app,
            cuboid(half, 0.2, half),
            512.5,
            Transform::from_xyz(x, 0.0, 0.0),
        )
    });
    run_ticks(&mut app, 300);
    let mut highest = 0.0_f32;
    for body in bodies.into_iter().cycle().take(200) {
        run_ticks(&mut app, 10);
        let pose = get::<Transform>(&app, body);
        let surface = sample(&mut app, pose.translation.x, pose.translation.z).unwrap();
        assert_near(pose.translation.y, surface.height, 0.12);
        assert!(pose.up().dot(surface.normal) > 0.97);
        highest = highest.max(surface.height);
    }
    assert!(highest > 0.7);
}

#[test]
fn the_default_density_an_open_mesh_and_a_wrong_tuning_each_get_one_warning() {
    let (mut app, _) = still(WaterKind::Lake);
    let light = drop_in(
        &mut app,
        metre_cube(),
        1.0,
        Transform::from_xyz(0.0, -3.0, 0.0),
    );
    let sheet = trimesh(
        vec![Vec3::ZERO, Vec3::X, Vec3::Z, Vec3::Y],
        vec![[0, 1, 2], [0, 3, 1]],
    );
    let open = drop_in(&mut app, sheet, 500.0, Transform::from_xyz(10.0, 0.0, 0.0));
    app.world_mut().entity_mut(open).insert(ballast(10.0));
    let wrong = drop_in(&mut app, raft(), 499.0, Transform::from_xyz(20.0, 0.0, 0.0));
    app.world_mut()
        .entity_mut(wrong)
        .insert(Buoyancy::default().with_lift(f32::NAN));
    let logged = warnings(|| {
        for _ in 0..900 {
            run_ticks(&mut app, 1);
            assert!(height(&app, light) < 2.0);
        }
    });
    for cause in ["default density", "open, flat", "from 0 to 100"] {
        assert_eq!(
            logged.iter().filter(|line| line.contains(cause)).count(),
            1,
            "{logged:?}"
        );
    }
    assert_near(height(&app, light), 0.5, 0.01);
    assert_near(height(&app, wrong), 0.0, 0.002);
}

#[test]
fn cargo_under_the_waterline_of_a_dry_boat_does_not_float() {
    let (mut app, _) = still(WaterKind::Lake);
    let hull = DryHull::from_mesh(&Cuboid::new(8.0, 2.0, 8.0).into()).unwrap();
    // Cargo cannot be inside the collider that displaces water, so the two pass through each other.
    let apart = touching_nothing();
    let boat = drop_in(&mut app, cuboid(4.0, 1.0, 4.0), 499.0, default());
    let floor = (
        cuboid(4.0, 0.05, 4.0),
        Buoyancy::NONE,
        Transform::from_xyz(0.0, -0.95, 0.0),
    );
    app.world_mut()
        .entity_mut(boat)
        .insert((hull, apart))
        .with_child(floor);
    let cork = drop_in(
        &mut app,
        cuboid(0.2, 0.2, 0.2),
        200.0,
        Transform::from_xyz(0.0, -0.5, 0.0),
    );
    run_ticks(&mut app, 300);
    assert_near(height(&app, boat), 0.0, 0.01);
    assert_near(height(&app, cork), -0.7, 0.02);
    assert!(app.world().get::<Immersion>(cork).is_none());
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 48 / SLOWNESS, failure_persistence: None, ..default() })]

    #[test]
    fn any_box_comes_to_the_surface_and_calms_down_at_any_tick_rate(
        half in prop::array::uniform3(-1.7_f32..0.5),
        lightness in 0.05_f32..3.0,
        start in -4.0_f32..4.0,
        turn in prop::array::uniform3(-2.0_f32..2.0),
        rate in prop::sample::select(vec![20.0, 30.0, 60.0, 240.0]),
    ) {
        let (mut app, _) = still(WaterKind::Lake);
        app.insert_resource(Time::<Fixed>::from_hz(rate));
        let (half, share) = (Vec3::from(half.map(|power| ops::powf(10.0, power))), ops::powf(10.0, -lightness));
        let pose = Transform::from_xyz(0.0, start, 0.0).with_rotation(Quat::from_scaled_axis(turn.into()));
        let body = drop_in(&mut app, cuboid(half.x, half.y, half.z), 998.0 * share, pose);
        for _ in 0..(60.0 * rate) as u32 {
            run_ticks(&mut app, 1);
            prop_assert!(height(&app, body) < 4.5 + 2.0 * half.length());
        }
        prop_assert!(height(&app, body).abs() < half.length() + 0.05);
        prop_assert!(velocity(&app, body).y.abs() < 0.05 + GRAVITY / rate as f32);
    }
}
