//! Rapier lets a slow body fall asleep, even while a conveyor carries it. This keeps such bodies awake.

use bevy::prelude::*;
use bevy_rapier3d::{
    prelude::{
        RapierColliderHandle, RapierContextColliders, RapierContextEntityLink,
        RapierContextSimulation, RapierRigidBodySet,
    },
    rapier::prelude::{RigidBodyHandle, RigidBodySet},
};

use super::sync::Roster;
use crate::model::Table;

/// The share of a belt's speed below which a body counts as held back, and may sleep.
const CARRIED: f32 = 0.25;

pub(super) fn wake(bodies: &mut RigidBodySet, handle: RigidBodyHandle) {
    if bodies.get(handle).is_some_and(|body| body.is_dynamic()) {
        bodies[handle].wake_up(true);
    }
}

pub(super) fn keep_awake(
    handles: Query<(&RapierColliderHandle, &RapierContextEntityLink)>,
    mut contexts: Query<(
        &RapierContextSimulation,
        &RapierContextColliders,
        &mut RapierRigidBodySet,
    )>,
    (table, roster): (Res<Table>, Res<Roster>),
) {
    for (handle, context) in handles.iter_many(&roster.belts) {
        let Ok((simulation, colliders, mut bodies)) = contexts.get_mut(context.0) else {
            continue;
        };
        let Some(side) = colliders
            .colliders
            .get(handle.0)
            .and_then(|collider| table.side(collider))
        else {
            continue;
        };
        let speed = side
            .entry
            .surfaces()
            .iter()
            .fold(0.0, |most, surface| surface.velocity.length().max(most));
        for pair in simulation
            .narrow_phase
            .contact_pairs_with(handle.0)
            .filter(|pair| pair.has_any_active_contact())
        {
            for body in [pair.collider1, pair.collider2]
                .into_iter()
                .filter_map(|collider| colliders.colliders.get(collider)?.parent())
            {
                if bodies.bodies.get(body).is_some_and(|body| {
                    !body.is_sleeping() && body.linvel().length() > CARRIED * speed
                }) {
                    wake(&mut bodies.bodies, body);
                }
            }
        }
    }
}
