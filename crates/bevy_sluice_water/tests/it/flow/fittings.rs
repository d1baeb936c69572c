//! Sources, pumps, edges, rain and code, and values that cannot be used.

use super::*;
use crate::assert_near;

const POND: Rect = Rect {
    min: Vec2::ZERO,
    max: vec2(20.0, 10.0),
};

/// A metre of water.
fn pond(water: FlowingWater) -> (App, Entity) {
    let mut app = app(WaterPlugin);
    let [body, _] = flood(&mut app, POND, water, |_| -1.0);
    (app, body)
}

fn place(x: f32, z: f32) -> Transform {
    Transform::from_xyz(x, 0.0, z)
}

#[test]
fn with_no_levels_and_no_terrain_it_is_full_to_its_height_at_the_profiles_depth() {
    let mut app = app(WaterPlugin);
    let body = app
        .world_mut()
        .spawn(basin(POND, default()))
        .insert(Transform::from_xyz(0.0, 7.0, 0.0))
        .id();
    run_ticks(&mut app, 1);
    let sample = at(&mut app, vec2(9.9, -4.9));
    assert_eq!(
        (sample.level, sample.height, sample.depth, sample.normal),
        (7.0, 7.0, 2.0, Vec3::Y)
    );
    assert_eq!(ledger(&mut app, body).stored, 400.0);
    assert_eq!(
        ask(&mut app, |water| water.immersion(vec3(0.0, 6.5, 0.0))),
        0.5
    );
}

#[test]
fn a_drain_takes_its_rate_until_there_is_no_more() {
    let (mut app, body) = pond(default());
    app.world_mut()
        .spawn((FlowSource::drain(2.0, 3.0), place(10.0, 5.0)));
    run_seconds(&mut app, 50.0);
    assert_near(ledger(&mut app, body).drained as f32, 100.0, 0.001);
    assert_near(at(&mut app, vec2(2.0, 2.0)).level, -0.5, 0.03);
    run_seconds(&mut app, 200.0);
    assert!((0.0..6.0).contains(&ledger(&mut app, body).stored));
}

#[test]
fn a_trickle_that_is_less_than_a_step_a_tick_still_adds_up() {
    let (mut app, body) = pond(FlowingWater::new(10.0));
    app.world_mut()
        .spawn((FlowSource::new(0.001, 0.0), place(5.0, 5.0)));
    run_seconds(&mut app, 100.0);
    assert_within(0.2, ledger(&mut app, body).poured as f32, 0.1);
}

#[test]
fn a_pump_moves_water_between_two_bodies_either_way() {
    let (mut app, low) = pond(default());
    let area = Rect::new(30.0, 0.0, 40.0, 10.0);
    let [high, _] = flood(&mut app, area, FlowingWater::new(0.25).dry(), |_| 5.0);
    let outlet = app.world_mut().spawn(place(35.0, 5.0)).id();
    let pump = app
        .world_mut()
        .spawn((FlowPump::new(outlet, 1.0, 1.0), place(10.0, 5.0)))
        .id();
    run_seconds(&mut app, 40.0);
    assert_near(ledger(&mut app, high).stored as f32, 40.0, 1e-4);
    assert_eq!(ledger(&mut app, high).poured, ledger(&mut app, low).drained);
    assert_near(at(&mut app, vec2(32.0, 2.0)).level, 5.4, 0.03);
    app.world_mut().get_mut::<FlowPump>(pump).unwrap().rate = -0.5;
    run_seconds(&mut app, 20.0);
    assert_near(ledger(&mut app, low).stored as f32, 170.0, 1e-3);
}

#[test]
fn code_pours_and_scoops_no_more_than_there_is() {
    let (mut app, body) = pond(default());
    let world = app.world_mut();
    assert_eq!(Pour::new(vec3(3.2, 0.0, 3.2), -9.0).run(world), -0.25);
    assert_eq!(Pour::new(vec3(300.0, 0.0, 3.0), 1.0).run(world), 0.0);
    world
        .commands()
        .queue(Pour::new(vec3(10.0, 0.0, 5.0), 20.25).with_radius(2.0));
    world.flush();
    assert_eq!(ledger(&mut app, body).stored, 220.0);
    run_seconds(&mut app, 300.0);
    assert_near(at(&mut app, vec2(18.0, 2.0)).level, 0.1, 1e-3);
    assert!(ask(&mut app, |water| water.is_asleep(body)));
}

#[test]
fn rain_gathers_in_the_low_end_and_then_soaks_away() {
    let mut app = app(WaterPlugin);
    let [body, _] = flood(
        &mut app,
        POND,
        FlowingWater::new(0.5).dry().with_rain(720.0),
        |place| 0.05 * place.x,
    );
    run_seconds(&mut app, 100.0);
    assert_within(0.2, ledger(&mut app, body).rained as f32, 200.0 * 0.02);
    app.world_mut().get_mut::<FlowingWater>(body).unwrap().rain = 0.0;
    run_seconds(&mut app, 200.0);
    // It is a wedge of 4 m³, less the millimetre that clings to the slope.
    assert_near(at(&mut app, vec2(1.0, 5.0)).level, 0.196, 0.004);
    let mut water = app.world_mut().get_mut::<FlowingWater>(body).unwrap();
    (water.rain, water.soak) = (100.0, 3700.0);
    run_seconds(&mut app, 220.0);
    let ledger = ledger(&mut app, body);
    assert_eq!((ledger.stored, ledger.soaked), (0.0, ledger.rained));
    assert!(at(&mut app, vec2(1.0, 5.0)).depth <= 0.0);
    assert_eq!(
        ask(&mut app, |water| water.immersion(vec3(1.0, -0.3, 5.0))),
        0.0
    );
}

#[test]
fn an_open_edge_follows_the_tide_and_the_sea_meets_it() {
    let mut flume = Flume::new(
        Vec2::X,
        30.0,
        FlowingWater::new(0.5),
        FlowEdge::Open,
        |x| 1.0 - 0.1 * x,
        |_| 0.0,
    );
    let sea = flume
        .app
        .insert_resource(WaterWind::new(12.0, 0.0))
        .world_mut()
        .spawn(WaterBody::sea())
        .id();
    for (from, to) in [(0.0, 0.6), (0.6, -0.5)] {
        for step in 1..=200 {
            flume
                .app
                .world_mut()
                .get_mut::<Transform>(sea)
                .unwrap()
                .translation
                .y = f32::lerp(from, to, step as f32 / 200.0);
            run_seconds(&mut flume.app, 0.5);
        }
        run_seconds(&mut flume.app, 120.0);
        let [inland, offshore] = [(flume.body, 20.0), (sea, 30.5)].map(|(body, x)| {
            ask(&mut flume.app, |water| {
                water.sample_body(body, vec2(x, 0.0))
            })
            .unwrap()
        });
        assert_near(inland.level, to, 0.01);
        assert_near(offshore.height, to, 0.05);
    }
    let ledger = ledger(&mut flume.app, flume.body);
    assert!(ledger.entered > 15.0 && ledger.left > 25.0);
}

#[test]
fn a_gate_that_turns_on_its_hinge_opens_a_lock_and_a_polygon_holds_its_water() {
    let mut app = app(WaterPlugin);
    let outline = vec![
        vec2(-10.0, -2.0),
        vec2(10.0, -2.0),
        vec2(10.0, 12.0),
        vec2(6.0, 12.0),
        vec2(6.0, 2.0),
        vec2(-10.0, 2.0),
    ];
    let water = FlowingWater::new(0.25).with_levels(|place| if place.x < 0.0 { 1.2 } else { 0.0 });
    let body = app
        .world_mut()
        .spawn((
            WaterBody::new(WaterKind::Canal, WaterShape::Polygon(outline)),
            water,
        ))
        .id();
    let leaf = FlowBarrier::between(vec3(-0.05, -4.0, -0.2), vec3(0.05, 2.0, 4.3));
    let gate = app.world_mut().spawn((leaf, place(0.0, -2.0))).id();
    run_seconds(&mut app, 1.0);
    assert!(ask(&mut app, |water| water.is_asleep(body)));
    assert_near(at(&mut app, vec2(-0.06, 0.0)).level, 1.2, 1e-5);
    assert_near(at(&mut app, vec2(0.06, 0.0)).level, 0.0, 1e-5);
    for _ in 0..900 {
        app.world_mut()
            .get_mut::<Transform>(gate)
            .unwrap()
            .rotate_y(0.1_f32.to_radians());
        run_ticks(&mut app, 1);
    }
    run_seconds(&mut app, 200.0);
    // It spreads from 40 m² over 120.
    assert_near(at(&mut app, vec2(8.0, 10.0)).level, 0.4, 0.03);
}

#[test]
fn a_body_that_is_turned_runs_along_its_own_axes() {
    let mut app = app(WaterPlugin);
    let edges = FlowEdges::default().with_x(FlowEdge::Level(0.05), FlowEdge::Level(0.0));
    let pose = Transform::from_rotation(Quat::from_rotation_y(0.7));
    app.world_mut()
        .spawn(basin(POND, FlowingWater::new(0.5).with_edges(edges)))
        .insert(pose);
    run_seconds(&mut app, 30.0);
    let (sample, way) = (at(&mut app, Vec2::ZERO), pose.right().xz());
    assert!(sample.flow.length() > 0.4 && sample.flow.normalize().abs_diff_eq(way, 1e-4));
    let discharge = ask(&mut app, |water| {
        water.discharge(way.perp() * 9.0, way.perp() * -9.0)
    });
    assert_within(2.0, discharge, 10.0 * sample.depth * sample.flow.length());
}

#[test]
fn what_cannot_be_used_gets_one_warning_and_the_other_water_goes_on() {
    let (mut app, body) = pond(default());
    app.world_mut()
        .spawn((FlowSource::new(1.0, 1.0), place(3.0, 3.0)));
    let (world, far) = (app.world_mut(), Rect::new(100.0, 0.0, 200.0, 10.0));
    let gone = world.spawn_empty().id();
    let edges = FlowEdges::all(FlowEdge::Level(f32::NAN));
    let flat = place(5.0, 5.0).with_scale(vec3(1.0, 0.0, 1.0));
    let faults = [
        (
            world.spawn(basin(far, FlowingWater::new(f32::NAN))).id(),
            "`cell` is NaN",
        ),
        (
            world.spawn(basin(far, FlowingWater::new(0.02))).id(),
            "5000 by 500 cells",
        ),
        (
            world
                .spawn(basin(far, FlowingWater::new(1.0).with_roughness(-1.0)))
                .id(),
            "`roughness`",
        ),
        (
            world
                .spawn(basin(far, FlowingWater::new(1.0).with_edges(edges)))
                .id(),
            "`edges`",
        ),
        (
            world.spawn(FlowingWater::new(1.0)).id(),
            "a sea has no bounds",
        ),
        (
            world
                .spawn((FlowSource::new(f32::INFINITY, 1.0), place(5.0, 5.0)))
                .id(),
            "`rate`",
        ),
        (
            world
                .spawn((FlowSource::new(1.0, -1.0), place(5.0, 5.0)))
                .id(),
            "`radius`",
        ),
        (
            world
                .spawn((FlowSource::default(), place(f32::NAN, 5.0)))
                .id(),
            "not finite",
        ),
        (
            world.spawn((FlowSource::default(), place(-50.0, 5.0))).id(),
            "lies in no FlowingWater",
        ),
        (
            world
                .spawn((FlowPump::new(gone, 1.0, 1.0), place(5.0, 5.0)))
                .id(),
            "outlet's transform",
        ),
        (
            world.spawn(FlowBarrier::new(vec3(1.0, f32::NAN, 1.0))).id(),
            "`size.y`",
        ),
        (
            world.spawn((FlowBarrier::default(), flat)).id(),
            "zero scale",
        ),
    ];
    let lines = warnings(|| run_ticks(&mut app, 60));
    for (entity, cause) in faults {
        let own: Vec<_> = lines
            .iter()
            .filter(|line| line.contains(&format!("entity {entity}:")))
            .collect();
        assert!(
            own.len() == 1 && own[0].contains(cause),
            "{cause}: {lines:#?}"
        );
    }
    assert_eq!(lines.len(), faults.len());
    assert_near(ledger(&mut app, body).stored as f32, 201.0, 1e-4);
}

#[test]
fn a_bad_edit_keeps_the_water_and_removing_the_component_stills_it() {
    let (mut app, body) = pond(default());
    Pour::new(vec3(3.0, 0.0, 3.0), 5.0)
        .with_radius(2.0)
        .run(app.world_mut());
    for cell in [0.0, 0.5] {
        app.world_mut().get_mut::<FlowingWater>(body).unwrap().cell = cell;
        run_ticks(&mut app, 5);
        assert_eq!(crate::sample(&mut app, 3.0, 3.0).is_some(), cell > 0.0);
    }
    assert_eq!(ledger(&mut app, body).stored, 205.0);
    app.world_mut().entity_mut(body).remove::<FlowingWater>();
    run_ticks(&mut app, 30);
    let still = at(&mut app, vec2(3.0, 3.0));
    assert_eq!(
        (
            still.level,
            still.flow,
            ask(&mut app, |water| water.ledger(body))
        ),
        (0.0, Vec2::ZERO, None)
    );
    assert_near(still.depth, 1.0, 0.01);
}

#[test]
fn new_levels_or_a_state_start_running_water_afresh() {
    let (mut app, body) = pond(default());
    run_ticks(&mut app, 5);
    let full = ask(&mut app, |water| water.flow_state(body)).unwrap();
    app.world_mut()
        .entity_mut(body)
        .insert(FlowingWater::new(0.5).with_levels(|_| -0.5));
    run_ticks(&mut app, 5);
    assert_eq!(ledger(&mut app, body).stored, 100.0);
    let full = app.world_mut().add_asset(full);
    app.world_mut().get_mut::<FlowingWater>(body).unwrap().state = Some(full);
    run_ticks(&mut app, 5);
    assert_eq!(ledger(&mut app, body).stored, 200.0);
}

#[test]
fn the_ledger_balances_under_the_highest_level_that_an_edge_can_hold() {
    let edges = FlowEdges::default().with_x(FlowEdge::Level(1000.0), FlowEdge::Wall);
    let mut app = app(WaterPlugin);
    let body = app
        .world_mut()
        .spawn(basin(
            Rect::new(0.0, 0.0, 4.0, 4.0),
            FlowingWater::new(0.5).with_edges(edges),
        ))
        .id();
    for _ in 0..60 {
        run_ticks(&mut app, 1);
        assert!(ledger(&mut app, body).stored > 2000.0);
    }
}

#[test]
fn light_rain_on_wide_dry_ground_comes_evenly_and_wakes_nothing() {
    let mut app = app(WaterPlugin);
    let body = app
        .world_mut()
        .spawn(basin(
            Rect::new(0.0, 0.0, 256.0, 256.0),
            FlowingWater::new(0.5).dry().with_rain(36.0),
        ))
        .id();
    for seconds in 1..=4 {
        run_seconds(&mut app, 1.0);
        assert_within(
            3.0,
            ledger(&mut app, body).rained as f32,
            65_536.0 * 1e-5 * seconds as f32,
        );
        assert!(ask(&mut app, |water| water.is_asleep(body)));
    }
}
