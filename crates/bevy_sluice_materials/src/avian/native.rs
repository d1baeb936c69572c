//! What Avian's own components say of a collider.

use avian3d::prelude::*;
use bevy::{ecs::system::SystemParam, prelude::*};

use crate::{CombineMode, PhysicsMaterial};

#[derive(SystemParam)]
pub(super) struct Natives<'w, 's> {
    components: Query<
        'w,
        's,
        (
            Option<&'static Friction>,
            Option<&'static Restitution>,
            Option<&'static ColliderOf>,
        ),
    >,
    defaults: (Res<'w, DefaultFriction>, Res<'w, DefaultRestitution>),
}

impl Natives<'_, '_> {
    /// Avian 0.7 takes a body's friction for its colliders, but not its restitution.
    pub fn of(&self, collider: Entity) -> (Friction, Restitution) {
        let (friction, restitution, owner) = self.components.get(collider).unwrap_or_default();
        let friction = friction.or_else(|| self.components.get(owner?.body).ok()?.0);
        (
            *friction.unwrap_or(&self.defaults.0.0),
            *restitution.unwrap_or(&self.defaults.1.0),
        )
    }

    /// The friction and the restitution that Avian has given a pair.
    pub fn between(&self, colliders: [Entity; 2]) -> [f32; 2] {
        let [one, other] = colliders.map(|collider| self.of(collider));
        [
            one.0.combine(other.0).dynamic_coefficient,
            one.1.combine(other.1).coefficient,
        ]
    }

    pub fn have_defaults_changed(&self) -> bool {
        self.defaults.0.is_changed() || self.defaults.1.is_changed()
    }
}

pub(super) fn native_material((friction, restitution): (Friction, Restitution)) -> PhysicsMaterial {
    let mode = |rule| match rule {
        CoefficientCombine::Min => CombineMode::Min,
        CoefficientCombine::Max => CombineMode::Max,
        CoefficientCombine::Multiply => CombineMode::Multiply,
        CoefficientCombine::Average | CoefficientCombine::GeometricMean => CombineMode::Average,
    };
    PhysicsMaterial {
        friction: friction.dynamic_coefficient,
        restitution: restitution.coefficient,
        friction_combine: mode(friction.combine_rule),
        restitution_combine: mode(restitution.combine_rule),
    }
}
