//! Keeps conveyors running the right way, and what they carry awake.

use bevy::prelude::*;
use bevy_rapier3d::{
    prelude::{RapierColliderHandle, RapierContextColliders, RapierContextEntityLink},
    rapier::prelude::RigidBodyHandle,
};
use bevy_sluice_core::{
    physics::{PlacedCollider, rapier::ContactGraph},
    to_world_axes,
};

use super::{
    contexts::{Contexts, running, wake},
    sync::DirtyColliders,
};
use crate::{model::Table, properties::CREEPING};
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
    (mut table, dirty): (ResMut<Table>, Res<DirtyColliders>),
) {
    for (entity, pose, handle, link) in belts.iter_many(&dirty.belts) {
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
    dirty: Res<DirtyColliders>,
    mut carried: Local<Vec<RigidBodyHandle>>,
) {
    if dirty.belts.is_empty() {
        return;
    }
    for (simulation, colliders, bodies) in running(&mut contexts) {
        let is_belt = |handle| {
            colliders
                .get(handle)
                .and_then(PlacedCollider::entity)
                .is_some_and(|entity| dirty.belts.contains(&entity))
        };
        carried.extend(simulation.islands.active_bodies().filter(|&body| {
            let creeping = bodies
                .get(body)
                .filter(|body| CREEPING.contains(&body.linvel().length()));
            let mut pairs = creeping
                .into_iter()
                .flat_map(|body| body.colliders())
                .flat_map(|&collider| ContactGraph::of(simulation).pairs_with(collider));
            pairs.any(|pair| pair.is_touching() && pair.colliders().into_iter().any(is_belt))
        }));
        carried.drain(..).for_each(|body| wake(bodies, body));
    }
}
