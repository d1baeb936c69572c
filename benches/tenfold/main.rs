//! Jobs that search among many things, each at one size and at ten times that: `benches/run tenfold`.

mod canvases;
mod circuits;
mod ponds;

use std::time::{Duration, Instant};

use bevy::prelude::*;
use bevy_sluice::{core::testing, prelude::*};
use criterion::{Criterion, criterion_group, criterion_main};
use sluice_benches::{Side, in_turn};

/// Each call does the job once, and gives the time that counts.
type Job = Box<dyn FnMut() -> Duration>;

/// A name, the smaller size, the calls to a sample, and what sets the job up at a size.
const JOBS: &[(&str, u32, u32, fn(u32) -> Job)] = &[
    ("drip-catchers", 100, 4, canvases::drip_catchers),
    ("rain-on-tiles", 100, 2, canvases::rain_on_tiles),
    ("wetness-sensors", 100, 8, canvases::wetness_sensors),
    ("sphere-among-meshes", 95, 1, canvases::sphere_among_meshes),
    ("pucks-on-wet-tiles", 100, 4, canvases::pucks_on_wet_tiles),
    ("layout-stacked", 1000, 1, canvases::stacked_layout),
    ("layout-foliage", 2000, 1, canvases::foliage_layout),
    ("ponds-with-floats", 200, 8, ponds::with_floats),
    ("boats-with-cargo", 100, 8, ponds::boats_with_cargo),
    ("beds-of-one-terrain", 20, 1, ponds::beds_of_one_terrain),
    ("beds-of-their-own", 200, 1, ponds::beds_of_their_own),
    (
        "edits-of-a-shared-source",
        2000,
        1,
        circuits::edits_of_a_shared_source,
    ),
    (
        "snapshot-with-blocks",
        300,
        1,
        circuits::snapshot_with_blocks,
    ),
    ("restore-with-blocks", 300, 1, circuits::restore_with_blocks),
    ("deaths-by-sensors", 500, 4, circuits::deaths_by_sensors),
    (
        "characters-on-plates",
        100,
        4,
        circuits::characters_on_plates,
    ),
];

struct Calls(Job);

impl Side for Calls {
    fn tick(&mut self) -> Duration {
        self.0()
    }
}

fn app() -> App {
    let mut app = testing::app(SluicePlugins::default());
    app.insert_resource(WaterWind::new(0.0, 0.0));
    app
}

/// The places of a square of `count` plots, each `side` metres across.
fn plots(count: u32, side: f32) -> impl Iterator<Item = Transform> {
    let row = (count - 1).isqrt() + 1;
    (0..count).map(move |plot| {
        Transform::from_translation(uvec3(plot % row, 0, plot / row).as_vec3() * side)
    })
}

fn timed(work: impl FnOnce()) -> Duration {
    let started = Instant::now();
    work();
    started.elapsed()
}

/// Times one tick, after `prepare`.
fn ticking(mut app: App, mut prepare: impl FnMut(&mut World) + 'static) -> Job {
    testing::wait_for_files(&mut app);
    testing::run_ticks(&mut app, 10);
    Box::new(move || {
        prepare(app.world_mut());
        timed(|| testing::run_ticks(&mut app, 1))
    })
}

fn tenfold(criterion: &mut Criterion) {
    for &(name, size, calls, start) in JOBS {
        let sizes = [size, 10 * size];
        let names = sizes.map(|size| size.to_string());
        in_turn(
            criterion,
            &format!("tenfold-{name}"),
            &names.each_ref().map(String::as_str),
            calls,
            |side| Box::new(Calls(start(sizes[side]))),
        );
    }
}

criterion_group!(benches, tenfold);
criterion_main!(benches);
