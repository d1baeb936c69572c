//! Ground that is dug, streamed and shifted under flowing water.

use bevy_sluice_core::state_digest;

use super::*;
use crate::assert_near;

const FIELD: Rect = Rect {
    min: Vec2::ZERO,
    max: vec2(40.0, 20.0),
};

/// A pond of 200 m² that is a metre deep, a bank, and an empty pit of the same size.
fn two_pits(app: &mut App) -> [Entity; 2] {
    let water = FlowingWater::new(0.5).with_levels(|place| if place.x < 20.0 { 0.0 } else { -5.0 });
    flood(app, FIELD, water, |place| {
        if (10.0..30.0).contains(&place.x) {
            0.5
        } else {
            -1.0
        }
    })
}

pub fn dig_a_channel(app: &mut App, ground: Entity) {
    let mut heights = app.world_mut().get_mut::<BedHeights>(ground).unwrap();
    (20..=61).for_each(|x| (19..23).for_each(|z| heights.set(uvec2(x, z), -1.0)));
}

#[test]
fn a_pit_fills_only_once_a_channel_is_dug_to_it() {
    let mut app = app(WaterPlugin);
    let [body, ground] = two_pits(&mut app);
    run_seconds(&mut app, 5.0);
    assert!(at(&mut app, vec2(35.0, 10.0)).depth <= 0.0);
    dig_a_channel(&mut app, ground);
    run_seconds(&mut app, 400.0);
    for x in [5.0, 35.0] {
        assert_near(at(&mut app, vec2(x, 3.0)).depth, 200.0 / 440.0, 0.01);
    }
    assert_eq!(ledger(&mut app, body).stored, 200.0);
}

#[test]
fn terrain_that_streams_out_leaves_the_water_as_it_was_and_terrain_that_arrives_lifts_none() {
    let mut app = app(WaterPlugin);
    let [body, ground] = two_pits(&mut app);
    run_ticks(&mut app, 5);
    app.world_mut().despawn(ground);
    run_seconds(&mut app, 5.0);
    assert_eq!(at(&mut app, vec2(5.0, 3.0)).depth, 1.0);
    assert!(
        at(&mut app, vec2(12.0, 3.0)).depth <= 0.0 && ask(&mut app, |water| water.is_asleep(body))
    );

    let far = Rect::new(100.0, 0.0, 140.0, 20.0);
    let lake = app.world_mut().spawn(basin(far, default())).id();
    run_ticks(&mut app, 5);
    app.world_mut().spawn(bed(
        far,
        0.5,
        |place| if place.x < 120.0 { 30.0 } else { -3.0 },
    ));
    run_seconds(&mut app, 1.0);
    assert!(
        at(&mut app, vec2(110.0, 3.0)).depth <= 0.0 && ask(&mut app, |water| water.is_asleep(lake))
    );
    assert_eq!(
        (
            at(&mut app, vec2(130.0, 3.0)).level,
            ledger(&mut app, lake).reshaped
        ),
        (0.0, -400.0)
    );
}

#[test]
fn terrain_that_is_spawned_after_the_water_but_before_a_tick_belongs_to_its_start() {
    let mut app = app(WaterPlugin);
    let body = app
        .world_mut()
        .spawn(basin(FIELD, FlowingWater::new(0.5).with_levels(|_| -7.0)))
        .id();
    app.update();
    app.world_mut().spawn(bed(FIELD, 0.5, |_| -10.0));
    run_ticks(&mut app, 1);
    assert_eq!(ledger(&mut app, body).initial, 2400.0);
}

#[test]
fn a_shift_of_the_origin_changes_nothing() {
    let depth_after = |shift: Vec3| {
        let mut app = app(WaterPlugin);
        let [_, ground] = two_pits(&mut app);
        app.world_mut().spawn((
            FlowSource::new(0.5, 1.0),
            Transform::from_xyz(3.1, 0.0, 3.1),
        ));
        run_ticks(&mut app, 1);
        dig_a_channel(&mut app, ground);
        run_seconds(&mut app, 5.0);
        ShiftOrigin(shift).apply(app.world_mut());
        run_seconds(&mut app, 10.0);
        let sample = at(&mut app, vec2(20.0, 10.0) - shift.xz());
        (sample.depth, sample.level + shift.y)
    };
    let ((depth, level), shifted) = (
        depth_after(Vec3::ZERO),
        depth_after(vec3(777.7, 64.0, -1024.0)),
    );
    assert!(depth > 0.2);
    assert_near(shifted.0, depth, 1e-3);
    assert_near(shifted.1, level, 1e-3);
}

#[test]
fn a_long_soak_of_sources_gates_and_digging_over_a_cliff_loses_no_drop() {
    let (mut app, area) = (app(WaterPlugin), Rect::new(0.0, 0.0, 24.0, 20.0));
    let edges = FlowEdges::default().with_x(FlowEdge::Wall, FlowEdge::Open);
    let height = |place: Vec2| {
        if place.x < 14.0 {
            50.0 - 0.05 * place.x
        } else {
            0.0
        }
    };
    let [body, ground] = flood(
        &mut app,
        area,
        FlowingWater::new(0.5).with_edges(edges).with_rain(20.0),
        height,
    );
    let sources = [(); 3].map(|()| app.world_mut().spawn(FlowSource::new(0.0, 1.0)).id());
    let gates = [(); 3].map(|()| app.world_mut().spawn(FlowBarrier::default()).id());
    let mut seed = 18_u64;
    let mut random = move || {
        seed = seed
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1_442_695_040_888_963_407);
        (seed >> 40) as f32 / (1 << 24) as f32
    };
    let (mut digests, mut fastest) = (std::collections::BTreeSet::new(), 0.0_f32);
    for round in 0..100_000 / 250 {
        let mut place = || {
            let place = vec2(random(), random()) * area.size();
            upright(place, height(place))
        };
        let (spring, gate, hole, splash) = (place(), place(), place(), place());
        let world = app.world_mut();
        let source = FlowSource::new(24.0 * random() * random() - 3.0, 3.0 * random());
        world
            .entity_mut(sources[round % 3])
            .insert((source, Transform::from_translation(spring)));
        let turn = Quat::from_euler(EulerRot::YXZ, 6.3 * random(), 0.5 * random(), 0.0);
        let barrier = FlowBarrier::new(vec3(30.0 * random() + 0.1, 3.0, 0.05 + random()));
        let pose = Transform::from_translation(gate + Vec3::Y * 2.0 * random()).with_rotation(turn);
        world.entity_mut(gates[round % 3]).insert((barrier, pose));
        let (mut heights, by) = (
            world.get_mut::<BedHeights>(ground).unwrap(),
            6.0 * random() - 4.0,
        );
        (0..9).for_each(|vertex| {
            heights.set(
                (2.0 * hole.xz()).as_uvec2() + uvec2(vertex % 3, vertex / 3),
                hole.y + by,
            )
        });
        Pour::new(splash, 40.0 * random() * random() * random()).run(world);
        run_seconds(&mut app, 250.0 / 60.0);

        ledger(&mut app, body);
        // A state with a depth that is negative, or a speed that is not finite, does not read back.
        let state = ask(&mut app, |water| water.flow_state(body)).unwrap();
        FlowState::from_bytes(&state.to_bytes()).unwrap();
        digests.insert(state_digest(app.world_mut()));
        let places = (0..480).map(|cell| uvec2(cell % 24, cell / 24).as_vec2() + 0.25);
        fastest = ask(&mut app, |water| {
            water
                .sample_many(body, places)
                .flatten()
                .fold(fastest, |most, sample| most.max(sample.flow.length()))
        });
    }
    let ledger = ledger(&mut app, body);
    assert!(
        ledger.left > 1000.0 && ledger.drained > 10.0 && digests.len() == 400,
        "{ledger:?}"
    );
    assert!(
        (3.0..32.0).contains(&fastest),
        "{fastest} m/s, and a fall of 50 m gives 31"
    );
}

/// A trough 64 m long in two chunks, of which the first is there. It is filled to 3 m over its floor.
fn trough(app: &mut App, water: FlowingWater) -> Entity {
    app.world_mut().spawn(chunk(0.0, -6.0));
    let body = app
        .world_mut()
        .spawn(basin(
            Rect::new(0.0, 0.0, 64.0, 16.0),
            water.with_levels(|_| -3.0),
        ))
        .id();
    app.update();
    body
}

fn chunk(x: f32, height: f32) -> (BedHeights, Transform) {
    (
        BedHeights::new(uvec2(3, 2), 16.0, vec![height; 6]).unwrap(),
        Transform::from_xyz(x, 0.0, 0.0),
    )
}

#[test]
fn a_chunk_that_comes_late_gets_its_starting_water_once() {
    for water in [FlowingWater::new(0.5), FlowingWater::new(0.5).streamed()] {
        let mut app = app(WaterPlugin);
        let body = trough(&mut app, water);
        run_ticks(&mut app, 60);
        for _ in 0..2 {
            let late = app.world_mut().spawn(chunk(32.0, -6.0)).id();
            run_seconds(&mut app, 1.0);
            assert_eq!(ledger(&mut app, body).stored, 3072.0);
            app.world_mut().despawn(late);
            run_seconds(&mut app, 1.0);
        }
    }
}

#[test]
fn ground_that_has_streamed_out_or_is_yet_to_come_swallows_no_water() {
    for was_loaded in [true, false] {
        let mut app = app(WaterPlugin);
        let hill = was_loaded.then(|| app.world_mut().spawn(chunk(32.0, 8.0)).id());
        let water = if was_loaded {
            FlowingWater::new(0.5).dry()
        } else {
            FlowingWater::new(0.5).dry().streamed()
        };
        app.world_mut().spawn(chunk(0.0, 4.0));
        let body = app
            .world_mut()
            .spawn(basin(Rect::new(0.0, 0.0, 64.0, 16.0), water))
            .id();
        run_ticks(&mut app, 2);
        hill.map(|hill| app.world_mut().despawn(hill));
        run_ticks(&mut app, 2);
        Pour::new(vec3(10.0, 4.0, 8.0), 256.0)
            .with_radius(5.0)
            .run(app.world_mut());
        run_seconds(&mut app, 30.0);
        assert!(
            at(&mut app, vec2(31.0, 8.0)).depth > 0.2 && at(&mut app, vec2(34.0, 8.0)).depth <= 0.0
        );
        app.world_mut().spawn(chunk(32.0, 4.0));
        run_seconds(&mut app, 30.0);
        assert!(at(&mut app, vec2(60.0, 8.0)).depth > 0.1);
        assert_eq!(ledger(&mut app, body).stored, 256.0);
    }
}

#[test]
fn a_marked_dam_on_no_terrain_lets_the_water_go_when_it_is_despawned() {
    let mut app = app(WaterPlugin);
    let dam = app
        .world_mut()
        .spawn(bed(Rect::new(19.0, -1.0, 21.0, 21.0), 0.5, |_| 1.0))
        .id();
    app.world_mut().spawn(basin(
        FIELD,
        FlowingWater::new(0.5).with_levels(|place| if place.x < 20.0 { 0.0 } else { -9.0 }),
    ));
    run_seconds(&mut app, 1.0);
    assert!(at(&mut app, vec2(25.0, 10.0)).depth <= 0.0);
    app.world_mut().despawn(dam);
    run_seconds(&mut app, 5.0);
    assert!(at(&mut app, vec2(25.0, 10.0)).depth > 0.4);
}

#[test]
fn under_a_ceiling_a_cave_has_its_own_water_and_its_rock_has_none() {
    let mut app = app(WaterPlugin);
    app.world_mut()
        .spawn_batch([chunk(0.0, 5.0), chunk(32.0, 5.0)]);
    let cave = trough(&mut app, FlowingWater::new(0.5).with_ceiling(0.0));
    Pour::new(vec3(10.0, -3.0, 8.0), 1024.0)
        .with_radius(7.0)
        .run(app.world_mut());
    run_seconds(&mut app, 5.0);
    assert_eq!(ledger(&mut app, cave).initial, 1536.0);
    assert!(
        at(&mut app, vec2(10.0, 8.0)).depth > 4.0 && at(&mut app, vec2(60.0, 8.0)).depth <= 0.0
    );
}
