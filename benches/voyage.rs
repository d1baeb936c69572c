//! The worst tick over the median on a voyage of 10 km, with islands that stream, a tide of 3 m and a dug vertex:
//! `benches/run voyage`.
//!
//! The voyage is the same in every run, so each tick's least time over three runs leaves out the machine's own stalls.

use std::time::{Duration, Instant};

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use bevy_sluice::{core::testing, prelude::*};
use sluice_examples::scenery::Islands;

const TICKS: u32 = 30_000;
const METRES_A_TICK: f32 = 10_000.0 / TICKS as f32;
const VERTICES: u32 = 65;

fn chunk(world: &mut World, middle: Vec2) -> Entity {
    let (corner, spacing) = (
        middle - Islands::CHUNK / 2.0,
        Islands::CHUNK / (VERTICES - 1) as f32,
    );
    let height = |index| {
        Islands::height(corner + uvec2(index % VERTICES, index / VERTICES).as_vec2() * spacing)
    };
    let heights = BedHeights::new(
        UVec2::splat(VERTICES),
        spacing,
        (0..VERTICES * VERTICES).map(height).collect(),
    );
    world
        .spawn((
            heights.unwrap(),
            Transform::from_xyz(corner.x, 0.0, corner.y),
        ))
        .id()
}

/// Each tick's time, and the last tick on which the nearest shore had no bed yet.
fn sail(floats: u32) -> (Vec<Duration>, Option<u32>) {
    let mut app = testing::app(SluicePlugins::default());
    let world = app.world_mut();
    Beaufort(5.0).apply(world);
    let sea = world.spawn(WaterBody::sea()).id();
    for index in 0..floats {
        let place = Transform::from_translation(uvec3(index % 32, 0, index / 32).as_vec3() * 4.0);
        world.spawn((
            RigidBody::Dynamic,
            Collider::cuboid(0.5, 0.5, 0.5),
            ColliderMassProperties::Density(500.0),
            place,
        ));
    }
    while Islands::stream(world, Vec2::ZERO, chunk) {}
    testing::run_ticks(&mut app, 60);

    let mut late = None;
    let times = (0..TICKS).map(|tick| {
        let (world, place) = (app.world_mut(), Vec2::X * METRES_A_TICK * tick as f32);
        Islands::stream(world, place, chunk);
        world.entity_mut(sea).insert(Transform::from_xyz(
            0.0,
            1.5 * ops::sin(tick as f32 / 4000.0),
            0.0,
        ));
        if tick == TICKS / 2 {
            world
                .query::<&mut BedHeights>()
                .iter_mut(world)
                .take(1)
                .for_each(|mut heights| heights.set(uvec2(9, 9), -3.0));
        }
        let shore = vec3(place.x, 0.0, 200.0);
        let depth = world.run_system_cached_with(
            |In(shore), water: WaterQuery| water.sample(shore).unwrap().depth,
            shore,
        );
        if Islands::height(shore.xz()) > 0.0 && depth.unwrap() > 10.0 {
            late = Some(tick);
        }
        let started = Instant::now();
        testing::run_frame(&mut app, 1);
        started.elapsed()
    });
    (times.collect(), late)
}

fn main() {
    for floats in [0, 200] {
        let (mut times, late) = sail(floats);
        for _ in 0..2 {
            times
                .iter_mut()
                .zip(sail(floats).0)
                .for_each(|(least, time)| *least = time.min(*least));
        }
        times.sort();
        let (median, worst) = (times[times.len() / 2], times[times.len() - 1]);
        let ratio = worst.div_duration_f64(median);
        println!(
            "{floats} afloat: median {median:.2?}, worst {worst:.2?}, ratio {ratio:.2}. Last tick with a late bed: {late:?}"
        );
    }
}
