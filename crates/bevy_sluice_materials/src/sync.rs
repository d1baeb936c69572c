//! Carries each collider's effective material into Rapier.

use bevy::{ecs::query::QueryData, prelude::*};
use bevy_rapier3d::{
    prelude::{
        ActiveHooks, Friction, RapierColliderHandle, RapierContextColliders,
        RapierContextEntityLink, Restitution,
    },
    rapier::prelude::ActiveHooks as RapierHooks,
};
use bevy_sluice_core::WarnOnce;

use crate::{
    CombineMode, CombinePriority, PhysicsMaterial,
    hooks::{from_rapier, store_material, stored_material},
};

/// More grip than this changes nothing, and its square must stay finite in the solver.
const MAX_SOLVER_FRICTION: f32 = 1e9;

/// Edits that change detection cannot show by the time materials are applied.
#[derive(Resource, Default)]
pub(crate) struct Edited {
    /// Lost a component, which resets nothing inside Rapier.
    stripped: Vec<Entity>,
    /// Rapier has copied new coefficients in, but its contacts still hold the old ones.
    stale: Vec<Entity>,
}

#[derive(QueryData)]
pub(crate) struct Surface {
    entity: Entity,
    handle: &'static RapierColliderHandle,
    context: &'static RapierContextEntityLink,
    material: Option<&'static PhysicsMaterial>,
    friction: Option<&'static Friction>,
    restitution: Option<&'static Restitution>,
    hooks: Option<&'static ActiveHooks>,
}

impl SurfaceItem<'_, '_> {
    fn effective_material(&self) -> PhysicsMaterial {
        let mut material = self.material.copied().unwrap_or_else(|| {
            let friction = self.friction.copied().unwrap_or_default();
            let restitution = self.restitution.copied().unwrap_or_default();
            PhysicsMaterial {
                friction: friction.coefficient,
                restitution: restitution.coefficient,
                friction_combine: from_rapier(friction.combine_rule.into()),
                restitution_combine: from_rapier(restitution.combine_rule.into()),
            }
        });
        material.friction = material.friction.min(MAX_SOLVER_FRICTION);
        material
    }
}

/// The modes that some collider has used. Until a rival mode appears, no collider needs the hook.
#[derive(Default, Clone, Copy, PartialEq)]
pub(crate) struct ModesSeen {
    friction: [bool; 4],
    restitution: [bool; 4],
}

impl ModesSeen {
    fn add(&mut self, material: PhysicsMaterial) {
        self.friction[material.friction_combine as usize] = true;
        self.restitution[material.restitution_combine as usize] = true;
    }

    /// One flag per pair is enough, so only the side that wins against Rapier's order carries it.
    fn needs_hook(&self, material: PhysicsMaterial, priority: &CombinePriority) -> bool {
        let is_contested = |mode, seen: [bool; 4]| {
            let overrules = |other| seen[other as usize] && priority.overrules_rapier(mode, other);
            CombineMode::ALL.into_iter().any(overrules)
        };
        is_contested(material.friction_combine, self.friction)
            || is_contested(material.restitution_combine, self.restitution)
    }
}

pub(crate) fn clamp_materials(
    mut commands: Commands,
    mut materials: Query<(Entity, &mut PhysicsMaterial), Changed<PhysicsMaterial>>,
) {
    for (entity, mut material) in &mut materials {
        let clamped = material.clamped();
        if material.set_if_neq(clamped) {
            commands.warn_once(
                entity,
                "its PhysicsMaterial was clamped: friction is 0 or more, and restitution from 0 to 1",
            );
        }
    }
}

pub(crate) fn note_removal(
    removal: On<Remove, (PhysicsMaterial, Friction, Restitution, ActiveHooks)>,
    mut edited: ResMut<Edited>,
) {
    edited.stripped.push(removal.entity);
}

/// Runs before Rapier copies its own components in, while the old values can still be compared.
pub(crate) fn note_rapier_edits(
    surfaces: Query<
        Surface,
        (
            Without<PhysicsMaterial>,
            Or<(Changed<Friction>, Changed<Restitution>)>,
        ),
    >,
    contexts: Query<&RapierContextColliders>,
    mut edited: ResMut<Edited>,
) {
    for surface in &surfaces {
        if let Ok(context) = contexts.get(surface.context.0)
            && let Some(collider) = context.colliders.get(surface.handle.0)
            && stored_material(collider) != surface.effective_material()
        {
            edited.stale.push(surface.entity);
        }
    }
}

pub(crate) fn apply_materials(
    surfaces: Query<Surface>,
    changed: Query<
        Entity,
        Or<(
            Changed<RapierColliderHandle>,
            Changed<PhysicsMaterial>,
            Changed<Friction>,
            Changed<Restitution>,
            Changed<ActiveHooks>,
        )>,
    >,
    mut contexts: Query<&mut RapierContextColliders>,
    priority: Res<CombinePriority>,
    mut edited: ResMut<Edited>,
    mut seen: Local<ModesSeen>,
) {
    let Edited { stripped, stale } = &mut *edited;
    stripped.extend(&changed);
    let seen_before = *seen;
    for surface in surfaces.iter_many(&*stripped) {
        seen.add(surface.effective_material());
    }

    let mut apply = |surface: SurfaceItem, is_stale: bool| {
        let Ok(mut context) = contexts.get_mut(surface.context.0) else {
            return;
        };
        let Some(collider) = context.colliders.get_mut(surface.handle.0) else {
            return;
        };
        let material = surface.effective_material();
        let mut hooks = surface
            .hooks
            .copied()
            .map_or(RapierHooks::empty(), Into::into);
        if seen.needs_hook(material, &priority) {
            hooks |= RapierHooks::MODIFY_SOLVER_CONTACTS;
        }
        collider.set_active_hooks(hooks);
        if is_stale || stored_material(collider) != material {
            store_material(collider, material);
            // Setting the shape is what makes Rapier rebuild the contacts and wake what touches it.
            collider.set_shape(collider.shared_shape().clone());
        }
    };

    if priority.is_changed() || *seen != seen_before {
        for surface in &surfaces {
            // Any pair that the ranking decides has a side that is not `Average`.
            let material = surface.effective_material();
            let modes = [material.friction_combine, material.restitution_combine];
            apply(
                surface,
                priority.is_changed() && modes != [CombineMode::Average; 2],
            );
        }
    }
    for surface in surfaces.iter_many(stripped.drain(..)) {
        apply(surface, false);
    }
    for surface in surfaces.iter_many(stale.drain(..)) {
        apply(surface, true);
    }
}
