//! Carries each collider that has changed into the table and into Rapier.

use bevy::{ecs::entity::EntityHashSet, prelude::*};
use bevy_rapier3d::{
    prelude::{
        ActiveHooks, Friction, RapierColliderHandle, RapierContextColliders,
        RapierContextEntityLink, Restitution,
    },
    rapier::prelude::ActiveHooks as RapierHooks,
};

use bevy_sluice_core::Timeline;
use bevy_sluice_core::physics::rapier::Rapier;

use super::{
    limits::Limits,
    native::{ModesSeen, native_material, store_material},
};
use crate::{
    model::Table,
    systems::{Authored, Outdated},
    *,
};

/// The colliders that need attention.
#[derive(Resource, Clone, Default)]
pub(super) struct DirtyColliders {
    /// These keep their hook for one more tick, in which it undoes what a modifier has left in their contacts.
    lingering: EntityHashSet,
    pub belts: EntityHashSet,
    pub rolling: EntityHashSet,
}

/// Rapier's own components, which rank below ours.
pub(super) type Natives = (Friction, Restitution, ActiveHooks);

pub(super) fn forget_collider(
    removal: On<Remove, RapierColliderHandle>,
    mut table: ResMut<Table>,
    mut dirty: ResMut<DirtyColliders>,
) {
    table.entries.remove(&removal.entity);
    dirty.belts.remove(&removal.entity);
    dirty.rolling.remove(&removal.entity);
}

pub(super) fn note_changes(
    changed: Query<
        Entity,
        Or<(
            Changed<Friction>,
            Changed<Restitution>,
            Changed<ActiveHooks>,
            Changed<RapierColliderHandle>,
        )>,
    >,
    mut outdated: ResMut<Outdated>,
) {
    outdated.roots.extend(&changed);
}

/// What the table was last brought up to.
#[derive(Resource, Clone, Default)]
pub(super) struct Applied {
    modes: ModesSeen,
    colliders: Vec<Entity>,
}

pub(super) fn apply(
    (mut authored, mut limits): (Authored<Rapier>, Limits),
    natives: Query<(
        Option<&Friction>,
        Option<&Restitution>,
        Option<&ActiveHooks>,
    )>,
    handles: Query<(Entity, &RapierColliderHandle, &RapierContextEntityLink)>,
    children: Query<&Children>,
    mut contexts: Query<&mut RapierContextColliders>,
    priority: Res<CombinePriority>,
    (mut table, mut dirty, mut outdated): (ResMut<Table>, ResMut<DirtyColliders>, ResMut<Outdated>),
    (mut applied, timeline): (ResMut<Applied>, Res<Timeline>),
) {
    let Applied { modes, colliders } = &mut *applied;
    let is_reranked = std::mem::replace(&mut table.priority, *priority) != *priority;
    // Which colliders are hooked must not depend on the modes that this app has seen before.
    if timeline.is_resuming() {
        *modes = default();
    }
    if outdated.follow(&authored.libraries) || is_reranked || timeline.is_resuming() {
        colliders.extend(handles.iter().map(|(entity, ..)| entity));
    }
    let lingered = std::mem::take(&mut dirty.lingering);
    colliders.extend(&lingered);
    outdated.drain(&children, |entity| {
        colliders.extend(handles.contains(entity).then_some(entity))
    });

    while !colliders.is_empty() {
        let modes_before = *modes;
        colliders.sort_unstable();
        colliders.dedup();
        for (entity, handle, context) in handles.iter_many(colliders.drain(..)) {
            let Ok(mut context) = contexts.get_mut(context.0) else {
                continue;
            };
            let (friction, restitution, own_hooks) = natives.get(entity).unwrap_or_default();
            let native = native_material(
                friction.copied().unwrap_or_default(),
                restitution.copied().unwrap_or_default(),
            );
            let own_hooks = own_hooks.copied().unwrap_or_default();
            let has_own_hook = own_hooks.contains(ActiveHooks::MODIFY_SOLVER_CONTACTS);
            let Some(entry) = context
                .colliders
                .get(handle.0)
                .and_then(|collider| authored.read(entity, collider, native, has_own_hook))
            else {
                continue;
            };
            let surfaces = entry.surfaces();
            surfaces
                .iter()
                .for_each(|surface| modes.add(surface.material));
            let needs_hook = table.needs_hook(entity, &entry)
                || modes.needs_hook(entry.whole.material, &priority);
            if entry.is_belt() {
                dirty.belts.insert(entity);
            } else {
                dirty.belts.remove(&entity);
            }
            if entry.may_resist_rolling() {
                dirty.rolling.insert(entity);
            } else {
                dirty.rolling.remove(&entity);
            }

            let Some(collider) = context.colliders.get_mut(handle.0) else {
                continue;
            };
            limits.check(entity, collider, entry.body);
            let lingers = !needs_hook
                && collider
                    .active_hooks()
                    .contains(RapierHooks::MODIFY_SOLVER_CONTACTS)
                && !entry.has_own_hook
                && !lingered.contains(&entity);
            dirty.lingering.extend(lingers.then_some(entity));
            let hooks = RapierHooks::from(own_hooks)
                | if needs_hook || lingers {
                    RapierHooks::MODIFY_SOLVER_CONTACTS
                } else {
                    RapierHooks::empty()
                };
            // Any pair that the ranking decides has a side that is not `Average`.
            let is_ranked = || {
                surfaces.iter().any(|surface| {
                    [
                        surface.material.friction_combine,
                        surface.material.restitution_combine,
                    ] != [CombineMode::Average; 2]
                })
            };
            let is_stale = table.entries.get(&entity).is_some_and(|old| {
                old.whole != entry.whole
                    || old.map != entry.map
                    || (old.has_own_hook && !entry.has_own_hook)
                    || !(hooks | RapierHooks::MODIFY_SOLVER_CONTACTS)
                        .contains(collider.active_hooks())
                    || (is_reranked && is_ranked())
            });
            collider.set_active_hooks(hooks);
            store_material(collider, entry.whole.material);
            if is_stale {
                // Setting the shape is what makes Rapier rebuild the contacts and wake what touches it.
                collider.set_shape(collider.shared_shape().clone());
            }
            table.entries.insert(entity, entry);
        }
        // A new mode may be the rival of one that other colliders have.
        if *modes != modes_before {
            colliders.extend(
                table
                    .entries
                    .iter()
                    .filter(|(_, entry)| modes.needs_hook(entry.whole.material, &priority))
                    .map(|(&entity, _)| entity),
            );
        }
    }
}
