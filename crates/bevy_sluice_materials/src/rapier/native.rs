//! A material as Rapier's colliders store it, and when Rapier's own rules are not enough.

use bevy_rapier3d::{
    prelude::{Friction, Restitution},
    rapier::prelude::{CoefficientCombineRule as RapierRule, Collider as RapierCollider},
};

use crate::{CombineMode, CombinePriority, PhysicsMaterial};

/// The modes that some collider has used. Until a rival mode appears, no collider needs the hook for its own.
#[derive(Default, Clone, Copy, PartialEq)]
pub(super) struct ModesSeen {
    friction: [bool; 4],
    restitution: [bool; 4],
}

impl ModesSeen {
    pub fn add(&mut self, material: PhysicsMaterial) {
        self.friction[material.friction_combine as usize] = true;
        self.restitution[material.restitution_combine as usize] = true;
    }

    /// One flag per pair is enough, so only the side that wins against Rapier's order carries it.
    pub fn needs_hook(&self, material: PhysicsMaterial, priority: &CombinePriority) -> bool {
        let is_contested = |mode, seen: [bool; 4]| {
            let overrules = |other| seen[other as usize] && overrules_rapier(priority, mode, other);
            CombineMode::ALL.into_iter().any(overrules)
        };
        is_contested(material.friction_combine, self.friction)
            || is_contested(material.restitution_combine, self.restitution)
    }
}

/// Whether `mode` beats `other` in this ranking, but would lose under Rapier's own.
fn overrules_rapier(priority: &CombinePriority, mode: CombineMode, other: CombineMode) -> bool {
    priority.winner(mode, other) == mode && CombinePriority::PHYSX.winner(mode, other) != mode
}

pub(super) fn store_material(collider: &mut RapierCollider, material: PhysicsMaterial) {
    collider.set_friction(material.friction);
    collider.set_restitution(material.restitution);
    collider.set_friction_combine_rule(to_rapier(material.friction_combine));
    collider.set_restitution_combine_rule(to_rapier(material.restitution_combine));
}

/// What Rapier's own components say.
pub(super) fn native_material(friction: Friction, restitution: Restitution) -> PhysicsMaterial {
    PhysicsMaterial {
        friction: friction.coefficient,
        restitution: restitution.coefficient,
        friction_combine: from_rapier(friction.combine_rule.into()),
        restitution_combine: from_rapier(restitution.combine_rule.into()),
    }
}

fn from_rapier(rule: RapierRule) -> CombineMode {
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
