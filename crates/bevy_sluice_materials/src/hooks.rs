//! The contact hook, and a material as Rapier's colliders store it.

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_rapier3d::{
    prelude::{BevyPhysicsHooks, ContactModificationContextView, PairFilterContextView},
    rapier::prelude::{
        CoefficientCombineRule as RapierRule, Collider as RapierCollider, SolverFlags,
    },
};

use crate::{CombineMode, CombinePriority, PhysicsMaterial};

/// Rapier hooks that combine two surfaces by [`CombinePriority`].
///
/// An app that adds Rapier itself names this as the hooks type: `RapierPhysicsPlugin::<MaterialHooks>`.
#[derive(SystemParam)]
pub struct MaterialHooks<'w> {
    priority: Res<'w, CombinePriority>,
}

impl BevyPhysicsHooks for MaterialHooks<'_> {
    // The defaults of both filters would reject the pair.
    fn filter_contact_pair(&self, _: PairFilterContextView) -> Option<SolverFlags> {
        Some(SolverFlags::COMPUTE_IMPULSES)
    }

    fn filter_intersection_pair(&self, _: PairFilterContextView) -> bool {
        true
    }

    fn modify_solver_contacts(&self, context: ContactModificationContextView) {
        let contact = context.raw;
        let a = stored_material(&contact.colliders[contact.collider1]);
        let b = stored_material(&contact.colliders[contact.collider2]);
        let friction = self.priority.winner(a.friction_combine, b.friction_combine);
        let restitution = self
            .priority
            .winner(a.restitution_combine, b.restitution_combine);
        *contact.friction = friction.combine(a.friction, b.friction);
        *contact.restitution = restitution.combine(a.restitution, b.restitution);
    }
}

pub(crate) fn stored_material(collider: &RapierCollider) -> PhysicsMaterial {
    PhysicsMaterial {
        friction: collider.friction(),
        restitution: collider.restitution(),
        friction_combine: from_rapier(collider.friction_combine_rule()),
        restitution_combine: from_rapier(collider.restitution_combine_rule()),
    }
}

pub(crate) fn store_material(collider: &mut RapierCollider, material: PhysicsMaterial) {
    collider.set_friction(material.friction);
    collider.set_restitution(material.restitution);
    collider.set_friction_combine_rule(to_rapier(material.friction_combine));
    collider.set_restitution_combine_rule(to_rapier(material.restitution_combine));
}

pub(crate) fn from_rapier(rule: RapierRule) -> CombineMode {
    match rule {
        RapierRule::Min => CombineMode::Min,
        RapierRule::Max => CombineMode::Max,
        RapierRule::Multiply => CombineMode::Multiply,
        // Rapier's further rules cannot be set through its Bevy components.
        _ => CombineMode::Average,
    }
}

fn to_rapier(mode: CombineMode) -> RapierRule {
    match mode {
        CombineMode::Average => RapierRule::Average,
        CombineMode::Min => RapierRule::Min,
        CombineMode::Max => RapierRule::Max,
        CombineMode::Multiply => RapierRule::Multiply,
    }
}
