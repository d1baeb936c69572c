//! The words for Rapier.

#[path = "common.rs"]
mod common;

use bevy::prelude::*;
use bevy_rapier3d::{parry, prelude::*};

pub use bevy_rapier3d::prelude::{Collider, Friction, LockedAxes, RigidBody, Sensor};
pub use bevy_sluice_core::{physics::rapier::Rapier as Physics, testing::*};
pub use common::{app, *};

/// What a collider needs to be solid ground.
pub const GROUND: () = ();
pub const SLOWNESS: u32 = 1;
pub const FIXED: RigidBody = RigidBody::Fixed;
pub const KINEMATIC: RigidBody = RigidBody::KinematicPositionBased;

pub fn moving(linear: Vec3, angular: Vec3) -> impl Bundle {
    Velocity { linear, angular }
}

pub fn density(density: f32) -> impl Bundle {
    ColliderMassProperties::Density(density)
}

/// A collider's mass.
pub fn mass(mass: f32) -> impl Bundle {
    ColliderMassProperties::Mass(mass)
}

/// A body's mass, besides its colliders'.
pub fn ballast(mass: f32) -> impl Bundle {
    AdditionalMassProperties::Mass(mass)
}

pub fn force(force: Vec3) -> impl Bundle {
    ExternalForce { force, ..default() }
}

pub fn kick(world: &mut World, body: Entity, impulse: Vec3) {
    world.entity_mut(body).insert(ExternalImpulse {
        impulse,
        ..default()
    });
}

pub fn touching_nothing() -> impl Bundle {
    CollisionGroups::new(default(), Group::NONE)
}

pub fn least_friction(coefficient: f32) -> Friction {
    Friction {
        coefficient,
        combine_rule: CoefficientCombineRule::Min,
    }
}

pub fn multiplied_friction(coefficient: f32) -> Friction {
    Friction {
        coefficient,
        combine_rule: CoefficientCombineRule::Multiply,
    }
}

pub fn character() -> impl Bundle {
    KinematicCharacterController::default()
}

/// Has a character take this step on the next tick.
pub fn walk(mut character: EntityWorldMut, step: Vec3) {
    character
        .get_mut::<KinematicCharacterController>()
        .unwrap()
        .translation = Some(step);
}

pub fn set_running(world: &mut World, is_running: bool) {
    world
        .query::<&mut RapierConfiguration>()
        .single_mut(world)
        .unwrap()
        .physics_pipeline_active = is_running;
}
