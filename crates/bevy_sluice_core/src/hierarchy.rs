//! The way up from an entity, and the frame that it ends in.

use bevy::prelude::*;

/// An entity, and then its ancestors from the nearest.
pub fn lineage(world: &World, entity: Entity) -> impl Iterator<Item = Entity> {
    std::iter::successors(Some(entity), |&member| {
        world.get::<ChildOf>(member).map(ChildOf::parent)
    })
}

/// Turns a direction from an entity's own axes to the world's, and keeps its length.
///
/// The rotation alone is wrong under a scale that mirrors, which Bevy always reports as one of X.
pub fn to_world_axes(pose: &GlobalTransform, direction: Vec3) -> Vec3 {
    let (scale, rotation, _) = pose.to_scale_rotation_translation();
    rotation * (direction * scale.signum())
}
