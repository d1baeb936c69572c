//! Rapier's worlds, for the systems that act on its bodies.

use bevy::prelude::*;
use bevy_rapier3d::{
    prelude::{
        RapierConfiguration, RapierContextColliders, RapierContextSimulation, RapierRigidBodySet,
    },
    rapier::prelude::{ColliderSet, RigidBodyHandle, RigidBodySet},
};

pub(super) type Contexts<'w, 's> = Query<
    'w,
    's,
    (
        &'static RapierContextSimulation,
        &'static RapierContextColliders,
        &'static mut RapierRigidBodySet,
        &'static RapierConfiguration,
    ),
>;

/// The worlds that are not paused.
pub(super) fn running<'a>(
    contexts: &'a mut Contexts,
) -> impl Iterator<
    Item = (
        &'a RapierContextSimulation,
        &'a ColliderSet,
        &'a mut RigidBodySet,
    ),
> {
    let active = contexts
        .iter_mut()
        .filter(|(.., configuration)| configuration.physics_pipeline_active);
    active.map(|(simulation, colliders, bodies, _)| {
        (
            simulation,
            &colliders.colliders,
            &mut bodies.into_inner().bodies,
        )
    })
}

pub(super) fn wake(bodies: &mut RigidBodySet, handle: RigidBodyHandle) {
    if bodies.get(handle).is_some_and(|body| body.is_dynamic()) {
        bodies[handle].wake_up(true);
    }
}
