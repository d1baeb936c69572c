//! Hands new bodies, colliders and joints to Rapier in the order of their places.
//!
//! Rapier's last bits depend on the order in which it gets them. Left alone it takes them archetype by archetype,
//! and any unrelated component, or a file that loads a frame later, reshuffles Bevy's archetypes.

use bevy::{
    ecs::{
        query::{QueryData, QueryFilter},
        system::{BoxedSystem, ParamBuilder as Any, QueryParamBuilder},
    },
    prelude::*,
};
use bevy_rapier3d::{
    plugin::systems::{init_colliders, init_joints, init_rigid_bodies, sync_removals},
    prelude::{
        Collider, ImpulseJoint, MultibodyJoint, PhysicsSet, RapierColliderHandle,
        RapierImpulseJointHandle, RapierMultibodyJointHandle, RapierRigidBodyHandle, RigidBody,
    },
};

/// Marks the entities that Rapier is being shown.
#[derive(Component)]
#[component(storage = "SparseSet")]
struct Called;

type NewBody = (With<RigidBody>, Without<RapierRigidBodyHandle>);
type NewCollider = (With<Collider>, Without<RapierColliderHandle>);
type NewJoint = Or<(
    (With<ImpulseJoint>, Without<RapierImpulseJointHandle>),
    (With<MultibodyJoint>, Without<RapierMultibodyJointHandle>),
)>;

/// Rapier's own systems, each seeing only what is [`Called`].
struct Initialisers([BoxedSystem; 3]);

impl FromWorld for Initialisers {
    fn from_world(world: &mut World) -> Self {
        let bodies = (Any, Any, Any, called()).build_state(world);
        let colliders = (Any, Any, Any, Any, called(), Any, Any, Any).build_state(world);
        let joints = (Any, Any, Any, called(), called(), Any).build_state(world);
        let mut systems: [BoxedSystem; 3] = [
            Box::new(bodies.build_system(init_rigid_bodies)),
            Box::new(colliders.build_system(init_colliders)),
            Box::new(joints.build_system(init_joints)),
        ];
        for system in &mut systems {
            system.initialize(world);
        }
        Self(systems)
    }
}

fn called<D: QueryData, F: QueryFilter>() -> QueryParamBuilder<impl FnOnce(&mut QueryBuilder<D, F>)>
{
    QueryParamBuilder::new(|query| _ = query.with::<Called>())
}

pub(super) fn add_systems(schedule: &mut Schedule) {
    let is_any_new = |new: Query<(), Or<(NewBody, NewCollider, NewJoint)>>| !new.is_empty();
    schedule.add_systems(
        admit
            .run_if(is_any_new)
            .after(sync_removals)
            .before(init_rigid_bodies)
            .in_set(PhysicsSet::SyncBackend),
    );
}

pub(super) fn admit_now(world: &mut World) {
    _ = world.run_system_cached(admit);
}

fn admit(
    world: &mut World,
    bodies: &mut QueryState<Entity, NewBody>,
    colliders: &mut QueryState<Entity, NewCollider>,
    joints: &mut QueryState<Entity, NewJoint>,
    mut initialisers: Local<Initialisers>,
) {
    let queues: [Vec<Entity>; 3] = [
        bodies.iter(world).collect(),
        colliders.iter(world).collect(),
        joints.iter(world).collect(),
    ];
    for (mut queue, initialiser) in queues.into_iter().zip(&mut initialisers.0) {
        queue.sort_by_cached_key(|&entity| {
            let place = world.get(entity).map(GlobalTransform::translation);
            let bits = place.map(|place| place.to_array().map(f32::to_bits));
            (bits, world.get::<Name>(entity).map(Name::as_str))
        });
        // Within one archetype, a query keeps the order in which entities came to it.
        let archetype = |entity: &Entity| {
            world
                .get_entity(*entity)
                .ok()
                .map(|entity| entity.archetype().id())
        };
        let runs: Vec<_> = queue
            .chunk_by(|a, b| archetype(a) == archetype(b))
            .collect();
        // One of the game's observers may despawn any of them meanwhile.
        for run in runs {
            for &entity in run {
                _ = world
                    .get_entity_mut(entity)
                    .map(|mut entity| _ = entity.insert(Called));
            }
            // Whatever it leaves, Rapier's own run of it takes next.
            _ = initialiser.run((), world);
            for &entity in run {
                _ = world
                    .get_entity_mut(entity)
                    .map(|mut entity| _ = entity.remove::<Called>());
            }
        }
    }
}
