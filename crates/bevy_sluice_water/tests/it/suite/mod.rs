//! What holds on every engine.

mod boats;
mod floating;
mod flooding;
mod flowing;
mod foils;
mod immersion;
mod wakes;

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

fn edit<C: Component<Mutability = bevy::ecs::component::Mutable>>(
    app: &mut App,
    entity: Entity,
) -> Mut<'_, C> {
    app.world_mut().get_mut(entity).unwrap()
}

/// The lower half of an ellipsoid, with its bow toward −Z and its waterline at Y 0. It floats half deep.
fn bowl(app: &mut App, radii: Vec3, pose: Transform) -> Entity {
    let mut mesh = Sphere::new(1.0)
        .mesh()
        .uv(32, 16)
        .rotated_by(Quat::from_rotation_x(std::f32::consts::FRAC_PI_2));
    mesh.transform_by(Transform::from_scale(radii).with_translation(Vec3::Y * radii.y / 2.0));
    let boat = Boat::new(radii.y / 2.0).with_freeboard(radii.y / 2.0);
    let mesh = Mesh3d(app.world_mut().add_asset(mesh));
    app.world_mut().spawn((boat, mesh, pose)).id()
}

const SLOOP: Vec3 = vec3(1.4, 1.0, 4.5);
const LAUNCH: Vec3 = vec3(1.1, 0.8, 3.3);

fn fit(app: &mut App, boat: Entity, fitting: impl Bundle, place: Vec3) -> Entity {
    app.world_mut()
        .spawn((fitting, Transform::from_translation(place), ChildOf(boat)))
        .id()
}

/// A launch that makes about 4 m/s toward −Z.
pub fn motor_boat(app: &mut App, place: Vec3) -> Entity {
    let boat = bowl(app, LAUNCH, Transform::from_translation(place));
    fit(app, boat, Foil::fin(1.0), vec3(0.0, -0.6, 2.0));
    fit(
        app,
        boat,
        Propeller::new(8000.0)
            .with_top_speed(4.5)
            .with_throttle(1.0),
        vec3(0.0, -0.4, 2.0),
    );
    boat
}

fn heel_degrees(app: &App, boat: Entity) -> f32 {
    get::<Transform>(app, boat)
        .up()
        .angle_between(Vec3::Y)
        .to_degrees()
}

fn hull_of(app: &App, boat: Entity) -> BoatHull {
    app.world().get::<BoatHull>(boat).unwrap().clone()
}
