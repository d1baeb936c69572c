//! The way up from an entity, and the frame that it ends in.

use bevy::{
    ecs::{schedule::ScheduleConfigs, system::ScheduleSystem},
    prelude::*,
    transform::systems::{mark_dirty_trees, propagate_parent_transforms, sync_simple_transforms},
};

/// The systems that bring every `GlobalTransform` up to date.
pub(crate) fn propagate() -> ScheduleConfigs<ScheduleSystem> {
    (
        mark_dirty_trees,
        propagate_parent_transforms,
        sync_simple_transforms,
    )
        .chain()
}

/// Runs them at once. An app without `TransformPlugin` has nothing to propagate.
pub(crate) fn propagate_now(world: &mut World) {
    _ = world.run_system_cached(mark_dirty_trees);
    _ = world.run_system_cached(propagate_parent_transforms);
    _ = world.run_system_cached(sync_simple_transforms);
}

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
