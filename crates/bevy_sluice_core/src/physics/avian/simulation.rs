//! What Avian keeps from step to step, and the entities that are part of it.

use avian3d::{
    collider_tree::{
        ColliderTree, ColliderTreeProxy, ColliderTreeProxyKey, ColliderTrees, MovedProxies, ProxyId,
    },
    data_structures::{bit_vec::BitVec, stable_vec::StableVec},
    dynamics::solver::{
        constraint_graph::{ConstraintGraph, ContactManifoldHandle},
        islands::{BodyIslandNode, PhysicsIslands},
        joint_graph::{JointComponentId, JointGraph},
        solver_body::SolverBody,
    },
    prelude::*,
};
use bevy::{
    ecs::{entity::EntityHashSet, query::QueryFilter},
    prelude::*,
};
use obvhs::bvh2::Bvh2;

/// Avian's resources, without their scratch space.
#[derive(Default)]
pub(super) struct Graphs {
    contacts: ContactGraph,
    joints: JointGraph,
    islands: PhysicsIslands,
    moved: MovedProxies,
    /// The bodies and the manifolds of each of the solver's colours.
    colours: Vec<(BitVec, Vec<ContactManifoldHandle>)>,
    trees: [(Bvh2, StableVec<ColliderTreeProxy>, Vec<ProxyId>); 4],
}

impl Graphs {
    /// It is `None` in an app with no Avian.
    pub fn of(world: &World) -> Option<Self> {
        let mut trees = world.get_resource::<ColliderTrees>()?.iter_trees();
        let copy = |tree: &ColliderTree| {
            (
                tree.bvh.clone(),
                tree.proxies.clone(),
                tree.moved_proxies.clone(),
            )
        };
        let colours = world.get_resource::<ConstraintGraph>()?.colors.iter();
        Some(Self {
            contacts: world.get_resource::<ContactGraph>()?.clone(),
            joints: world.get_resource::<JointGraph>()?.clone(),
            islands: world.get_resource().cloned().unwrap_or_default(),
            moved: world.get_resource::<MovedProxies>()?.clone(),
            colours: colours
                .map(|colour| (colour.body_set.clone(), colour.manifold_handles.clone()))
                .collect(),
            trees: std::array::from_fn(|_| trees.next().map(copy).unwrap_or_default()),
        })
    }

    pub fn put_in(&self, world: &mut World) {
        *world.resource_mut::<ContactGraph>() = self.contacts.clone();
        *world.resource_mut::<JointGraph>() = self.joints.clone();
        *world.resource_mut::<MovedProxies>() = self.moved.clone();
        if let Some(mut islands) = world.get_resource_mut::<PhysicsIslands>() {
            *islands = self.islands.clone();
        }
        for (index, colour) in world
            .resource_mut::<ConstraintGraph>()
            .colors
            .iter_mut()
            .enumerate()
        {
            (colour.body_set, colour.manifold_handles) =
                self.colours.get(index).cloned().unwrap_or_default();
        }
        for (tree, saved) in world
            .resource_mut::<ColliderTrees>()
            .iter_trees_mut()
            .zip(&self.trees)
        {
            (tree.bvh, tree.proxies, tree.moved_proxies) = saved.clone();
        }
    }
}

/// Entities that Avian simulates.
#[derive(Default, PartialEq)]
pub(super) struct Members {
    pub bodies: Vec<Entity>,
    pub colliders: Vec<Entity>,
    /// The joints, in the order that Avian solves them in.
    pub joints: Vec<Entity>,
}

/// Moves an entity to another table for a moment.
#[derive(Component)]
struct Aside;

impl Members {
    pub fn of(world: &mut World) -> Self {
        fn all<F: QueryFilter>(entities: Query<Entity, F>) -> Vec<Entity> {
            entities.iter().collect()
        }

        Self {
            bodies: world
                .run_system_cached(all::<Or<(With<BodyIslandNode>, With<SolverBody>)>>)
                .unwrap_or_default(),
            colliders: world
                .run_system_cached(
                    all::<(
                        With<Collider>,
                        With<ColliderTreeProxyKey>,
                        Without<ColliderDisabled>,
                    )>,
                )
                .unwrap_or_default(),
            joints: world
                .run_system_cached(all::<(With<JointComponentId>, Without<JointDisabled>)>)
                .unwrap_or_default(),
        }
    }

    /// Those that the others lack.
    pub fn without(&self, others: &Self) -> Self {
        let lacking = |own: &[Entity], others: &[Entity]| {
            let others = EntityHashSet::from_iter(others.iter().copied());
            own.iter()
                .copied()
                .filter(|entity| !others.contains(entity))
                .collect()
        };
        Self {
            bodies: lacking(&self.bodies, &others.bodies),
            colliders: lacking(&self.colliders, &others.colliders),
            joints: lacking(&self.joints, &others.joints),
        }
    }

    /// Gives them an order that any app with the same things in the same places has too.
    pub fn sort_by_place(&mut self, world: &World) {
        let key = |entity: Entity| {
            let place = world.get(entity).map(GlobalTransform::translation);
            (
                place.map(|place| place.to_array().map(f32::to_bits)),
                world.get::<Name>(entity).map(Name::as_str),
            )
        };
        let graph = world.resource::<JointGraph>();
        self.bodies.sort_by_cached_key(|&body| key(body));
        self.colliders.sort_by_cached_key(|&collider| key(collider));
        self.joints.sort_by_cached_key(|&joint| {
            (
                graph
                    .get(joint)
                    .map(|edge| [edge.body1, edge.body2].map(key)),
                key(joint),
            )
        });
    }

    /// Takes them out through Avian's own observers, which also report the end of their collisions.
    pub fn withdraw(&self, world: &mut World) {
        edit(world, &self.joints, |joint| _ = joint.insert(JointDisabled));
        edit(world, &self.colliders, |collider| {
            _ = collider.insert(ColliderDisabled)
        });
        edit(world, &self.bodies, |body| {
            _ = body.insert(RigidBodyDisabled)
        });
    }

    pub fn admit(&self, world: &mut World) {
        edit(world, &self.bodies, |body| {
            _ = body.remove::<RigidBodyDisabled>()
        });
        edit(world, &self.colliders, |collider| {
            _ = collider.remove::<ColliderDisabled>()
        });
        edit(world, &self.joints, |joint| {
            _ = joint.remove::<JointDisabled>()
        });
    }

    /// Avian solves joints in the order of a query, which is the order in which they came to their table.
    pub fn line_up_joints(&self, world: &mut World) {
        edit(world, &self.joints, |joint| _ = joint.insert(Aside));
        edit(world, &self.joints, |joint| _ = joint.remove::<Aside>());
    }
}

/// One of the game's observers may despawn any of them meanwhile.
fn edit(world: &mut World, entities: &[Entity], edit: fn(&mut EntityWorldMut)) {
    for &entity in entities {
        _ = world
            .get_entity_mut(entity)
            .map(|mut entity| edit(&mut entity));
    }
}
