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
use bevy::{ecs::change_detection::Tick, prelude::*};

use super::{
    AvianCharacter,
    restart::Restart,
    shots::Shot,
    simulation::{Graphs, Members},
    sleep::Sleepers,
};
use crate::{
    SluiceAppExt,
    checkpoint::{CheckpointPart, Components, Immutables, Since},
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
        Shot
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

struct Simulation;

struct Saved {
    graphs: Graphs,
    members: Members,
    /// These two are in the order of the members.
    bodies: Vec<SavedBody>,
    proxies: Vec<Option<ColliderTreeProxyKey>>,
    /// The gravity, and whether it was still to wake every body.
    gravity: (Vec3, bool),
}

struct SavedBody {
    node: Option<BodyIslandNode>,
    colliders: Option<RigidBodyColliders>,
    is_asleep: bool,
    /// The linear and the angular acceleration that the next step has been given.
    accelerations: Option<[Vec3; 2]>,
}

impl SavedBody {
    fn of(body: EntityRef) -> Self {
        let accelerations = body.get::<VelocityIntegrationData>();
        Self {
            node: body.get().cloned(),
            colliders: body.get().cloned(),
            is_asleep: body.contains::<Sleeping>(),
            accelerations: accelerations
                .map(|data| [data.linear_increment, data.angular_increment]),
        }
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
        if let Some((mut data, saved)) = body
            .get_mut::<VelocityIntegrationData>()
            .zip(self.accelerations)
        {
            [data.linear_increment, data.angular_increment] = saved;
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
        let gravity = world.get_resource_ref::<Gravity>()?;
        Some(Saved {
            bodies: members
                .bodies
                .iter()
                .map(|&body| SavedBody::of(world.entity(body)))
                .collect(),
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
        for (&body, state) in saved.members.bodies.iter().zip(&saved.bodies) {
            _ = world.get_entity_mut(body).map(|body| state.put_in(body));
        }
        if present.joints != saved.members.joints {
            saved.members.line_up_joints(world);
        }
        strangers.admit(world);
    }
}
