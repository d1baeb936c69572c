//! Gathers the modifiers, and wakes the bodies on one that has changed.

use bevy::{ecs::entity::EntityHashMap, prelude::*};
use bevy_rapier3d::{
    parry::query::DefaultQueryDispatcher,
    prelude::{RapierColliderHandle, RapierContextEntityLink, RapierContextSimulation},
    rapier::prelude::{
        Aabb, ColliderHandle, ColliderSet, ContactPair, RigidBody, RigidBodyHandle, RigidBodySet,
    },
};
use bevy_sluice_core::WarnOnce;

use super::{
    contexts::{Contexts, wake},
    sync::Roster,
};
use crate::{
    ContactModifier,
    model::{MAX_VALUE, Patch, Table},
};

#[derive(Default)]
pub(super) struct Gathered {
    /// By the modifier's entity.
    patches: EntityHashMap<Patch>,
    /// Those that have come or gone on this tick.
    touched: Vec<Patch>,
    below: Vec<Entity>,
    sleepers: Vec<RigidBodyHandle>,
}

pub(super) fn gather(
    mut commands: Commands,
    modifiers: Query<(Entity, &ContactModifier, &GlobalTransform)>,
    (handles, children): (
        Query<(&RapierColliderHandle, &RapierContextEntityLink)>,
        Query<&Children>,
    ),
    mut contexts: Contexts,
    (mut table, mut roster): (ResMut<Table>, ResMut<Roster>),
    mut gathered: Local<Gathered>,
) {
    let Gathered {
        patches,
        touched,
        below,
        sleepers,
    } = &mut *gathered;
    let mut swap = |old: Option<Patch>, new: Option<Patch>| {
        touched.extend(old.into_iter().chain(new));
        // The new one goes in first, so that an edit does not take the hook off its target and put it back.
        if let Some(new) = new {
            let list = table.patches.entry(new.modifier.target).or_insert_with(|| {
                roster.outdated.push(new.modifier.target);
                Vec::new()
            });
            let scales = |patch: &Patch| {
                (
                    patch.modifier.friction_scale,
                    patch.modifier.restitution_scale,
                )
            };
            list.insert(
                list.partition_point(|patch| scales(patch) < scales(&new)),
                new,
            );
        }
        if let Some(old) = old
            && let Some(list) = table.patches.get_mut(&old.modifier.target)
            && let Some(index) = list.iter().position(|&patch| patch == old)
        {
            list.remove(index);
            if list.is_empty() {
                table.patches.remove(&old.modifier.target);
                roster.outdated.push(old.modifier.target);
            }
        }
    };
    for (entity, &modifier, place) in &modifiers {
        let patch = usable(modifier, place.translation());
        if patch.as_ref() != patches.get(&entity) {
            swap(
                match patch {
                    Some(patch) => patches.insert(entity, patch),
                    None => patches.remove(&entity),
                },
                patch,
            );
        }
        if patch.is_none() {
            commands.warn_once(entity, "its ContactModifier is left out: its radius and scales are 0 or more, and its scales and place are finite");
        }
    }
    patches
        .extract_if(|&entity, _| !modifiers.contains(entity))
        .for_each(|(_, old)| swap(Some(old), None));

    for patch in touched.drain(..) {
        below.push(patch.modifier.target);
        while let Some(entity) = below.pop() {
            below.extend(children.get(entity).into_iter().flatten());
            if let Ok((handle, context)) = handles.get(entity)
                && let Ok((simulation, colliders, mut bodies, _)) = contexts.get_mut(context.0)
            {
                sleepers_on(
                    &patch,
                    handle.0,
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
    target: ColliderHandle,
    (simulation, colliders, bodies): (&RapierContextSimulation, &ColliderSet, &RigidBodySet),
    table: &Table,
    sleepers: &mut Vec<RigidBodyHandle>,
) {
    let look_at = |pair: &ContactPair| {
        let other = colliders
            .get(if pair.collider1 == target {
                pair.collider2
            } else {
                pair.collider1
            })
            .and_then(|other| table.side(other));
        for data in pair
            .solver_manifolds()
            .iter()
            .map(|manifold| &manifold.data)
        {
            if data.solver_contacts.iter().any(|contact| {
                patch.is_felt(other, data.solver_contact_world_points(contact, bodies).0)
            }) {
                sleepers.extend(
                    [data.rigid_body1, data.rigid_body2]
                        .into_iter()
                        .flatten()
                        .filter(|&body| bodies.get(body).is_some_and(RigidBody::is_sleeping)),
                );
            }
        }
    };
    if patch.modifier.radius.is_finite() {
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
        near.filter_map(|(other, _)| simulation.narrow_phase.contact_pair(other, target))
            .for_each(look_at);
    } else {
        simulation
            .narrow_phase
            .contact_pairs_with(target)
            .for_each(look_at);
    }
}

fn usable(modifier: ContactModifier, place: Vec3) -> Option<Patch> {
    let are_scales_usable = [modifier.friction_scale, modifier.restitution_scale]
        .iter()
        .all(|scale| (0.0..=MAX_VALUE).contains(scale));
    // One that covers everything has no place, so it does not change as its entity moves.
    let centre = if modifier.radius == f32::INFINITY {
        Vec3::ZERO
    } else {
        place
    };
    (are_scales_usable && modifier.radius >= 0.0 && centre.is_finite())
        .then_some(Patch { modifier, centre })
}
