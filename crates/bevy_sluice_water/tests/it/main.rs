//! The simulated surface, through a real app with no renderer.

mod bodies;
mod dry_hulls;
mod floating;
mod immersion;
mod profiles;
mod shore;
mod waves;

use bevy::{ecs::system::SystemState, prelude::*};
use bevy_rapier3d::prelude::{Collider, ColliderMassProperties, RigidBody, Sleeping, Velocity};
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

/// Flat water of a kind, to the horizon, with its entity.
fn still(kind: WaterKind) -> (App, Entity) {
    let mut app = app(WaterPlugin);
    let water = app
        .insert_resource(WaterWind::new(0.0, 0.0))
        .world_mut()
        .spawn(WaterBody::new(kind, WaterShape::Sea))
        .id();
    (app, water)
}

fn drop_in(app: &mut App, collider: Collider, density: f32, pose: Transform) -> Entity {
    let body = (RigidBody::Dynamic, Velocity::zero(), Sleeping::default());
    app.world_mut()
        .spawn((
            body,
            collider,
            ColliderMassProperties::Density(density),
            pose,
        ))
        .id()
}

fn metre_cube() -> Collider {
    Collider::cuboid(0.5, 0.5, 0.5)
}

fn get<C: Component + Copy>(app: &App, entity: Entity) -> C {
    *app.world().get(entity).unwrap()
}

fn height(app: &App, entity: Entity) -> f32 {
    get::<Transform>(app, entity).translation.y
}

#[track_caller]
fn assert_near(measured: f32, expected: f32, within: f32) {
    assert!(
        (measured - expected).abs() <= within,
        "{measured} is not within {within} of {expected}"
    );
}
