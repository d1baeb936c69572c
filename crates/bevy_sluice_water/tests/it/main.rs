//! The simulated surface, through a real app with no renderer.

#![allow(
    clippy::duplicate_mod,
    reason = "the suite is compiled once for each engine"
)]

#[cfg(feature = "avian")]
mod avian;
mod bodies;
mod dry_hulls;
mod flow;
mod influences;
mod origin;
mod profiles;
mod rapier;
mod shelter;
mod shore;
mod streaming;
mod waves;
mod weather;

use bevy::{ecs::system::SystemState, prelude::*};
use bevy_sluice_core::testing::*;
use bevy_sluice_water::*;

fn app_with(body: impl Bundle, wind_speed: f32) -> App {
    in_wind(app(WaterPlugin), body, wind_speed)
}

fn in_wind(mut app: App, body: impl Bundle, wind_speed: f32) -> App {
    app.insert_resource(WaterWind::new(wind_speed, 0.0))
        .world_mut()
        .spawn(body);
    run_ticks(&mut app, 1);
    app
}

fn ask<T>(app: &mut App, question: impl FnOnce(&WaterQuery) -> T) -> T {
    question(
        &SystemState::<WaterQuery>::new(app.world_mut())
            .get(app.world())
            .unwrap(),
    )
}

fn sample(app: &mut App, x: f32, z: f32) -> Option<WaterSample> {
    ask(app, |water| water.sample(vec3(x, 0.0, z)))
}

/// Four standard deviations of the height over a square of `side` metres.
fn significant_height(app: &mut App, side: f32) -> f32 {
    let places = (0..6400).map(|index| {
        vec3((index % 80) as f32 - 39.5, 0.0, (index / 80) as f32 - 39.5) * side / 80.0
    });
    let squares: f32 = ask(app, |water| {
        places
            .map(|place| water.sample(place).unwrap().height)
            .map(|height| height * height)
            .sum()
    });
    4.0 * (squares / 6400.0).sqrt()
}

/// A square of terrain with a vertex every 2 m, from the heights at the world's X and Z.
fn terrain(corner: Vec2, side: u32, height: impl Fn(Vec2) -> f32) -> (BedHeights, Transform) {
    let row = side / 2 + 1;
    let heights = (0..row * row)
        .map(|index| height(corner + 2.0 * uvec2(index % row, index / row).as_vec2()));
    (
        BedHeights::new(UVec2::splat(row), 2.0, heights.collect()).unwrap(),
        Transform::from_xyz(corner.x, 0.0, corner.y),
    )
}

/// Four standard deviations of the height at one place, over a minute.
fn heights_at<const N: usize>(app: &mut App, places: [Vec2; N]) -> [f32; N] {
    let moment = |_| {
        run_frame(app, 15);
        places.map(|place| sample(app, place.x, place.y).unwrap().height)
    };
    let record: Vec<_> = (0..240).map(moment).collect();
    std::array::from_fn(|place| {
        let heights = || record.iter().map(|heights| heights[place]);
        let mean = heights().sum::<f32>() / 240.0;
        4.0 * (heights()
            .map(|height| (height - mean) * (height - mean))
            .sum::<f32>()
            / 240.0)
            .sqrt()
    })
}

/// Flat water of a kind, to the horizon, with its entity.
fn still(kind: WaterKind) -> (App, Entity) {
    with_still(app(WaterPlugin), kind)
}

fn with_still(mut app: App, kind: WaterKind) -> (App, Entity) {
    let water = app
        .insert_resource(WaterWind::new(0.0, 0.0))
        .world_mut()
        .spawn(WaterBody::new(kind, WaterShape::Sea))
        .id();
    (app, water)
}

#[track_caller]
fn assert_near(measured: f32, expected: f32, within: f32) {
    assert!(
        (measured - expected).abs() <= within,
        "{measured} is not within {within} of {expected}"
    );
}
