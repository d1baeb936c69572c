//! The simulated surface, through a real app with no renderer.

mod bodies;
mod profiles;
mod shore;
mod waves;

use bevy::{ecs::system::SystemState, prelude::*};
use bevy_sluice_core::testing::*;
use bevy_sluice_water::*;

fn app_with(body: impl Bundle, wind_speed: f32) -> App {
    let mut app = app(WaterPlugin);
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
