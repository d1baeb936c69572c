//! Sends an impact for each blow that the solver has acted on.

use std::sync::{Mutex, PoisonError};

use bevy::prelude::*;
use bevy_rapier3d::{
    prelude::{
        RapierContextColliders, RapierContextEntityLink, RapierContextSimulation,
        RapierRigidBodySet,
    },
    rapier::prelude::ColliderHandle,
};

use bevy_sluice_core::{
    TickWriter,
    physics::rapier::{ContactGraph, Pair},
};

use crate::Impact;

/// What the hook has seen coming in this step. A contact that is only near is among them too.
#[derive(Resource, Default)]
pub(crate) struct PendingImpacts(Mutex<Vec<([ColliderHandle; 2], Impact)>>);

impl PendingImpacts {
    /// The handles are in the order of the impact's colliders.
    pub fn note(&self, colliders: [ColliderHandle; 2], impact: Impact) {
        self.0
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .push((colliders, impact));
    }
}

pub(super) fn send(
    mut pending: ResMut<PendingImpacts>,
    links: Query<&RapierContextEntityLink>,
    contexts: Query<(
        &RapierContextSimulation,
        &RapierContextColliders,
        &RapierRigidBodySet,
    )>,
    mut impacts: TickWriter<Impact>,
) {
    let pending = pending.0.get_mut().unwrap_or_else(PoisonError::into_inner);
    pending.retain(|(handles, impact)| {
        let Some((simulation, colliders, bodies)) = links
            .get(impact.colliders[0])
            .ok()
            .and_then(|link| contexts.get(link.0).ok())
        else {
            return false;
        };
        let mut manifolds = ContactGraph::of(simulation)
            .between(*handles)
            .into_iter()
            .flat_map(Pair::manifolds);
        let is_pressed =
            manifolds.any(|manifold| impact.has_normal(manifold.normal()) && manifold.is_pressed());
        // With several steps to a tick, the two may have bounced and parted already.
        let [one, other] = handles.map(|handle| {
            colliders
                .colliders
                .get(handle)
                .and_then(|collider| bodies.bodies.get(collider.parent()?))
                .map_or(Vec3::ZERO, |body| body.velocity_at_point(impact.point))
        });
        is_pressed || (one - other).dot(impact.normal) > 0.0
    });
    Impact::keep_fastest(pending, |(_, impact)| impact);
    impacts.write_batch(pending.drain(..).map(|(_, impact)| impact));
}
