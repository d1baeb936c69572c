//! Avian's bodies, between its taking in the game's edits and its step.

use avian3d::{
    dynamics::{integrator::VelocityIntegrationData, solver::solver_body::SolverBodyInertia},
    parry::shape::SharedShape,
    prelude::*,
};
use bevy::{
    ecs::{query::QueryData, system::SystemParam},
    prelude::*,
};

use super::sleep::Waker;
use crate::physics::{Bodies, BodyKind, BodyMotion, BodyState, PosedShape};

#[derive(QueryData)]
struct Body {
    kind: &'static RigidBody,
    pose: (&'static Position, &'static Rotation),
    velocities: (&'static LinearVelocity, &'static AngularVelocity),
    mass: &'static ComputedMass,
    inertia: &'static ComputedAngularInertia,
    centre: &'static ComputedCenterOfMass,
    locks: Option<&'static LockedAxes>,
    gravity_scale: Option<&'static GravityScale>,
    colliders: Option<&'static RigidBodyColliders>,
    is_asleep: Has<Sleeping>,
    is_disabled: Has<RigidBodyDisabled>,
}

impl BodyItem<'_, '_> {
    fn pose(&self) -> Isometry3d {
        Isometry3d::new(self.pose.0.0, self.pose.1.0)
    }

    fn inverse_inertia(&self) -> Mat3A {
        let (turned, locks) = (
            self.inertia.rotated(self.pose.1.0),
            self.locks.copied().unwrap_or_default(),
        );
        let locked = SolverBodyInertia::new(self.mass.inverse(), turned.inverse(), locks, 0, true);
        locked.effective_inv_angular_inertia().to_mat3().into()
    }
}

/// Avian's [`Bodies`].
#[derive(SystemParam)]
pub struct AvianBodies<'w, 's> {
    bodies: Query<'w, 's, Body>,
    solids: Query<
        'w,
        's,
        (Entity, &'static Collider, &'static ColliderTransform),
        (Without<Sensor>, Without<ColliderDisabled>),
    >,
    characters:
        Query<'w, 's, (&'static Collider, &'static GlobalTransform), With<super::AvianCharacter>>,
    accelerations: Query<'w, 's, &'static mut VelocityIntegrationData>,
    waker: Waker<'w, 's>,
    gravity: Res<'w, Gravity>,
    clock: Res<'w, Time<Physics>>,
}

impl Bodies<SharedShape> for AvianBodies<'_, '_> {
    fn state(&self, body: Entity) -> Option<BodyState> {
        let body = self
            .bodies
            .get(body)
            .ok()
            .filter(|_| !self.clock.is_paused())?;
        Some(BodyState {
            kind: match body.kind {
                RigidBody::Dynamic => BodyKind::Dynamic,
                RigidBody::Kinematic => BodyKind::Kinematic,
                RigidBody::Static => BodyKind::Fixed,
            },
            is_enabled: !body.is_disabled,
            is_asleep: body.is_asleep,
            pose: body.pose(),
            motion: BodyMotion {
                centre: body.pose().transform_point(body.centre.0),
                velocity: body.velocities.0.0.into(),
                spin: body.velocities.1.0.into(),
            },
            mass: body.mass.value(),
            inverse_inertia: body.inverse_inertia(),
            gravity: self.gravity.0 * body.gravity_scale.map_or(1.0, |scale| scale.0),
        })
    }

    fn solids(&self, entity: Entity) -> impl Iterator<Item = PosedShape<'_, SharedShape>> + Clone {
        let body = self.bodies.get(entity).ok();
        let pose = body.as_ref().map(BodyItem::pose).unwrap_or_default();
        let parts = body.and_then(|body| body.colliders).into_iter().flatten();
        parts.filter_map(move |part| {
            let (part, collider, offset) = self.solids.get(part).ok()?;
            Some(PosedShape {
                entity: part,
                shape: collider.shape_scaled(),
                // A child's own pose lags its body's until the step starts.
                pose: match part == entity {
                    true => pose,
                    false => pose * Isometry3d::new(offset.translation, offset.rotation.0),
                },
            })
        })
    }

    fn character(&self, entity: Entity) -> Option<PosedShape<'_, SharedShape>> {
        let (collider, place) = self.characters.get(entity).ok()?;
        Some(PosedShape {
            entity,
            shape: collider.shape_scaled(),
            pose: place.to_isometry(),
        })
    }

    fn push(&mut self, entity: Entity, force: Vec3, torque: Vec3, wakes: bool) {
        if let Ok(body) = self.bodies.get(entity)
            && let Ok(mut accelerations) = self.accelerations.get_mut(entity)
        {
            accelerations.apply_linear_acceleration(body.mass.inverse() * force);
            accelerations.apply_angular_acceleration(body.inverse_inertia() * torque);
        }
        if wakes {
            self.wake(entity);
        }
    }

    fn wake(&mut self, body: Entity) {
        self.waker.wake(body);
    }
}
