//! Gathers the modifiers, and wakes the bodies on one that has changed.

use bevy::{ecs::entity::EntityHashMap, prelude::*};
use bevy_rapier3d::prelude::{
    RapierColliderHandle, RapierContextEntityLink, RapierContextSimulation, RapierRigidBodySet,
};
use bevy_sluice_core::WarnOnce;

use super::{belts::wake, sync::Roster};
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
}

pub(super) fn gather(
    mut commands: Commands,
    modifiers: Query<(Entity, &ContactModifier, &GlobalTransform)>,
    (handles, children): (
        Query<(&RapierColliderHandle, &RapierContextEntityLink)>,
        Query<&Children>,
    ),
    mut contexts: Query<(&RapierContextSimulation, &mut RapierRigidBodySet)>,
    (mut table, mut roster): (ResMut<Table>, ResMut<Roster>),
    mut gathered: Local<Gathered>,
) {
    let Gathered {
        patches,
        touched,
        below,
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
                && let Ok((simulation, mut bodies)) = contexts.get_mut(context.0)
            {
                for manifold in simulation
                    .narrow_phase
                    .contact_pairs_with(handle.0)
                    .flat_map(|pair| pair.solver_manifolds())
                {
                    let (data, bodies) = (&manifold.data, &mut bodies.bodies);
                    if data.solver_contacts.iter().any(|contact| {
                        patch.covers(data.solver_contact_world_points(contact, bodies).0)
                    }) {
                        [data.rigid_body1, data.rigid_body2]
                            .into_iter()
                            .flatten()
                            .for_each(|body| wake(bodies, body));
                    }
                }
            }
        }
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
