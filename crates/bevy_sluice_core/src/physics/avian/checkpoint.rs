//! All of Avian's state: its components, and the contacts, islands and trees that its resources hold.
//!
//! Avian's observers keep those resources in step with its components, and panic where the two disagree. So a restore
//! first inserts and removes components, with the present resources. Only then does it overwrite them.

use avian3d::{
    collider_tree::ColliderTreeProxyKey,
    collision::collider::EnlargedAabb,
    dynamics::{
        integrator::VelocityIntegrationData,
        rigid_body::{
            forces::AccumulatedLocalAcceleration,
            mass_properties::components::RecomputeMassProperties,
        },
        solver::{
            islands::BodyIslandNode,
            xpbd::joints::{PrismaticJointSolverData, RevoluteJointSolverData},
        },
    },
    prelude::*,
    schedule::LastPhysicsTick,
};
use bevy::{
    ecs::{change_detection::Tick, entity::EntityHashSet},
    prelude::*,
};

use super::{
    AvianCharacter,
    restart::{Restart, reset},
    shots::Shot,
    simulation::{Graphs, Members},
    sleep::Sleepers,
};
use crate::{
    SluiceAppExt,
    checkpoint::{CheckpointPart, Components, Immutables, Phase, Since},
};

pub(super) fn build(app: &mut App) {
    macro_rules! add_immutables {
        ($($component:ty),*) => { $(
            let part = Immutables::<$component>::from_world(app.world_mut());
            app.add_checkpoint_part("bodies", part);
        )* };
    }
    macro_rules! add_components {
        ($($component:ty),*) => { $(app.add_checkpoint_part("bodies", Components::<$component>::default().taken_in_at(last_step));)* };
    }
    // Avian observes these.
    add_immutables!(RigidBody, CollisionLayers, ActiveCollisionHooks);
    add_components!(Collider, Sensor, RigidBodyDisabled, ColliderDisabled);
    add_immutables!(ColliderOf);
    add_components!(
        DistanceJoint,
        FixedJoint,
        PrismaticJoint,
        RevoluteJoint,
        SphericalJoint,
        JointDisabled
    );
    app.add_checkpoint_part("bodies", JointCollisions);
    add_components!(NoAutoMass, NoAutoAngularInertia, NoAutoCenterOfMass);
    // A game sets these.
    add_components!(
        AvianCharacter,
        Friction,
        Restitution,
        CollisionMargin,
        SpeculativeMargin,
        SweptCcd,
        CollisionEventsEnabled,
        ColliderDensity,
        Mass,
        AngularInertia,
        CenterOfMass,
        GravityScale,
        LinearDamping,
        AngularDamping,
        MaxLinearSpeed,
        MaxAngularSpeed,
        LockedAxes,
        Dominance,
        SleepingDisabled,
        SleepThreshold,
        JointDamping,
        ConstantForce,
        ConstantTorque,
        ConstantLocalForce,
        ConstantLocalTorque,
        ConstantLinearAcceleration,
        ConstantAngularAcceleration,
        ConstantLocalLinearAcceleration,
        ConstantLocalAngularAcceleration
    );
    // Avian writes these, and its observers may just have done so.
    add_components!(
        Position,
        Rotation,
        LinearVelocity,
        AngularVelocity,
        AccumulatedLocalAcceleration,
        SleepTimer,
        ColliderTransform,
        ColliderAabb,
        EnlargedAabb,
        CollidingEntities,
        ColliderMassProperties,
        ComputedMass,
        ComputedAngularInertia,
        ComputedCenterOfMass,
        RecomputeMassProperties,
        JointForces,
        PrismaticJointSolverData,
        RevoluteJointSolverData,
        Shot,
        RayCaster,
        RayHits,
        ShapeCaster,
        ShapeHits
    );
    app.init_resource::<Sleepers>()
        .add_checkpoint_resource::<Sleepers>("bodies")
        .add_checkpoint_resource::<Restart>("bodies")
        .add_checkpoint_part("bodies", Simulation);
}

fn last_step(world: &World) -> Tick {
    world
        .get_resource()
        .map_or(Tick::new(0), |&LastPhysicsTick(tick)| tick)
}

/// The joints whose bodies do not collide.
struct JointCollisions;

impl CheckpointPart for JointCollisions {
    type Saved = EntityHashSet;
    const PHASE: Phase = Phase::Components;

    fn capture(&mut self, world: &mut World) -> EntityHashSet {
        let list = |joints: Query<Entity, With<JointCollisionDisabled>>| -> EntityHashSet {
            joints.iter().collect()
        };
        world.run_system_cached(list).unwrap_or_default()
    }

    fn restore(&mut self, world: &mut World, saved: &EntityHashSet, since: Since) {
        for &entity in self.capture(world).symmetric_difference(saved) {
            let Some(mut joint) = world
                .get_entity_mut(entity)
                .ok()
                .filter(|joint| !since.holds(joint.spawn_tick()))
            else {
                continue;
            };
            match (saved.contains(&entity), joint.contains::<JointDisabled>()) {
                (false, _) => joint.remove::<JointCollisionDisabled>(),
                (true, true) => joint.insert(JointCollisionDisabled),
                // Avian panics if it is given to a joint whose bodies touch.
                (true, false) => joint
                    .insert(JointDisabled)
                    .insert(JointCollisionDisabled)
                    .remove::<JointDisabled>(),
            };
        }
    }
}

struct Simulation;

struct Saved {
    graphs: Graphs,
    members: Members,
    /// Every body that has ever moved. One that is disabled or static by now keeps state too.
    bodies: Vec<(Entity, SavedBody)>,
    /// These are in the order of the members' colliders.
    proxies: Vec<Option<ColliderTreeProxyKey>>,
    /// The gravity, and whether it was still to wake every body.
    gravity: (Vec3, bool),
}

struct SavedBody {
    node: Option<BodyIslandNode>,
    colliders: Option<RigidBodyColliders>,
    is_asleep: bool,
    /// The linear and the angular acceleration that the next step has been given.
    accelerations: [Vec3; 2],
}

impl SavedBody {
    fn all(
        bodies: Query<(
            Entity,
            &VelocityIntegrationData,
            Option<&BodyIslandNode>,
            Option<&RigidBodyColliders>,
            Has<Sleeping>,
        )>,
    ) -> Vec<(Entity, Self)> {
        let saved = bodies
            .iter()
            .map(|(body, data, node, colliders, is_asleep)| {
                let accelerations = [data.linear_increment, data.angular_increment];
                (
                    body,
                    Self {
                        node: node.cloned(),
                        colliders: colliders.cloned(),
                        is_asleep,
                        accelerations,
                    },
                )
            });
        saved.collect()
    }

    fn put_in(&self, mut body: EntityWorldMut) {
        if let Some((mut node, saved)) = body.get_mut::<BodyIslandNode>().zip(self.node.as_ref()) {
            *node = saved.clone();
        }
        if let Some((mut colliders, saved)) = body
            .get_mut::<RigidBodyColliders>()
            .zip(self.colliders.as_ref())
            && colliders.len() == saved.len()
        {
            colliders.clone_from(saved);
        }
        if let Some(mut data) = body.get_mut::<VelocityIntegrationData>() {
            [data.linear_increment, data.angular_increment] = self.accelerations;
        }
        // Its island agrees by now, so Avian's hooks have nothing more to wake or to put to sleep.
        match (self.is_asleep, body.contains::<Sleeping>()) {
            (true, false) => _ = body.insert(Sleeping),
            (false, true) => _ = body.remove::<Sleeping>(),
            _ => {}
        }
    }
}

impl CheckpointPart for Simulation {
    type Saved = Option<Saved>;

    fn capture(&mut self, world: &mut World) -> Self::Saved {
        let (graphs, members) = (Graphs::of(world)?, Members::of(world));
        let bodies = world.run_system_cached(SavedBody::all).ok()?;
        let gravity = world.get_resource_ref::<Gravity>()?;
        Some(Saved {
            bodies,
            proxies: members
                .colliders
                .iter()
                .map(|&collider| world.get(collider).copied())
                .collect(),
            gravity: (
                gravity.0,
                gravity
                    .last_changed()
                    .is_newer_than(last_step(world), world.read_change_tick()),
            ),
            graphs,
            members,
        })
    }

    fn restore(&mut self, world: &mut World, saved: &Self::Saved, _: Since) {
        let Some(saved) = saved else {
            return;
        };
        let mut gravity = world.resource_mut::<Gravity>();
        gravity.bypass_change_detection().0 = saved.gravity.0;
        if saved.gravity.1 {
            gravity.set_changed();
        }
        let present = Members::of(world);
        if saved.members.without(&present) != Members::default() {
            warn_once!(
                "a Checkpoint is not restored exactly, because a body, a collider or a joint has been despawned since: make it `Reversible`, and use `despawn_reversibly`"
            );
            return world.insert_resource(Restart);
        }
        // Avian takes these in again, as new ones.
        let strangers = present.without(&saved.members);
        strangers.withdraw(world);
        saved.graphs.put_in(world);
        for (&collider, key) in saved.members.colliders.iter().zip(&saved.proxies) {
            if let Some((mut present, key)) =
                world.get_mut::<ColliderTreeProxyKey>(collider).zip(*key)
            {
                *present = key;
            }
        }
        reset::<VelocityIntegrationData>(world);
        for (body, state) in &saved.bodies {
            _ = world.get_entity_mut(*body).map(|body| state.put_in(body));
        }
        if present.joints != saved.members.joints {
            saved.members.line_up_joints(world);
        }
        strangers.admit(world);
    }
}
