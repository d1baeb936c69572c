//! What wetmaps cost. `benches/run wetmap` runs it beside `bevy_carnage`.

mod ours;
#[cfg(feature = "rivals")]
mod rival;
mod splashes;

use std::time::{Duration, Instant};

use bevy::prelude::*;
use bevy_sluice::prelude::*;
use criterion::{
    BenchmarkGroup, BenchmarkId, Criterion, SamplingMode, criterion_group, criterion_main,
    measurement::WallTime,
};

use ours::{Ours, Shape};
use splashes::Script;

/// A canvas that is splashed all the time.
trait Splashed {
    /// Gives the time that the tick and the shading took.
    fn splash_and_tick(&mut self) -> Duration;

    /// Each texel's wet amount.
    fn amounts(&self) -> Vec<u8>;
}

/// A canvas's cost depends on its history. So whatever criterion asks for, each sample is the next few ticks of
/// one script, and every side is timed on the same ones.
fn follow_script<T: Splashed>(
    group: &mut BenchmarkGroup<WallTime>,
    name: &str,
    start: impl Fn() -> T,
) {
    const TICKS_BEFORE: u32 = 300;
    const TICKS_A_SAMPLE: u32 = 16;
    let mut side = None;
    group
        .sampling_mode(SamplingMode::Flat)
        .sample_size(20)
        .warm_up_time(Duration::from_nanos(1))
        .bench_function(name, |bencher| {
            let side = side.get_or_insert_with(|| {
                let mut side = start();
                (0..TICKS_BEFORE).for_each(|_| _ = side.splash_and_tick());
                side
            });
            bencher.iter_custom(|asked| {
                (0..TICKS_A_SAMPLE)
                    .map(|_| side.splash_and_tick())
                    .sum::<Duration>()
                    / TICKS_A_SAMPLE
                    * asked as u32
            });
        });
    if let Some(amounts) = side.map(|side| side.amounts()) {
        let percent = |least: u8| {
            100 * amounts.iter().filter(|&&amount| amount >= least).count() / amounts.len()
        };
        println!(
            "{name}: at the end {} % of texels are wet, and {} % hold enough to run",
            percent(1),
            percent(90)
        );
    }
}

fn one_canvas(criterion: &mut Criterion) {
    for (load, texels_a_splash) in [("busy", Script::BUSY), ("flooded", Script::FLOODED)] {
        for side in [128, 1024] {
            let (mut group, script) = (
                criterion.benchmark_group(format!("wetmap-{load}-{side}")),
                Script {
                    side,
                    texels_a_splash,
                },
            );
            follow_script(&mut group, "flat", || Ours::new(Shape::Flat, script, 1));
            follow_script(&mut group, "mesh", || Ours::new(Shape::Seamed, script, 1));
            #[cfg(feature = "rivals")]
            follow_script(&mut group, "bevy_carnage", || rival::Rival::new(script));
        }
    }
}

fn thousand(criterion: &mut Criterion) {
    let (mut group, script) = (
        criterion.benchmark_group("wetmap-1000-canvases"),
        Script {
            side: 128,
            texels_a_splash: Script::BUSY,
        },
    );
    follow_script(&mut group, "busy", || Ours::new(Shape::Flat, script, 1000));
    follow_script(&mut group, "dry", || {
        Ours::new(Shape::Flat, script, 1000).dried()
    });
}

/// From adding the component to its being ready, on a lumpy ball that fills the largest canvas.
fn layout(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("wetmap-layout");
    group
        .sampling_mode(SamplingMode::Flat)
        .sample_size(10)
        .warm_up_time(Duration::from_millis(1));
    for triangles in [25_000_u32, 100_000, 400_000] {
        let rings = (triangles / 4).isqrt();
        let mut mesh = Sphere::new(4.0).mesh().uv(2 * rings, rings + 1);
        if let Some(bevy::mesh::VertexAttributeValues::Float32x3(positions)) =
            mesh.attribute_mut(Mesh::ATTRIBUTE_POSITION)
        {
            for position in positions {
                let lumps = Vec3::from(*position)
                    .map(|along| ops::sin(3.0 * along))
                    .element_product();
                *position = (Vec3::from(*position) * (1.0 + 0.1 * lumps)).into();
            }
        }
        group.bench_function(BenchmarkId::from_parameter(triangles), |bencher| {
            let build = |_| {
                let mut app = ours::app();
                let mesh = Mesh3d(app.world_mut().add_asset(mesh.clone()));
                let started = Instant::now();
                app.world_mut().spawn((mesh, WetCanvas::default()));
                bevy_sluice::core::testing::wait_for_files(&mut app);
                started.elapsed()
            };
            bencher.iter_custom(|builds| (0..builds).map(build).sum());
        });
    }
}

criterion_group!(benches, one_canvas, thousand, layout);
criterion_main!(benches);
