//! Tells a game, once for each, what it has asked for that Rapier cannot do.

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_rapier3d::{prelude::RapierRigidBodyHandle, rapier::prelude::Collider};
use bevy_sluice_core::WarnOnce;

#[derive(SystemParam)]
pub(super) struct Limits<'w, 's> {
    commands: Commands<'w, 's>,
    bodies: Query<'w, 's, &'static RapierRigidBodyHandle>,
    told: Local<'s, [bool; 2]>,
}

impl Limits<'_, '_> {
    /// `body` is the entity that the hierarchy makes the collider's body.
    pub fn check(&mut self, entity: Entity, collider: &Collider, body: Entity) {
        let limits = [
            (
                collider
                    .shape()
                    .as_cuboid()
                    .is_some_and(|cuboid| cuboid.half_extents.min_element() < 0.0),
                "Rapier cannot mirror a cuboid: give it a positive scale, or use a convex hull",
            ),
            (
                collider.parent().is_some_and(|attached| {
                    self.bodies
                        .get(body)
                        .is_ok_and(|wanted| wanted.0 != attached)
                }),
                "Rapier leaves it attached to its old body: spawn it anew under the new one",
            ),
        ];
        for ((is_met, warning), is_told) in limits.into_iter().zip(&mut *self.told) {
            if is_met && !std::mem::replace(is_told, true) {
                self.commands.warn_once(entity, warning);
            }
        }
    }
}
