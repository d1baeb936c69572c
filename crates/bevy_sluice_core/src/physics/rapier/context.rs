//! One of Rapier's worlds as a value, and the handles that tie entities to it.

use bevy::{
    ecs::{entity_disabling::Disabled, query::Allow},
    prelude::*,
};
use bevy_rapier3d::{
    plugin::systems::sync_removals,
    prelude::*,
    rapier::prelude::{CCDSolver, DefaultBroadPhase, IslandManager, NarrowPhase, PhysicsPipeline},
};

pub(super) type Handles = (
    RapierRigidBodyHandle,
    RapierColliderHandle,
    RapierImpulseJointHandle,
    RapierMultibodyJointHandle,
);

pub(super) type HasHandle = (
    Or<(
        With<RapierRigidBodyHandle>,
        With<RapierColliderHandle>,
        With<RapierImpulseJointHandle>,
        With<RapierMultibodyJointHandle>,
    )>,
    Allow<Disabled>,
);

/// Rapier does this once a frame and before its step. What a sensor feels must not depend on where frames fall.
pub(super) fn forget_despawned(world: &mut World) {
    _ = world.run_system_cached(sync_removals);
}

/// What one of Rapier's worlds keeps from step to step.
#[derive(Clone, Default)]
pub(super) struct Context {
    islands: IslandManager,
    broad_phase: DefaultBroadPhase,
    narrow_phase: NarrowPhase,
    ccd_solver: CCDSolver,
    sets: (
        RapierRigidBodySet,
        RapierContextColliders,
        RapierContextJoints,
    ),
}

impl Context {
    pub fn of(
        (simulation, bodies, colliders, joints): (
            &RapierContextSimulation,
            &RapierRigidBodySet,
            &RapierContextColliders,
            &RapierContextJoints,
        ),
    ) -> Self {
        Self {
            islands: simulation.islands.clone(),
            broad_phase: simulation.broad_phase.clone(),
            narrow_phase: simulation.narrow_phase.clone(),
            ccd_solver: simulation.ccd_solver.clone(),
            sets: (bodies.clone(), colliders.clone(), joints.clone()),
        }
    }

    pub fn put_in(self, mut entity: EntityWorldMut) {
        if let Some(mut simulation) = entity
            .insert(self.sets)
            .get_mut::<RapierContextSimulation>()
        {
            (simulation.islands, simulation.ccd_solver) = (self.islands, self.ccd_solver);
            (simulation.broad_phase, simulation.narrow_phase) =
                (self.broad_phase, self.narrow_phase);
            // It has a cache of the joints.
            simulation.pipeline = PhysicsPipeline::new();
        }
    }

    /// Takes out what the game has despawned for good, and says whether there was any.
    pub fn drop_missing(&mut self, world: &World) -> bool {
        let (bodies, colliders, joints) = &mut self.sets;
        fn missing<'a, H: Copy + 'a>(
            world: &World,
            map: impl IntoIterator<Item = (&'a Entity, &'a H)>,
        ) -> Vec<H> {
            map.into_iter()
                .filter(|(entity, _)| world.get_entity(**entity).is_err())
                .map(|(_, &handle)| handle)
                .collect()
        }

        let mut is_any = false;
        for joint in missing(world, joints.entity2impulse_joint()) {
            is_any |= joints.impulse_joints.remove(joint, true).is_some();
        }
        for joint in missing(world, joints.entity2multibody_joint()) {
            joints.multibody_joints.remove(joint, true);
        }
        for body in missing(world, bodies.entity2body()) {
            let removed = bodies.bodies.remove(
                body,
                &mut self.islands,
                &mut colliders.colliders,
                &mut joints.impulse_joints,
                &mut joints.multibody_joints,
                false,
            );
            is_any |= removed.is_some();
        }
        for collider in missing(world, colliders.entity2collider()) {
            is_any |= colliders
                .colliders
                .remove(collider, &mut self.islands, &mut bodies.bodies, true)
                .is_some();
        }
        is_any
    }
}
