//! Builds Avian's world anew after a snapshot, so that nothing of an app's past decides its future.

use avian3d::{
    collision::collider::EnlargedAabb,
    dynamics::{
        integrator::VelocityIntegrationData,
        solver::xpbd::joints::{PrismaticJointSolverData, RevoluteJointSolverData},
    },
    physics_transform::PhysicsTransformConfig,
    prelude::*,
};
use bevy::{ecs::component::Mutable, prelude::*};

use super::simulation::{Graphs, Members};
use crate::{hierarchy::propagate_now, physics::SCALED_SUBDIVISIONS};

/// It is there until the step after a snapshot. The world is built anew then too, since circuits put back what they move only on the tick.
#[derive(Resource, Clone)]
pub(super) struct Restart;

pub(super) fn request(world: &mut World) {
    // Avian leaves a little of gravity here while a body sleeps.
    reset::<VelocityIntegrationData>(world);
    // A game may move its characters by spatial queries before that step.
    if world.contains_resource::<ContactGraph>() {
        propagate_now(world);
        restart(world);
    }
    world.insert_resource(Restart);
}

pub(super) fn restart(world: &mut World) {
    world.remove_resource::<Restart>();
    let mut members = Members::of(world);
    members.sort_by_place(world);
    members.withdraw(world);
    Graphs::default().put_in(world);
    reset::<SleepTimer>(world);
    reset::<CollidingEntities>(world);
    reset::<PrismaticJointSolverData>(world);
    reset::<RevoluteJointSolverData>(world);
    _ = world.run_system_cached(take_poses);

    members.admit(world);
}

pub(super) fn reset<C: Component<Mutability = Mutable> + Default>(world: &mut World) {
    world
        .query::<&mut C>()
        .iter_mut(world)
        .for_each(|mut value| *value = default());
}

/// Avian keeps a pose that is close to the transform's, and bounds that have grown round earlier poses.
fn take_poses(
    mut placed: Query<(
        Entity,
        &GlobalTransform,
        &mut Position,
        &mut Rotation,
        Option<(&mut Collider, &mut EnlargedAabb)>,
    )>,
    (roots, config): (
        Query<&Transform, Without<ChildOf>>,
        Res<PhysicsTransformConfig>,
    ),
) {
    for (entity, place, mut position, mut rotation, collider) in &mut placed {
        let pose = place.compute_transform();
        (position.0, rotation.0) = (pose.translation, pose.rotation);
        if let Some((mut collider, mut enlarged)) = collider {
            // Until its first step, a collider has the rounded scale of its `GlobalTransform`.
            if let Ok(root) = roots.get(entity)
                && config.transform_to_collider_scale
                && root.scale != collider.scale()
            {
                collider.set_scale(root.scale, SCALED_SUBDIVISIONS);
            }
            *enlarged = EnlargedAabb::new(collider.aabb(pose.translation, pose.rotation));
        }
    }
}
