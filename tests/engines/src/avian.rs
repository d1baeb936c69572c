//! The words for Avian.

#[path = "common.rs"]
mod common;

use std::path::Path;

use avian3d::{parry, prelude::*};
use bevy::{app::Plugins, ecs::system::RunSystemOnce, prelude::*};
use bevy_sluice_core::{AvianCharacter, TickPlugin, testing};

pub use avian3d::prelude::{Collider, Friction, LockedAxes, RigidBody, Sensor};
pub use bevy_sluice_core::{physics::avian::Avian as Physics, testing::*};
pub use common::{app, *};

/// What a collider needs to be solid ground.
pub const GROUND: RigidBody = RigidBody::Static;
/// How many times as long as on Rapier a tick of a few bodies takes. Property tests try so many fewer cases.
pub const SLOWNESS: u32 = 6;
pub const FIXED: RigidBody = RigidBody::Static;
pub const KINEMATIC: RigidBody = RigidBody::Kinematic;

pub fn app_with_assets<M>(folder: &Path, plugins: impl Plugins<M>) -> App {
    testing::app_with_assets(folder, (TickPlugin::default().with_avian(), plugins))
}

pub fn moving(linear: Vec3, angular: Vec3) -> impl Bundle {
    (LinearVelocity(linear), AngularVelocity(angular))
}

pub fn density(density: f32) -> impl Bundle {
    ColliderDensity(density)
}

/// A collider's mass.
pub fn mass(mass: f32) -> impl Bundle {
    Mass(mass)
}

/// A body's mass, besides its colliders'.
pub fn ballast(mass: f32) -> impl Bundle {
    (Mass(mass), AngularInertia::new(Vec3::splat(mass)))
}

pub fn force(force: Vec3) -> impl Bundle {
    ConstantForce(force)
}

pub fn kick(world: &mut World, body: Entity, impulse: Vec3) {
    let kick = move |mut bodies: Query<Forces>| {
        bodies.get_mut(body).unwrap().apply_linear_impulse(impulse)
    };
    world.run_system_once(kick).unwrap();
}

pub fn touching_nothing() -> impl Bundle {
    CollisionLayers::NONE
}

pub fn least_friction(coefficient: f32) -> Friction {
    Friction::new(coefficient).with_combine_rule(CoefficientCombine::Min)
}

pub fn multiplied_friction(coefficient: f32) -> Friction {
    Friction::new(coefficient).with_combine_rule(CoefficientCombine::Multiply)
}

pub fn character() -> impl Bundle {
    AvianCharacter::default()
}

/// Has a character take this step on the next tick. The ground is level, and stops a step down.
pub fn walk(mut character: EntityWorldMut, step: Vec3) {
    character.get_mut::<Transform>().unwrap().translation += step.with_y(step.y.max(0.0));
}

pub fn set_running(world: &mut World, is_running: bool) {
    let mut clock = world.resource_mut::<Time<avian3d::prelude::Physics>>();
    match is_running {
        true => clock.unpause(),
        false => clock.pause(),
    }
}
