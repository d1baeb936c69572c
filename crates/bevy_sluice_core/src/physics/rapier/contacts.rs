//! The one place that reads Rapier's contacts.

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_rapier3d::{
    prelude::{
        RapierColliderHandle, RapierContextColliders, RapierContextEntityLink,
        RapierContextSimulation, RapierRigidBodySet,
    },
    rapier::prelude::{
        ActiveCollisionTypes, ColliderHandle, ContactManifold, ContactPair, NarrowPhase,
        RigidBodyHandle, RigidBodySet,
    },
};

use crate::physics::{ContactFilters, Contacts};

/// The contacts of one of Rapier's worlds, by its handles.
#[derive(Clone, Copy)]
pub struct ContactGraph<'a>(&'a NarrowPhase);

/// Two colliders that are near enough to have contacts.
#[derive(Clone, Copy)]
pub struct Pair<'a>(&'a ContactPair);

/// The contact points of a pair that share a normal.
#[derive(Clone, Copy)]
pub struct Manifold<'a>(&'a ContactManifold);

impl<'a> ContactGraph<'a> {
    /// The contacts of a world's last step.
    pub fn of(simulation: &'a RapierContextSimulation) -> Self {
        Self(&simulation.narrow_phase)
    }

    /// The pairs that a collider is in.
    pub fn pairs_with(self, collider: ColliderHandle) -> impl Iterator<Item = Pair<'a>> {
        self.0.contact_pairs_with(collider).map(Pair)
    }

    /// Rapier's own lookup walks the first collider's pairs, and a floor has thousands. This stops with the shorter list.
    pub fn between(self, [one, other]: [ColliderHandle; 2]) -> Option<Pair<'a>> {
        let side_by_side = self.pairs_with(one).zip(self.pairs_with(other));
        side_by_side
            .flat_map(<[_; 2]>::from)
            .find(|pair| [[one, other], [other, one]].contains(&pair.colliders()))
    }

    fn overlaps(self, collider: ColliderHandle) -> impl Iterator<Item = ColliderHandle> {
        let pairs = self.0.intersection_pairs_with(collider);
        pairs.filter_map(move |(one, other, overlaps)| {
            overlaps.then_some(if one == collider { other } else { one })
        })
    }

    /// Every pair that touches or overlaps.
    pub(super) fn touching(self) -> impl Iterator<Item = [ColliderHandle; 2]> {
        let contacts = self
            .0
            .contact_pairs()
            .map(Pair)
            .filter(|pair| pair.is_touching());
        let overlaps = self
            .0
            .intersection_pairs()
            .filter_map(|(one, other, overlaps)| overlaps.then_some([one, other]));
        contacts.map(Pair::colliders).chain(overlaps)
    }

    pub(super) fn is_touched(self, collider: ColliderHandle) -> bool {
        self.pairs_with(collider).any(Pair::is_touching) || self.overlaps(collider).next().is_some()
    }
}

impl<'a> Pair<'a> {
    /// The two colliders. Normals point from the first to the second.
    pub fn colliders(self) -> [ColliderHandle; 2] {
        [self.0.collider1, self.0.collider2]
    }

    /// The collider that is not this one.
    pub fn other_than(self, collider: ColliderHandle) -> ColliderHandle {
        self.colliders()[usize::from(self.0.collider1 == collider)]
    }

    /// Whether the solver has any point of it.
    pub fn is_touching(self) -> bool {
        self.0.has_any_active_contact()
    }

    /// The manifolds that the solver has.
    pub fn manifolds(self) -> impl Iterator<Item = Manifold<'a>> {
        self.0.solver_manifolds().iter().map(Manifold)
    }
}

impl Manifold<'_> {
    /// The normal, in the world.
    pub fn normal(self) -> Vec3 {
        self.0.data.normal
    }

    /// The body of each collider, if it has one.
    pub fn bodies(self) -> [Option<RigidBodyHandle>; 2] {
        [self.0.data.rigid_body1, self.0.data.rigid_body2]
    }

    /// How many points the solver has.
    pub fn point_count(self) -> usize {
        self.0.data.solver_contacts.len()
    }

    /// Those points, in the world.
    pub fn points(self, bodies: &RigidBodySet) -> impl Iterator<Item = Vec3> {
        let data = &self.0.data;
        data.solver_contacts
            .iter()
            .map(move |contact| data.solver_contact_world_points(contact, bodies).0)
    }

    /// Whether the solver has pushed at any of them.
    pub fn is_pressed(self) -> bool {
        self.0.points.iter().any(|point| point.data.impulse > 0.0)
    }

    /// The impulse along the normal in the last step, in N·s.
    pub fn impulse(self) -> f32 {
        // A point's `impulse` also counts its warm start, which is about the one that it has kept for the next step.
        self.0
            .points
            .iter()
            .map(|point| point.data.impulse - point.data.warmstart_impulse)
            .sum()
    }
}

type Handles<'w, 's> = Query<
    'w,
    's,
    (
        &'static RapierColliderHandle,
        &'static RapierContextEntityLink,
    ),
>;

/// Rapier's [`Contacts`].
#[derive(SystemParam)]
pub struct RapierContacts<'w, 's> {
    handles: Handles<'w, 's>,
    contexts: Query<
        'w,
        's,
        (
            &'static RapierContextSimulation,
            &'static RapierContextColliders,
            &'static RapierRigidBodySet,
        ),
    >,
}

impl RapierContacts<'_, '_> {
    fn find(
        &self,
        collider: Entity,
    ) -> Option<(
        ColliderHandle,
        ContactGraph<'_>,
        &RapierContextColliders,
        &RigidBodySet,
    )> {
        let (handle, link) = self.handles.get(collider).ok()?;
        let (simulation, colliders, bodies) = self.contexts.get(link.0).ok()?;
        Some((
            handle.0,
            ContactGraph::of(simulation),
            colliders,
            &bodies.bodies,
        ))
    }
}

impl Contacts for RapierContacts<'_, '_> {
    fn is_touched(&self, collider: Entity) -> bool {
        self.find(collider)
            .is_some_and(|(handle, graph, ..)| graph.is_touched(handle))
    }

    fn pressed_by(&self, collider: Entity) -> Option<Entity> {
        let (handle, graph, colliders, _) = self.find(collider)?;
        let pair = graph
            .pairs_with(handle)
            .find(|pair| pair.0.total_impulse_magnitude() > 0.0)?;
        colliders.collider_entity(pair.other_than(handle))
    }

    fn for_each_point(&self, collider: Entity, mut visit: impl FnMut(Entity, Vec3)) {
        let Some((handle, graph, colliders, bodies)) = self.find(collider) else {
            return;
        };
        for pair in graph.pairs_with(handle) {
            if let Some(other) = colliders.collider_entity(pair.other_than(handle)) {
                let points = pair
                    .manifolds()
                    .flat_map(|manifold| manifold.points(bodies));
                points.for_each(|point| visit(other, point));
            }
        }
    }

    fn for_each_overlap(&self, collider: Entity, mut visit: impl FnMut(Entity, Vec3)) {
        let Some((handle, graph, colliders, _)) = self.find(collider) else {
            return;
        };
        for other in graph.overlaps(handle) {
            if let Some((entity, other)) = colliders
                .collider_entity(other)
                .zip(colliders.colliders.get(other))
            {
                visit(entity, other.translation());
            }
        }
    }
}

/// Rapier's [`ContactFilters`].
#[derive(SystemParam)]
pub struct RapierContactFilters<'w, 's> {
    handles: Handles<'w, 's>,
    contexts: Query<'w, 's, &'static mut RapierContextColliders>,
}

impl ContactFilters for RapierContactFilters<'_, '_> {
    fn feel_kinematic_bodies(&mut self, collider: Entity) {
        let wanted =
            ActiveCollisionTypes::KINEMATIC_FIXED | ActiveCollisionTypes::KINEMATIC_KINEMATIC;
        if let Ok((handle, link)) = self.handles.get(collider)
            && let Ok(mut context) = self.contexts.get_mut(link.0)
            && let Some(types) = context
                .colliders
                .get(handle.0)
                .map(|collider| collider.active_collision_types())
            && !types.contains(wanted)
        {
            let collider = &mut context.colliders[handle.0];
            collider.set_active_collision_types(types | wanted);
            // Only a change of groups makes Rapier look again at pairs that it has passed over.
            let groups = collider.collision_groups();
            collider.set_collision_groups(groups.with_filter(!groups.filter));
            collider.set_collision_groups(groups);
        }
    }
}
