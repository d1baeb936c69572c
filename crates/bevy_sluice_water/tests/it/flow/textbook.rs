//! Cases whose answers are known exactly.

use bevy::math::ops;
use bevy_sluice_core::state_digest;

use super::*;
use crate::assert_near;

fn smooth(cell: f32) -> FlowingWater {
    FlowingWater::new(cell).with_roughness(0.0)
}

/// Along X, along Z, and at two angles to the cells.
fn headings() -> [Vec2; 4] {
    [
        Vec2::X,
        Vec2::NEG_Y,
        Vec2::from_angle(0.5),
        Vec2::ONE.normalize(),
    ]
}

/// A dam through the middle of a square of 200 cells of 0.5 m, with 2 m of water behind it.
fn dam_break(way: Vec2, tailwater: f32) -> App {
    let mut app = app(WaterPlugin);
    let water =
        smooth(0.5).with_levels(move |place| if place.dot(way) < 0.0 { 2.0 } else { tailwater });
    flood(&mut app, Rect::new(-50.0, -50.0, 50.0, 50.0), water, |_| {
        0.0
    });
    app
}

#[test]
fn a_lake_on_a_rough_bed_with_an_island_never_moves_and_sleeps() {
    let mut app = app(WaterPlugin);
    let rough = |place: Vec2| {
        0.4 * ops::sin(7.3 * place.x) * ops::cos(4.1 * place.y + place.x) + 2.0
            - 0.3 * place.length()
    };
    let water = FlowingWater::new(0.5).with_levels(|_| 0.37);
    let [body, _] = flood(&mut app, Rect::new(-30.0, -25.0, 30.0, 25.0), water, rough);
    let cells = |app: &mut App| -> Vec<_> {
        let places =
            (0..12_000).map(|cell| ivec2(cell % 120 - 60, cell / 120 - 50).as_vec2() * 0.5 + 0.25);
        ask(app, |water| {
            water
                .sample_many(body, places)
                .flatten()
                .map(|sample| (sample.depth, sample.flow))
                .collect()
        })
    };
    let before = cells(&mut app);
    assert!(before.iter().any(|cell| cell.0 <= 0.0) && before.iter().any(|cell| cell.0 > 5.0));
    run_ticks(&mut app, 1);
    assert!(ask(&mut app, |water| water.is_asleep(body)));
    run_seconds(&mut app, 10_000.0 / 60.0);
    assert!(cells(&mut app) == before);
    assert_near(at(&mut app, vec2(20.1, 3.3)).level, 0.37, 1e-6);
}

#[test]
fn a_dam_breaks_onto_a_dry_bed_as_ritter_says() {
    for way in headings() {
        let (mut app, seconds, wave) = (dam_break(way, -1.0), 5.0, (2.0 * GRAVITY).sqrt());
        run_seconds(&mut app, seconds);
        let dam = at(&mut app, Vec2::ZERO);
        assert_within(3.0, dam.depth, 0.889);
        assert_within(3.0, dam.flow.dot(way), 2.95);
        let (mut error, mut total) = (0.0, 0.0);
        for along in (-100..100).map(|cell| 0.5 * cell as f32 + 0.25) {
            let celerity = ((2.0 * wave - along / seconds) / 3.0).clamp(0.0, wave);
            let exact = celerity * celerity / GRAVITY;
            error += (at(&mut app, way * along).depth.max(0.0) - exact).abs();
            total += exact;
        }
        assert_within(2.0, 1.0 + error / total, 1.0);
    }
}

#[test]
fn a_dam_breaks_onto_water_as_stoker_says() {
    for way in headings() {
        let mut app = dam_break(way, 0.4);
        let mut bore_after = |seconds| {
            run_seconds(&mut app, seconds);
            let places = (0..4000).map(|step| step as f32 / 100.0);
            ask(&mut app, |water| {
                places
                    .take_while(|&along| {
                        water.sample(upright(way * along, 0.0)).unwrap().depth > 0.7
                    })
                    .last()
                    .unwrap()
            })
        };
        let (early, late) = (bore_after(2.0), bore_after(4.0));
        assert_within(1.0, (late - early) / 4.0, 4.2);
        for along in [4.0, 10.0, 18.0] {
            assert_within(0.3, at(&mut app, way * along).depth, 1.016);
        }
    }
}

#[test]
fn flow_over_a_bump_backs_up_and_jumps_where_it_should() {
    for way in WAYS {
        let bump = |x: f32| (0.2 - 0.05 * (x - 10.0) * (x - 10.0)).max(0.0);
        let mut flume = Flume::new(
            way,
            25.0,
            smooth(0.125),
            FlowEdge::Level(0.33),
            bump,
            |_| 0.33,
        );
        flume.feed(0.18);
        run_seconds(&mut flume.app, 300.0);
        assert_within(2.0, flume.at(5.0).depth, 0.414);
        assert_within(1.0, flume.at(20.0).depth, 0.33);
        let places = (200..260).map(|step| step as f32 * 0.05);
        let rises = places.map(|x| (flume.at(x + 0.05).level - flume.at(x - 0.05).level, x));
        assert_near(
            rises.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap().1,
            11.7,
            0.3,
        );
        assert_within(1.0, flume.discharge(15.0), 0.18);
    }
}

#[test]
fn a_long_slope_runs_at_mannings_depth() {
    for way in WAYS {
        let water = FlowingWater::new(1.0).with_roughness(0.033);
        let mut flume = Flume::new(way, 300.0, water, FlowEdge::Open, |x| -0.005 * x, |_| -9.0);
        flume.feed(2.0);
        run_seconds(&mut flume.app, 500.0);
        for along in [150.0, 295.0] {
            assert_within(2.0, flume.at(along).depth, 0.96);
        }
        let ledger = ledger(&mut flume.app, flume.body);
        assert_near(ledger.poured as f32, 2.0 * 4.0 * 500.0, 0.01);
        assert!(ledger.left > 2000.0 && ledger.entered == 0.0);
    }
}

#[test]
fn a_weir_of_ground_or_a_barrier_has_the_critical_head() {
    for (way, thickness) in WAYS
        .into_iter()
        .flat_map(|way| [0.0, 0.1, 4.0].map(|thickness| (way, thickness)))
    {
        let weir = |x: f32| {
            if thickness == 0.0 && (20.0..26.0).contains(&x) {
                2.0
            } else {
                0.0
            }
        };
        let level = |x| if x < 21.0 { 2.5 } else { -1.0 };
        let mut flume = Flume::new(
            way,
            40.0,
            FlowingWater::new(0.5).with_roughness(0.01),
            FlowEdge::Open,
            weir,
            level,
        );
        if thickness > 0.0 {
            flume.bar(21.1, thickness, [-1.0, 2.0]);
        }
        flume.feed(1.0);
        run_seconds(&mut flume.app, 200.0);
        assert_within(7.0, flume.at(12.0).level - 2.0, 0.7);
    }
}

/// 2 m of water behind a gate that is open by a quarter of a metre.
fn gate(way: Vec2, thickness: f32, tailwater: FlowEdge) -> Flume {
    let level = move |x| match tailwater {
        _ if x < 10.0 => 2.0,
        FlowEdge::Level(level) => level,
        _ => -1.0,
    };
    let mut flume = Flume::new(
        way,
        16.0,
        FlowingWater::new(0.5).with_roughness(0.01),
        tailwater,
        |_| 0.0,
        level,
    );
    let mut water = flume
        .app
        .world_mut()
        .get_mut::<FlowingWater>(flume.body)
        .unwrap();
    *(if way == Vec2::X {
        &mut water.edges.min_x
    } else {
        &mut water.edges.min_z
    }) = FlowEdge::Level(2.0);
    flume.bar(10.0, thickness, [0.25, 3.0]);
    run_seconds(&mut flume.app, 90.0);
    flume
}

#[test]
fn a_lifted_gate_passes_what_the_sluice_law_says_free_or_drowned() {
    for (way, thickness) in WAYS.into_iter().zip([0.1, 1.6]).chain([(Vec2::X, 0.6)]) {
        let mut free = gate(way, thickness, FlowEdge::Open);
        assert_within(7.0, free.discharge(5.0), 0.92);
        assert_within(7.0, free.discharge(10.0), 0.92);
        // By Bernoulli's law to the jet and momentum beyond it, the water behind the gate is 1.41 m deep.
        assert_within(
            7.0,
            gate(way, thickness, FlowEdge::Level(1.5)).discharge(5.0),
            0.52,
        );
    }
}

/// The same gate across a square at any angle, with its foot at this height.
fn slanting_gate(way: Vec2, thickness: f32, foot: f32) -> (App, Entity) {
    let mut app = app(WaterPlugin);
    let water = FlowingWater::new(0.5)
        .with_roughness(0.01)
        .with_levels(move |place| {
            if place.dot(way) < -thickness / 2.0 {
                2.0
            } else {
                -1.0
            }
        });
    let [body, _] = flood(&mut app, Rect::new(-30.0, -30.0, 30.0, 30.0), water, |_| {
        0.0
    });
    let barrier = FlowBarrier::between(
        vec3(-50.0, foot, -thickness / 2.0),
        vec3(50.0, 3.0, thickness / 2.0),
    );
    app.world_mut().spawn((
        barrier,
        Transform::default().looking_to(upright(way, 0.0), Vec3::Y),
    ));
    (app, body)
}

#[test]
fn a_shut_gate_leaks_nothing_at_any_angle() {
    for turn in 0..24 {
        let way = Vec2::from_angle((15.0 * turn as f32 + (turn % 2) as f32 * 2.7).to_radians());
        let (mut app, body) = slanting_gate(way, [0.01, 0.3, 1.3][turn % 3], -0.5);
        Pour::new(upright(way * -6.0, 2.0), 20.0)
            .with_radius(3.0)
            .run(app.world_mut());
        run_seconds(&mut app, 3.0);
        let beyond = (-50..=50).flat_map(|side| {
            [0.7, 1.0, 2.0].map(|ahead| way * ahead + way.perp() * 0.4 * side as f32)
        });
        let wettest = ask(&mut app, |water| {
            water
                .sample_many(body, beyond)
                .flatten()
                .map(|sample| sample.depth)
                .fold(f32::MIN, f32::max)
        });
        assert!(wettest <= 0.0, "{wettest} m deep at turn {turn}");
        let scooped = Pour::new(upright(way * 10.0, 0.0), -1.0)
            .with_radius(9.3)
            .run(app.world_mut());
        assert_eq!(scooped, 0.0);
        assert!(at(&mut app, way * -1.0).depth > 1.8);
    }
}

#[test]
fn a_slanting_gate_passes_as_much_as_a_square_one() {
    for way in headings() {
        let (mut app, _) = slanting_gate(way, 0.1, 0.25);
        run_seconds(&mut app, 3.0);
        let (middle, side) = (way * -2.0, way.perp() * 8.0);
        let depth = at(&mut app, middle).depth;
        let jet = 0.61 * 0.25;
        let law = jet * (2.0 * GRAVITY * depth / (1.0 + jet / depth)).sqrt();
        assert_within(
            7.0,
            ask(&mut app, |water| {
                water.discharge(middle + side, middle - side)
            }) / 16.0,
            law,
        );
    }
}

#[test]
fn a_tilted_basin_sloshes_with_merians_period() {
    for way in WAYS {
        let mut flume = Flume::new(
            way,
            20.0,
            FlowingWater::new(0.5),
            FlowEdge::Wall,
            |_| -1.0,
            |x| 0.005 * (x - 10.0),
        );
        let (mut crossings, mut last) = (Vec::new(), 1.0_f32);
        for tick in 0..60 * 33 {
            run_ticks(&mut flume.app, 1);
            let tilt = flume.at(17.0).level - flume.at(3.0).level;
            crossings.extend(
                (tilt * std::mem::replace(&mut last, tilt) < 0.0).then_some(tick as f32 / 60.0),
            );
        }
        assert_within(2.0, (crossings[4] - crossings[0]) / 2.0, 12.8);
        run_seconds(&mut flume.app, 240.0);
        assert!(ask(&mut flume.app, |water| water.is_asleep(flume.body)));
        assert_near(flume.at(3.0).level, 0.0, 1e-3);
    }
}

#[test]
fn lava_creeps_as_a_viscous_sheet_does() {
    let mut flume = Flume::new(
        Vec2::X,
        40.0,
        smooth(0.5),
        FlowEdge::Open,
        |x| -0.1 * x,
        |x| 1.0 - 0.1 * x,
    );
    flume
        .app
        .world_mut()
        .get_mut::<WaterBody>(flume.body)
        .unwrap()
        .kind = WaterKind::Lava;
    run_seconds(&mut flume.app, 5.0);
    // Nusselt's film: g h² S / 3ν.
    assert_within(3.0, flume.at(20.0).flow.x, GRAVITY * 0.1 / (3.0 * 2.0));
}

#[test]
fn the_result_is_the_same_on_any_threads_at_any_frame_rate() {
    let digest = |threads, ticks_to_a_frame| {
        let mut app = dam_break(Vec2::from_angle(0.5), 0.4);
        app.insert_resource(FlowThreads(threads));
        (0..60 / ticks_to_a_frame).for_each(|_| run_frame(&mut app, ticks_to_a_frame));
        state_digest(app.world_mut())
    };
    assert_eq!([digest(2, 1), digest(8, 6)], [digest(1, 1); 2]);
    let mut other = dam_break(Vec2::from_angle(0.5), 0.401);
    run_ticks(&mut other, 60);
    assert_ne!(state_digest(other.world_mut()), digest(1, 1));
}
