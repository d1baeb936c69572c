//! Flowing water beside `rust_physics_engine`, on two threads, in a large world and at rest: `benches/run flow`.

use std::time::{Duration, Instant};

use bevy::{ecs::system::RunSystemOnce, prelude::*};
use bevy_sluice::{
    core::testing,
    prelude::*,
    water::{FlowEdge, FlowEdges, FlowThreads, WaterPlugin},
};
use criterion::{Criterion, criterion_group, criterion_main};
use rust_physics_engine::cfd::shallow_water::{ShallowWater2D, swe_1d_exact_dam_break};
use sluice_benches::{Frames, Side, in_turn, print_comparison};

const CELLS: usize = 512;
const GRAVITY: f64 = 9.81;

/// On either side of the dam, in metres.
const DEPTHS: [f32; 2] = [2.0, 0.4];

/// The error is measured when the fastest wave has crossed this share of the basin. Timing starts at twice that,
/// when every cell moves, so that no tile sleeps.
const ERROR_AT: f32 = 0.35;

fn ticks_to_the_error(cell: f32) -> u32 {
    (60.0 * ERROR_AT * CELLS as f32 * cell / (GRAVITY as f32 * DEPTHS[0]).sqrt()) as u32
}

/// The depths' distance from Stoker's solution, as a share of the water.
fn error(cell: f32, mut depth: impl FnMut(usize) -> f64, seconds: f64) -> f64 {
    let exact = |index: usize| {
        let x = (index as f64 + 0.5 - CELLS as f64 / 2.0) * f64::from(cell);
        swe_1d_exact_dam_break(x, seconds, DEPTHS[0].into(), DEPTHS[1].into(), GRAVITY).0
    };
    (0..CELLS)
        .map(|index| (depth(index) - exact(index)).abs())
        .sum::<f64>()
        / (0..CELLS).map(exact).sum::<f64>()
}

/// A side, and what to say of it.
struct Remarked<S>(S, String);

impl<S: Side> Side for Remarked<S> {
    fn tick(&mut self) -> Duration {
        self.0.tick()
    }

    fn remark(&mut self) -> Option<String> {
        Some(self.1.clone())
    }
}

/// The rival, and the ticks that it has run.
struct Rival(ShallowWater2D, u32);

impl Side for Rival {
    fn tick(&mut self) -> Duration {
        let started = Instant::now();
        self.1 += 1;
        self.0.run_until(f64::from(self.1) / 60.0);
        started.elapsed()
    }
}

fn rival(cell: f32) -> Box<dyn Side> {
    let mut rival = Rival(ShallowWater2D::new(CELLS, CELLS, cell.into(), GRAVITY), 0);
    rival.0.set_dam_break(
        CELLS as f64 / 2.0 * f64::from(cell),
        DEPTHS[0].into(),
        DEPTHS[1].into(),
    );
    (0..ticks_to_the_error(cell)).for_each(|_| _ = rival.tick());
    let error = error(
        cell,
        |index| rival.0.h[CELLS * CELLS / 2 + index],
        rival.0.time,
    );
    (0..ticks_to_the_error(cell)).for_each(|_| _ = rival.tick());
    Box::new(Remarked(rival, format!("Error {:.3} %.", 100.0 * error)))
}

/// A square basin with a smooth bed at 0, and these depths on either side of its middle.
fn basin(cell: f32, depths: [f32; 2], threads: usize) -> App {
    let mut app = testing::app(WaterPlugin);
    let side = CELLS as f32 * cell;
    let bed = BedHeights::new(UVec2::splat(2), side, vec![0.0; 4]).expect("four heights");
    let water = FlowingWater::new(cell)
        .with_roughness(0.0)
        .with_levels(move |place| depths[usize::from(place.x > 0.0)]);
    let world = app.insert_resource(FlowThreads(threads)).world_mut();
    world.spawn((bed, Transform::from_xyz(-side / 2.0, 0.0, -side / 2.0)));
    world.spawn((
        WaterBody::new(WaterKind::Lake, WaterShape::Rectangle(Vec2::splat(side))),
        water,
    ));
    app.update();
    app
}

fn dam_break(cell: f32, threads: usize) -> Box<dyn Side> {
    let (mut app, ticks) = (basin(cell, DEPTHS, threads), ticks_to_the_error(cell));
    testing::run_ticks(&mut app, ticks);
    let measure = move |water: WaterQuery| {
        let depth = |index| {
            water
                .sample(Vec3::X * (index as f32 + 0.5 - CELLS as f32 / 2.0) * cell)
                .map_or(0.0, |sample| sample.depth.into())
        };
        error(cell, depth, f64::from(ticks) / 60.0)
    };
    let error = app
        .world_mut()
        .run_system_once(measure)
        .expect("the water's plugin");
    testing::run_ticks(&mut app, ticks);
    Box::new(Remarked(
        Frames(app),
        format!("Error {:.3} %.", 100.0 * error),
    ))
}

fn dam_breaks(criterion: &mut Criterion) {
    // With coarse cells the rival's step is longer than a tick, and ours cannot be.
    for (group, cell) in [("flow", 0.05), ("flow-coarse", 0.5)] {
        let names = [
            "rust_physics_engine",
            "one thread",
            "two threads",
            "at rest",
            "no water",
        ];
        let start = |side| match side {
            0 => rival(cell),
            1 | 2 => dam_break(cell, side),
            4 => Box::new(Frames(testing::app(WaterPlugin))),
            _ => {
                let mut lake = basin(cell, [DEPTHS[0]; 2], 1);
                testing::run_ticks(&mut lake, 2);
                Box::new(Frames(lake))
            }
        };
        if let Some([theirs, one, two, resting, empty]) =
            in_turn(criterion, group, &names, 6, start).as_deref()
        {
            print_comparison(group, *one, *theirs);
            let (threaded, share) = (
                one.div_duration_f64(*two),
                100.0
                    * resting
                        .saturating_sub(*empty)
                        .div_duration_f64(*one - *empty),
            );
            println!(
                "{group}: two threads are {threaded:.2} times as fast as one, and a lake at rest adds {share:.2} % of what a busy one does"
            );
        }
    }
}

/// A river of 82 by 4096 cells, in a body that is so many cells wide.
fn river(width: u32) -> Box<dyn Side> {
    const CELL: f32 = 0.5;
    const LENGTH: f32 = 4096.0 * CELL;
    let floor = |x: f32| -0.001 * x;
    // It runs down the middle of a row of tiles, so that both bodies hold it in the same three.
    let middle = 8.0;
    let (row, spacing) = (513, LENGTH / 512.0);
    let heights = (0..row * row).map(|index| {
        let place = uvec2(index % row, index / row).as_vec2() * spacing - LENGTH / 2.0;
        floor(place.x) + 0.2 * ((place.y - middle).abs() - 16.0).max(0.0)
    });
    let bed = BedHeights::new(UVec2::splat(row), spacing, heights.collect())
        .expect("a height for each vertex");
    let mut app = testing::app(WaterPlugin);
    app.insert_resource(FlowThreads(1))
        .world_mut()
        .spawn((bed, Transform::from_xyz(-LENGTH / 2.0, 0.0, -LENGTH / 2.0)));
    app.update();

    let level = move |x: f32| floor(x) + 0.9;
    let edges = FlowEdges::default().with_x(
        FlowEdge::Level(level(-LENGTH / 2.0)),
        FlowEdge::Level(level(LENGTH / 2.0)),
    );
    let water = FlowingWater::new(CELL)
        .with_edges(edges)
        .with_levels(move |place| level(place.x));
    let body = WaterBody::new(
        WaterKind::River,
        WaterShape::Rectangle(vec2(LENGTH, width as f32 * CELL)),
    );
    let mut start = Duration::ZERO;
    let bytes = allocation_counter::measure(|| {
        let started = Instant::now();
        app.world_mut().spawn((
            body,
            water,
            Transform::from_xyz(0.0, 0.0, if width == 4096 { 0.0 } else { middle }),
        ));
        app.update();
        start = started.elapsed();
        testing::run_ticks(&mut app, 240);
    });
    Box::new(Remarked(
        Frames(app),
        format!(
            "It keeps {:.1} MB, and took {start:.2?} to start.",
            bytes.bytes_current as f64 / 1e6
        ),
    ))
}

fn rivers(criterion: &mut Criterion) {
    in_turn(
        criterion,
        "river",
        &["its wet tiles alone", "in 4096 square"],
        10,
        |side| river([96, 4096][side]),
    );
}

criterion_group!(benches, dam_breaks, rivers);
criterion_main!(benches);
