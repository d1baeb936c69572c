//! All of Rapier's state, copied whole: contacts, warm starts, islands and sleep.

use bevy::{ecs::change_detection::Tick, prelude::*};
use bevy_rapier3d::prelude::*;

use super::{
    context::{Context, Handles, HasHandle, forget_despawned},
    restart::Restart,
};
use crate::{
    SluiceAppExt,
    checkpoint::{CheckpointPart, Components, Retired, Since},
    physics::{PhysicsStep, add_engine_component},
};

pub(super) fn build(app: &mut App) {
    macro_rules! add_components {
        ($($component:ty),*) => { $(add_engine_component::<$component>(app);)* };
    }
    // Despawns are settled first, so that no handle is copied which is on its way out.
    app.add_checkpoint_part("bodies", Contexts)
        .add_checkpoint_resource::<Restart>("bodies");
    add_components!(
        RigidBody,
        Velocity,
        Sleeping,
        ExternalForce,
        ExternalImpulse,
        GravityScale,
        Damping,
        LockedAxes,
        Dominance,
        Ccd,
        SoftCcd,
        AdditionalMassProperties,
        AdditionalSolverIterations,
        ReadMassProperties,
        RigidBodyDisabled
    );
    add_components!(
        Collider,
        ColliderScale,
        ColliderMassProperties,
        Sensor,
        ColliderDisabled,
        CollisionGroups,
        SolverGroups,
        Friction,
        Restitution,
        ActiveEvents,
        ActiveHooks,
        ActiveCollisionTypes,
        ContactSkin,
        ContactForceEventThreshold
    );
    add_components!(ImpulseJoint, MultibodyJoint, KinematicCharacterController);
    add_components!(
        RapierRigidBodyHandle,
        RapierColliderHandle,
        RapierImpulseJointHandle,
        RapierMultibodyJointHandle
    );
    app.add_checkpoint_part(
        "bodies",
        Components::<RapierConfiguration>::default().never_removed(),
    )
    .add_checkpoint_component::<KinematicCharacterControllerOutput>("bodies")
    .add_checkpoint_part("bodies", Collisions)
    .add_observer(|retired: On<Add, Retired>, mut commands: Commands| {
        commands.entity(retired.entity).try_remove::<Handles>();
    });
}

struct Contexts;

impl CheckpointPart for Contexts {
    type Saved = (Vec<(Entity, Context)>, Tick);

    fn capture(&mut self, world: &mut World) -> Self::Saved {
        forget_despawned(world);
        let mut contexts = world.query::<(
            Entity,
            (
                &RapierContextSimulation,
                &RapierRigidBodySet,
                &RapierContextColliders,
                &RapierContextJoints,
            ),
        )>();
        let copies = contexts
            .iter(world)
            .map(|(entity, parts)| (entity, Context::of(parts)));
        (copies.collect(), PhysicsStep::intake(world))
    }

    fn restore(&mut self, world: &mut World, (contexts, intake): &Self::Saved, since: Since) {
        for (entity, context) in contexts {
            let mut context = context.clone();
            if context.drop_missing(world) {
                warn_once!(
                    "a Checkpoint is not restored exactly, because a body or a collider has been despawned since: make it `Reversible`, and use `despawn_reversibly`"
                );
            }
            _ = world
                .get_entity_mut(*entity)
                .map(|entity| context.put_in(entity));
        }

        let mut strangers = Vec::new();
        let mut handled = world.query_filtered::<(
            Entity,
            bevy::ecs::query::SpawnDetails,
            Option<&mut GlobalTransform>,
        ), HasHandle>();
        for (entity, spawn, pose) in handled.iter_mut(world) {
            // Rapier takes it in again, as a new one.
            strangers.extend(since.holds(spawn.spawn_tick()).then_some(entity));
            // Rapier compares it with its own, and so finds a move that was still waiting.
            if let Some(mut pose) = pose.filter(|pose| since.is_after(pose.last_changed(), *intake))
            {
                pose.set_changed();
            }
        }
        for entity in strangers {
            _ = world
                .get_entity_mut(entity)
                .map(|mut entity| _ = entity.remove::<Handles>());
        }
        forget_despawned(world);
    }
}

/// `CollidingEntities` is not `Clone`, so it is copied by reflection.
struct Collisions;

impl CheckpointPart for Collisions {
    type Saved = Vec<(Entity, CollidingEntities)>;

    fn capture(&mut self, world: &mut World) -> Self::Saved {
        let mut colliding = world.query::<(Entity, &CollidingEntities)>();
        colliding
            .iter(world)
            .filter_map(|(entity, others)| Some((entity, CollidingEntities::from_reflect(others)?)))
            .collect()
    }

    fn restore(&mut self, world: &mut World, saved: &Self::Saved, _: Since) {
        for (entity, others) in saved {
            if let Some((mut present, others)) = world
                .get_mut::<CollidingEntities>(*entity)
                .zip(CollidingEntities::from_reflect(others))
            {
                *present = others;
            }
        }
    }
}
