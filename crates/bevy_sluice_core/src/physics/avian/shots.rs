//! Keeps a fast ball from passing through things on its first step.

use avian3d::{
    collider_tree::{ColliderTreeProxyKey, ColliderTrees},
    collision::collider::EnlargedAabb,
    prelude::*,
};
use bevy::prelude::*;

use crate::physics::PhysicsStep;

/// Marks a ball until its first step.
#[derive(Component, Clone)]
#[component(storage = "SparseSet")]
pub(super) struct Shot;

/// Avian looks ahead along a body's way only from the end of its first step.
pub(super) fn sweep_first_step(
    mut commands: Commands,
    mut shots: Query<
        (
            Entity,
            &ColliderAabb,
            &LinearVelocity,
            &ColliderTreeProxyKey,
            &mut EnlargedAabb,
        ),
        (With<Shot>, Without<ColliderDisabled>),
    >,
    mut trees: ResMut<ColliderTrees>,
    step: Res<PhysicsStep>,
) {
    for (shot, start, velocity, key, mut enlarged) in &mut shots {
        let way = velocity.0 * step.seconds;
        let swept = ColliderAabb::from_min_max(
            start.min + way.min(Vec3::ZERO),
            start.max + way.max(Vec3::ZERO),
        );
        *enlarged = EnlargedAabb::new(swept.merged(enlarged.get()));
        trees
            .tree_for_type_mut(key.tree_type())
            .resize_proxy_aabb(key.id(), enlarged.get().into());
        commands.entity(shot).remove::<Shot>();
    }
}
