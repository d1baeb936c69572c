//! Changes to contacts that leave the materials as they are.

use bevy::prelude::*;

/// Scales the friction and bounce of a collider's contacts, everywhere or round this entity's place.
///
/// It goes on an entity of its own, so any number can lie on one collider, and they multiply. Make that entity a
/// child of the target for a patch that moves with it. Adding, changing or removing one wakes the bodies on it.
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice_materials::*};
/// fn spill_oil(mut commands: Commands, floor: Entity) {
///     let oil = ContactModifier::on(floor).with_radius(0.6).with_friction_scale(0.1);
///     commands.spawn((oil, Transform::from_xyz(2.0, 0.0, 1.0)));
/// }
/// ```
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Clone)]
#[require(Transform)]
#[non_exhaustive]
#[type_path = "bevy_sluice_materials"]
pub struct ContactModifier {
    /// A collider, or a body for all its colliders.
    #[entities]
    pub target: Entity,
    /// If given, only contacts with this collider or body change.
    #[entities]
    pub against: Option<Entity>,
    /// How far it reaches from this entity's place in the world, in metres. Infinite by default.
    pub radius: f32,
    /// What the sliding and the static friction are multiplied by: 0 or more.
    pub friction_scale: f32,
    /// What the restitution is multiplied by: 0 or more. The product is held to 1.
    pub restitution_scale: f32,
}

impl ContactModifier {
    /// One that covers all of `target`, and changes nothing yet.
    pub fn on(target: Entity) -> Self {
        Self {
            target,
            against: None,
            radius: f32::INFINITY,
            friction_scale: 1.0,
            restitution_scale: 1.0,
        }
    }

    /// Limits it to contacts with one other collider or body.
    pub fn with_against(self, other: Entity) -> Self {
        Self {
            against: Some(other),
            ..self
        }
    }

    /// Limits it to a patch.
    pub fn with_radius(self, radius: f32) -> Self {
        Self { radius, ..self }
    }

    /// Sets what friction is multiplied by.
    pub fn with_friction_scale(self, friction_scale: f32) -> Self {
        Self {
            friction_scale,
            ..self
        }
    }

    /// Sets what restitution is multiplied by.
    pub fn with_restitution_scale(self, restitution_scale: f32) -> Self {
        Self {
            restitution_scale,
            ..self
        }
    }
}
