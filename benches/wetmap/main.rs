//! What wetmaps cost. `benches/run wetmap` runs it beside `bevy_carnage`.

mod ours;
#[cfg(feature = "rivals")]
mod rival;
mod splashes;

use std::time::{Duration, Instant};

use bevy::prelude::*;
use bevy_sluice::prelude::*;
use criterion::{BenchmarkId, Criterion, SamplingMode, criterion_group, criterion_main};
use sluice_benches::{Side, in_turn, print_comparison};

use ours::{Ours, Shape};
use splashes::Script;

/// A canvas that is splashed all the time.
trait Splashed {
    /// Gives the time that the paint, the tick and the shading took.
    fn splash_and_tick(&mut self) -> Duration;

    /// Each texel's wet amount.
    fn amounts(&self) -> Vec<u8>;
}

struct Soaked<T>(T);

/// Runs a canvas into the steady state of its script.
fn soaked(mut canvas: impl Splashed + 'static) -> Box<dyn Side> {
    (0..300).for_each(|_| _ = canvas.splash_and_tick());
    Box::new(Soaked(canvas))
}

impl<T: Splashed> Side for Soaked<T> {
    fn tick(&mut self) -> Duration {
        self.0.splash_and_tick()
    }

    fn remark(&mut self) -> Option<String> {
        let amounts = self.0.amounts();
        let percent = |least: u8| {
            100 * amounts.iter().filter(|&&amount| amount >= least).count() / amounts.len()
        };
        Some(format!(
            "At the end {} % of texels are wet, and {} % hold enough to run.",
            percent(1),
            percent(90)
        ))
    }
}

fn one_canvas(criterion: &mut Criterion) {
    let names = &["bevy_carnage", "flat", "mesh"][usize::from(!cfg!(feature = "rivals"))..];
    for (load, texels_a_splash) in [("busy", Script::BUSY), ("flooded", Script::FLOODED)] {
        for (side, ticks) in [(128, 64), (1024, 16)] {
            let script = Script {
                side,
                texels_a_splash,
            };
            let means = in_turn(
                criterion,
                &format!("wetmap-{load}-{side}"),
                names,
                ticks,
                |index| match names[index] {
                    #[cfg(feature = "rivals")]
                    "bevy_carnage" => soaked(rival::Rival::new(script)),
                    "flat" => soaked(Ours::new(Shape::Flat, script, 1)),
                    _ => soaked(Ours::new(Shape::Seamed, script, 1)),
                },
            );
            if let (Some(&[theirs, flat, mesh]), "busy", 1024) = (means.as_deref(), load, side) {
                print_comparison("wetmap-flat", flat, theirs);
                print_comparison("wetmap-mesh", mesh, theirs);
            }
        }
    }
}

fn tenfold(criterion: &mut Criterion) {
    let script = Script {
        side: 256,
        texels_a_splash: Script::BUSY,
    };
    in_turn(criterion, "wetmap-tenfold", &["10", "100"], 8, |index| {
        soaked(Ours::new(Shape::Seamed, script, [10, 100][index]))
    });
}

fn thousand(criterion: &mut Criterion) {
    let script = Script {
        side: 128,
        texels_a_splash: Script::BUSY,
    };
    in_turn(
        criterion,
        "wetmap-1000-canvases",
        &["busy", "dry"],
        16,
        |index| {
            let canvases = Ours::new(Shape::Flat, script, 1000);
            soaked(if index == 0 {
                canvases
            } else {
                canvases.dried()
            })
        },
    );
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

criterion_group!(benches, one_canvas, tenfold, thousand, layout);
criterion_main!(benches);
