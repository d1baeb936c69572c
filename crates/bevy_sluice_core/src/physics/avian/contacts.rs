//! Reads Avian's contacts.

use avian3d::prelude::*;
use bevy::{ecs::system::SystemParam, prelude::*};

use crate::physics::{ContactFilters, Contacts};

/// The widest gap that counts as a touch, in metres.
const TOUCH_GAP: f32 = 0.005;

/// Avian keeps a point for whatever a body could reach within the step, which for a fast one is metres away.
fn is_real(point: &&ContactPoint) -> bool {
    point.penetration >= -TOUCH_GAP || point.normal_impulse > 0.0
}

fn points(pair: &ContactPair) -> impl Iterator<Item = Vec3> {
    let points = pair.manifolds.iter().flat_map(|manifold| &manifold.points);
    points.filter(is_real).map(|point| point.point)
}

/// The pairs that a collider is in, each with the other collider. A sensor does not feel the ground that it stands on.
fn pairs_with(
    graph: &ContactGraph,
    collider: Entity,
) -> impl Iterator<Item = (Entity, &ContactPair)> {
    let can_move = |pair: &&ContactPair| {
        (pair.body1.is_some() && !pair.flags.contains(ContactPairFlags::STATIC1))
            || (pair.body2.is_some() && !pair.flags.contains(ContactPairFlags::STATIC2))
    };
    let pairs = graph.contact_pairs_with(collider).filter(can_move);
    pairs.map(move |pair| {
        (
            if pair.collider1 == collider {
                pair.collider2
            } else {
                pair.collider1
            },
            pair,
        )
    })
}

pub(super) fn is_touched(graph: &ContactGraph, collider: Entity) -> bool {
    pairs_with(graph, collider).any(|(_, pair)| points(pair).next().is_some())
}

/// Avian's [`Contacts`].
#[derive(SystemParam)]
pub struct AvianContacts<'w, 's> {
    graph: Option<Res<'w, ContactGraph>>,
    positions: Query<'w, 's, &'static Position>,
}

impl AvianContacts<'_, '_> {
    fn pairs_with(&self, collider: Entity) -> impl Iterator<Item = (Entity, &ContactPair)> {
        self.graph
            .iter()
            .flat_map(move |graph| pairs_with(graph, collider))
    }
}

impl Contacts for AvianContacts<'_, '_> {
    fn is_touched(&self, collider: Entity) -> bool {
        self.graph
            .as_ref()
            .is_some_and(|graph| is_touched(graph, collider))
    }

    fn pressed_by(&self, collider: Entity) -> Option<Entity> {
        let pressing = self
            .pairs_with(collider)
            .find(|(_, pair)| pair.total_normal_impulse_magnitude() > 0.0);
        pressing.map(|(other, _)| other)
    }

    fn for_each_point(&self, collider: Entity, mut visit: impl FnMut(Entity, Vec3)) {
        for (other, pair) in self
            .pairs_with(collider)
            .filter(|(_, pair)| pair.generates_constraints())
        {
            points(pair).for_each(|point| visit(other, point));
        }
    }

    fn for_each_overlap(&self, collider: Entity, mut visit: impl FnMut(Entity, Vec3)) {
        for (other, pair) in self
            .pairs_with(collider)
            .filter(|(_, pair)| !pair.generates_constraints())
        {
            if let Some((position, _)) = self.positions.get(other).ok().zip(points(pair).next()) {
                visit(other, position.0);
            }
        }
    }
}

/// Avian finds the contacts of kinematic bodies unasked.
impl ContactFilters for () {
    fn feel_kinematic_bodies(&mut self, _collider: Entity) {}
}
