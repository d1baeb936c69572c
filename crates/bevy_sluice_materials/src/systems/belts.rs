//! Keeps conveyors running the right way, and what they carry awake.

use bevy::prelude::*;
use bevy_rapier3d::{
    prelude::{RapierColliderHandle, RapierContextColliders, RapierContextEntityLink},
    rapier::prelude::RigidBodyHandle,
};
use bevy_sluice_core::to_world_axes;

use super::{
    contexts::{Contexts, running, wake},
    sync::Roster,
};
use crate::model::Table;

/// In m/s. A slower body is held back by something, and may sleep. A faster one does not sleep in any case.
const CREEPING: std::ops::Range<f32> = 0.001..0.5;

/// The cosine within which Rapier's rotation of a collider agrees with its entity's axes.
const SAME_AXIS: f32 = 0.999;

/// Rapier splits a transform into a rotation and a scale, and a negative scale then turns the rotation too.
pub(super) fn follow_mirrors(
    belts: Query<(
        Entity,
        &GlobalTransform,
        &RapierColliderHandle,
        &RapierContextEntityLink,
    )>,
    contexts: Query<&RapierContextColliders>,
    (mut table, roster): (ResMut<Table>, Res<Roster>),
) {
    for (entity, pose, handle, link) in belts.iter_many(&roster.belts) {
        let collider = contexts
            .get(link.0)
            .ok()
            .and_then(|context| context.colliders.get(handle.0));
        if let Some((collider, entry)) = collider.zip(table.entries.get_mut(&entity)) {
            let axes = Vec3::AXES.map(|axis| to_world_axes(pose, axis));
            let is_turned = (Vec3::AXES.into_iter().zip(axes))
                .any(|(own, axis)| axis.dot(collider.position().rotation * own) < SAME_AXIS);
            entry.mirrored_axes = is_turned.then(|| Mat3::from_cols(axes[0], axes[1], axes[2]));
        }
    }
}

/// Rapier lets a slow body fall asleep, even while a conveyor carries it.
pub(super) fn keep_awake(
    mut contexts: Contexts,
    roster: Res<Roster>,
    mut carried: Local<Vec<RigidBodyHandle>>,
) {
    if roster.belts.is_empty() {
        return;
    }
    for (simulation, colliders, bodies) in running(&mut contexts) {
        let is_belt = |handle| {
            colliders
                .get(handle)
                .and_then(|collider| Entity::try_from_bits(collider.user_data as u64))
                .is_some_and(|entity| roster.belts.contains(&entity))
        };
        carried.extend(simulation.islands.active_bodies().filter(|&body| {
            let creeping = bodies
                .get(body)
                .filter(|body| CREEPING.contains(&body.linvel().length()));
            let mut pairs = creeping
                .into_iter()
                .flat_map(|body| body.colliders())
                .flat_map(|&collider| simulation.narrow_phase.contact_pairs_with(collider));
            pairs.any(|pair| {
                pair.has_any_active_contact()
                    && (is_belt(pair.collider1) || is_belt(pair.collider2))
            })
        }));
        carried.drain(..).for_each(|body| wake(bodies, body));
    }
}
