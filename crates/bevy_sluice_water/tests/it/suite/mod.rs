//! What holds on every engine.

mod floating;
mod immersion;

use bevy::prelude::*;
use bevy_sluice_water::*;

use super::*;
use crate::{ask, assert_near, in_wind, sample, with_still};

pub fn app_with(body: impl Bundle, wind_speed: f32) -> App {
    in_wind(app(WaterPlugin), body, wind_speed)
}

fn still(kind: WaterKind) -> (App, Entity) {
    with_still(app(WaterPlugin), kind)
}

pub fn drop_in(app: &mut App, collider: Collider, kg_per_m3: f32, pose: Transform) -> Entity {
    let body = (RigidBody::Dynamic, moving_at(Vec3::ZERO));
    app.world_mut()
        .spawn((body, collider, density(kg_per_m3), pose))
        .id()
}

fn metre_cube() -> Collider {
    cuboid(0.5, 0.5, 0.5)
}

fn get<C: Component + Copy>(app: &App, entity: Entity) -> C {
    *app.world().get(entity).unwrap()
}

fn height(app: &App, entity: Entity) -> f32 {
    get::<Transform>(app, entity).translation.y
}
