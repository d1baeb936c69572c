//! Wakes the bodies on a modifier that has changed.

use bevy::prelude::*;
use bevy_rapier3d::{
    parry::query::DefaultQueryDispatcher,
    prelude::{RapierColliderHandle, RapierContextEntityLink, RapierContextSimulation},
    rapier::prelude::{
        Aabb, ColliderHandle, ColliderSet, RigidBody, RigidBodyHandle, RigidBodySet,
    },
};
use bevy_sluice_core::physics::rapier::{ContactGraph, Pair};

use super::contexts::{Contexts, wake};
use crate::{
    model::{Patch, Table},
    systems::ChangedPatches,
};

#[derive(Default)]
pub(super) struct Scratch {
    below: Vec<Entity>,
    against: Vec<ColliderHandle>,
    sleepers: Vec<RigidBodyHandle>,
}

pub(super) fn wake_under_patches(
    (handles, children): (
        Query<(&RapierColliderHandle, &RapierContextEntityLink)>,
        Query<&Children>,
    ),
    mut contexts: Contexts,
    (table, mut changed): (Res<Table>, ResMut<ChangedPatches>),
    mut scratch: Local<Scratch>,
) {
    let Scratch {
        below,
        against,
        sleepers,
    } = &mut *scratch;
    for patch in changed.0.drain(..) {
        against.clear();
        below.extend(patch.modifier.against);
        while let Some(entity) = below.pop() {
            below.extend(children.get(entity).into_iter().flatten());
            against.extend(handles.get(entity).map(|(handle, _)| handle.0));
        }
        below.push(patch.modifier.target);
        while let Some(entity) = below.pop() {
            below.extend(children.get(entity).into_iter().flatten());
            if let Ok((handle, context)) = handles.get(entity)
                && let Ok((simulation, colliders, mut bodies, _)) = contexts.get_mut(context.0)
            {
                sleepers_on(
                    &patch,
                    (handle.0, against),
                    (simulation, &colliders.colliders, &bodies.bodies),
                    &table,
                    sleepers,
                );
                sleepers
                    .drain(..)
                    .for_each(|body| wake(&mut bodies.bodies, body));
            }
        }
    }
}

/// A patch looks only at what is near it, so that many on one floor do not each walk all of its contacts.
fn sleepers_on(
    patch: &Patch,
    (target, against): (ColliderHandle, &[ColliderHandle]),
    (simulation, colliders, bodies): (&RapierContextSimulation, &ColliderSet, &RigidBodySet),
    table: &Table,
    sleepers: &mut Vec<RigidBodyHandle>,
) {
    let contacts = ContactGraph::of(simulation);
    let look_at = |pair: Pair| {
        let other = colliders
            .get(pair.other_than(target))
            .and_then(|other| table.side(other));
        for manifold in pair.manifolds() {
            if manifold
                .points(bodies)
                .any(|point| patch.is_felt(other, point))
            {
                sleepers.extend(
                    manifold
                        .bodies()
                        .into_iter()
                        .flatten()
                        .filter(|&body| bodies.get(body).is_some_and(RigidBody::is_sleeping)),
                );
            }
        }
    };
    let contact_with = |other| contacts.between([other, target]);
    if patch.modifier.against.is_some() {
        against
            .iter()
            .copied()
            .filter_map(contact_with)
            .for_each(look_at);
    } else if patch.modifier.radius.is_finite() {
        let pipeline = simulation.broad_phase.as_query_pipeline(
            &DefaultQueryDispatcher,
            bodies,
            colliders,
            default(),
        );
        let near = pipeline.intersect_aabb_conservative(Aabb::from_half_extents(
            patch.centre,
            Vec3::splat(patch.modifier.radius),
        ));
        near.filter_map(|(other, _)| contact_with(other))
            .for_each(look_at);
    } else {
        contacts.pairs_with(target).for_each(look_at);
    }
}
