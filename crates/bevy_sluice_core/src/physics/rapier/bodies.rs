//! Rapier's bodies, between its taking in the game's edits and its step.

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_rapier3d::{
    parry::shape::SharedShape,
    prelude::{
        Collider, KinematicCharacterController, RapierConfiguration, RapierContextColliders,
        RapierContextEntityLink, RapierRigidBodyHandle, RapierRigidBodySet,
    },
    rapier::prelude::{ColliderSet, Pose, RigidBody, RigidBodyHandle},
};

use crate::physics::{Bodies, BodyKind, BodyMotion, BodyState, PlacedCollider, PosedShape};

/// The game's own force and torque on each body that ours were added to, with the body's context.
#[derive(Resource, Default)]
pub(super) struct OwnForces(Vec<(Entity, RigidBodyHandle, [Vec3; 2])>);

/// Rapier's [`Bodies`].
#[derive(SystemParam)]
pub struct RapierBodies<'w, 's> {
    handles: Query<
        'w,
        's,
        (
            &'static RapierRigidBodyHandle,
            &'static RapierContextEntityLink,
        ),
    >,
    contexts: Query<
        'w,
        's,
        (
            &'static mut RapierRigidBodySet,
            &'static RapierContextColliders,
            &'static RapierConfiguration,
        ),
    >,
    characters: Query<
        'w,
        's,
        (
            &'static KinematicCharacterController,
            &'static GlobalTransform,
            Option<&'static Collider>,
        ),
    >,
    own_forces: ResMut<'w, OwnForces>,
}

impl RapierBodies<'_, '_> {
    fn find(&self, body: Entity) -> Option<(&RigidBody, &ColliderSet, &RapierConfiguration)> {
        let (handle, link) = self.handles.get(body).ok()?;
        let (bodies, colliders, configuration) = self.contexts.get(link.0).ok()?;
        Some((
            bodies.bodies.get(handle.0)?,
            &colliders.colliders,
            configuration,
        ))
    }
}

impl Bodies<SharedShape> for RapierBodies<'_, '_> {
    fn state(&self, body: Entity) -> Option<BodyState> {
        let (body, _, configuration) = self
            .find(body)
            .filter(|(.., configuration)| configuration.physics_pipeline_active)?;
        let inverse = body.mass_properties().effective_world_inv_inertia;
        Some(BodyState {
            kind: match (body.is_dynamic(), body.is_fixed()) {
                (true, _) => BodyKind::Dynamic,
                (_, true) => BodyKind::Fixed,
                _ => BodyKind::Kinematic,
            },
            is_enabled: body.is_enabled(),
            is_asleep: body.is_sleeping(),
            pose: isometry(*body.position()),
            motion: BodyMotion {
                centre: (body.position() * body.local_center_of_mass()).into(),
                velocity: body.linvel().into(),
                spin: body.angvel().into(),
            },
            mass: body.mass(),
            inverse_inertia: Mat3A::from_cols(
                vec3a(inverse.m11, inverse.m12, inverse.m13),
                vec3a(inverse.m12, inverse.m22, inverse.m23),
                vec3a(inverse.m13, inverse.m23, inverse.m33),
            ),
            gravity: configuration.gravity * body.gravity_scale(),
        })
    }

    fn solids(&self, entity: Entity) -> impl Iterator<Item = PosedShape<'_, SharedShape>> + Clone {
        self.find(entity)
            .into_iter()
            .flat_map(move |(body, colliders, _)| {
                body.colliders().iter().filter_map(move |&handle| {
                    let collider = colliders
                        .get(handle)
                        .filter(|collider| collider.is_enabled() && !collider.is_sensor())?;
                    Some(PosedShape {
                        entity: collider.entity().unwrap_or(entity),
                        shape: collider.shared_shape(),
                        // A collider's own pose lags a body that the game has moved.
                        pose: isometry(body.position() * collider.position_wrt_parent()?),
                    })
                })
            })
    }

    fn character(&self, entity: Entity) -> Option<PosedShape<'_, SharedShape>> {
        let (controller, place, own) = self.characters.get(entity).ok()?;
        let (collider, offset) = match &controller.custom_shape {
            Some((collider, translation, rotation)) => {
                (collider, Pose::from_parts(*translation, *rotation))
            }
            None => (own?, Pose::IDENTITY),
        };
        Some(PosedShape {
            entity,
            shape: &collider.raw,
            pose: isometry(Pose::from_parts(place.translation(), place.rotation()) * offset),
        })
    }

    fn push(&mut self, body: Entity, force: Vec3, torque: Vec3, wakes: bool) {
        if let Ok((handle, link)) = self.handles.get(body)
            && let Ok((mut set, ..)) = self.contexts.get_mut(link.0)
            && let Some(body) = set.bodies.get_mut(handle.0)
        {
            self.own_forces
                .0
                .push((link.0, handle.0, [body.user_force(), body.user_torque()]));
            body.add_force(force, wakes);
            body.add_torque(torque, false);
        }
    }

    fn wake(&mut self, body: Entity) {
        if let Ok((handle, link)) = self.handles.get(body)
            && let Ok((mut set, ..)) = self.contexts.get_mut(link.0)
            && let Some(body) = set.bodies.get_mut(handle.0)
        {
            body.wake_up(true);
        }
    }
}

fn isometry(pose: Pose) -> Isometry3d {
    Isometry3d::new(pose.translation, pose.rotation)
}

/// Rapier keeps a force until it is reset. An impulse would do without this, but leaves a resting body with a speed.
pub(super) fn take_back_forces(
    mut own_forces: ResMut<OwnForces>,
    mut contexts: Query<&mut RapierRigidBodySet>,
) {
    // The earliest record of a body that was pushed twice is the game's own, so it goes in last.
    for (context, handle, [force, torque]) in own_forces.0.drain(..).rev() {
        if let Ok(mut set) = contexts.get_mut(context)
            && let Some(body) = set.bodies.get_mut(handle)
        {
            body.reset_forces(false);
            body.reset_torques(false);
            body.add_force(force, false);
            body.add_torque(torque, false);
        }
    }
}
