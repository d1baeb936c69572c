//! Wakes the bodies on a modifier that has changed.

use avian3d::prelude::*;
use bevy::prelude::*;
use bevy_sluice_core::physics::avian::{Placed, Waker};

use crate::{model::Table, systems::ChangedPatches};

pub(super) fn wake_under_patches(
    (table, mut changed): (Res<Table>, ResMut<ChangedPatches>),
    (placed, children, space): (Query<Placed>, Query<&Children>, SpatialQuery),
    (graph, mut waker): (Res<ContactGraph>, Waker),
) {
    let at_and_under = |root| std::iter::once(root).chain(children.iter_descendants(root));
    for patch in changed
        .0
        .drain(..)
        .filter(|_| !graph.sleeping_pairs().is_empty())
    {
        let is_target = |collider| {
            let body = table.entries.get(&collider).map(|entry| entry.body);
            collider == patch.modifier.target || body == Some(patch.modifier.target)
        };
        let mut look_at = |collider| {
            for pair in graph.contact_pairs_with(collider) {
                let mut points = pair.manifolds.iter().flat_map(|manifold| &manifold.points);
                let other = [
                    (pair.collider1, pair.collider2),
                    (pair.collider2, pair.collider1),
                ]
                .into_iter()
                .find(|&(one, _)| is_target(one));
                if let Some(other) = other.and_then(|(_, other)| placed.get(other).ok())
                    && points.any(|point| patch.is_felt(table.side(&other), point.point))
                {
                    [pair.body1, pair.body2]
                        .into_iter()
                        .flatten()
                        .for_each(|body| waker.wake_sleeper(body));
                }
            }
        };
        // A patch looks only at what is near it, so that many on one floor do not each walk all of its contacts.
        match patch.modifier.against {
            Some(other) => {
                let [targets, others] = [patch.modifier.target, other].map(|root| {
                    at_and_under(root).flat_map(|collider| graph.contact_edges_with(collider))
                });
                let mut steps = targets.map(Some).chain([None]).zip(others);
                let has_fewer = steps.any(|(target, _)| target.is_none());
                at_and_under(if has_fewer {
                    patch.modifier.target
                } else {
                    other
                })
                .for_each(look_at);
            }
            None if patch.modifier.radius.is_finite() => {
                let near = ColliderAabb::new(patch.centre, Vec3::splat(patch.modifier.radius));
                space.aabb_intersections_with_aabb_callback(near, |collider| {
                    if !is_target(collider) {
                        look_at(collider);
                    }
                    true
                });
            }
            None => at_and_under(patch.modifier.target).for_each(look_at),
        }
    }
}
