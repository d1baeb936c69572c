//! Finds what each character stands on, and carries it along a conveyor.

use bevy::prelude::*;
use bevy_rapier3d::{
    parry::query::{DefaultQueryDispatcher, ShapeCastOptions},
    prelude::{
        CharacterLength, KinematicCharacterController, RapierColliderHandle, RapierConfiguration,
        RapierContextColliders, RapierContextEntityLink, RapierContextSimulation,
        RapierRigidBodyHandle, RapierRigidBodySet,
    },
    rapier::prelude::{Pose, QueryFilter},
};

use bevy_sluice_core::{Timeline, physics::PhysicsStep};

use crate::{
    Footing,
    footing::{GROUND_SLACK, LEAST_UPWARD},
    model::Table,
};

pub(super) fn ride_belts(
    mut characters: Query<(
        &Footing,
        &mut KinematicCharacterController,
        &RapierContextEntityLink,
    )>,
    contexts: Query<&RapierConfiguration>,
    (step, timeline): (Res<PhysicsStep>, Res<Timeline>),
) {
    // The footing is from before the snapshot.
    if timeline.is_resuming() {
        return;
    }
    for (footing, mut controller, context) in &mut characters {
        let is_running = contexts
            .get(context.0)
            .is_ok_and(|configuration| configuration.physics_pipeline_active);
        if let Some(velocity) = footing.carried_at().filter(|_| is_running) {
            *controller.translation.get_or_insert_default() += velocity * step.seconds;
        }
    }
}

pub(super) fn find_footing(
    mut characters: Query<(
        &mut Footing,
        &KinematicCharacterController,
        &GlobalTransform,
        &RapierContextEntityLink,
        Option<&RapierColliderHandle>,
        Option<&RapierRigidBodyHandle>,
    )>,
    contexts: Query<(
        &RapierContextSimulation,
        &RapierContextColliders,
        &RapierRigidBodySet,
    )>,
    table: Res<Table>,
) {
    for (mut footing, controller, place, context, collider, body) in &mut characters {
        let found = contexts
            .get(context.0)
            .ok()
            .and_then(|(simulation, colliders, bodies)| {
                let (colliders, bodies) = (&colliders.colliders, &bodies.bodies);
                let own = collider.and_then(|handle| colliders.get(handle.0));
                let (shape, pose) = match &controller.custom_shape {
                    Some((shape, translation, rotation)) => (
                        &*shape.raw,
                        Pose::from_parts(place.translation(), place.rotation())
                            * Pose::from_parts(*translation, *rotation),
                    ),
                    None => (own?.shape(), *own?.position()),
                };
                let filter = QueryFilter {
                    flags: controller.filter_flags,
                    groups: controller.filter_groups.map(Into::into),
                    exclude_collider: collider.map(|handle| handle.0),
                    exclude_rigid_body: body
                        .map(|handle| handle.0)
                        .or(own.and_then(|own| own.parent())),
                    predicate: None,
                };
                let up = controller.up.try_normalize()?;
                let offset = match controller.offset {
                    CharacterLength::Absolute(offset) => offset,
                    CharacterLength::Relative(share) => {
                        share * shape.compute_local_aabb().extents().dot(up.abs())
                    }
                };
                // It ignores what it only touches sideways.
                let options = ShapeCastOptions {
                    target_distance: 0.9 * offset,
                    max_time_of_impact: 0.2 * offset + GROUND_SLACK,
                    stop_at_penetration: false,
                    ..default()
                };
                let pipeline = simulation.broad_phase.as_query_pipeline(
                    &DefaultQueryDispatcher,
                    bodies,
                    colliders,
                    filter.exclude_sensors(),
                );
                let (handle, hit) = pipeline
                    .cast_shape(&pose, -up, shape, options)
                    .filter(|(_, hit)| hit.normal1.dot(up) > LEAST_UPWARD)?;

                let (own, below) = (
                    own.and_then(|own| table.side(own)),
                    table.side(colliders.get(handle)?)?,
                );
                Some(Footing::on(&table, own, below, hit.witness1, hit.normal1))
            });
        footing.set_if_neq(found.unwrap_or_default());
    }
}
