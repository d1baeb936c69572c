//! Rapier as an [`Engine`].

mod arrivals;
mod bodies;
mod contacts;
mod plugin;
mod shapes;

use bevy::prelude::*;
use bevy_rapier3d::{
    parry::shape::SharedShape,
    prelude::{
        Ccd, Collider, ColliderMassProperties, GravityScale, KinematicCharacterController,
        RapierColliderHandle, RapierContextEntityLink, RapierRigidBodyHandle, RapierRigidBodySet,
        RigidBody, Velocity,
    },
};

pub use super::PhysicsStage as RapierSystems;
use super::{Ball, Engine, Velocities};
pub use contacts::{ContactGraph, Manifold, Pair};
pub(crate) use plugin::finish;
pub use plugin::{RapierTickPlugin, request_rapier};

/// The facets of a curved shape under a scale that is not uniform, as Rapier's default has it.
const SCALED_SUBDIVISIONS: u32 = 10;

/// Rapier, through `bevy_rapier3d`.
pub struct Rapier;

impl Rapier {
    /// Has Rapier added at start-up if nothing else has added it, for a plugin that needs no hooks.
    pub fn request(app: &mut App) {
        request_rapier::<bevy_rapier3d::prelude::NoUserData>(app);
    }
}

/// This runs also when the app adds Rapier itself.
pub(crate) fn build(app: &mut App) {
    super::add_engine::<Rapier>(app);
    plugin::order_stages(app);
}

impl Engine for Rapier {
    type Body = RigidBody;
    type Collider = Collider;
    type Character = KinematicCharacterController;
    type Shape = SharedShape;
    type Contacts = contacts::RapierContacts<'static, 'static>;
    type ContactFilters = contacts::RapierContactFilters<'static, 'static>;
    type Bodies = bodies::RapierBodies<'static, 'static>;

    fn is_touched(world: &World, collider: Entity) -> bool {
        let link = world.get::<RapierContextEntityLink>(collider);
        link.and_then(|link| world.get(link.0))
            .zip(world.get::<RapierColliderHandle>(collider))
            .is_some_and(|(simulation, handle)| ContactGraph::of(simulation).is_touched(handle.0))
    }

    fn velocities(world: &World, body: Entity) -> Velocities {
        // Rapier writes the component only if the game has added it.
        let simulated = || {
            let set =
                world.get::<RapierRigidBodySet>(world.get::<RapierContextEntityLink>(body)?.0)?;
            let body = set
                .bodies
                .get(world.get::<RapierRigidBodyHandle>(body)?.0)?;
            Some(Velocity {
                linear: body.linvel(),
                angular: body.angvel(),
            })
        };
        let Velocity { linear, angular } = world
            .get(body)
            .copied()
            .or_else(simulated)
            .unwrap_or_default();
        Velocities { linear, angular }
    }

    fn set_velocities(body: &mut EntityWorldMut, Velocities { linear, angular }: Velocities) {
        if matches!(
            body.get(),
            Some(RigidBody::Dynamic | RigidBody::KinematicVelocityBased)
        ) {
            body.insert(Velocity { linear, angular });
        }
    }

    fn cuboid(half_size: Vec3) -> Collider {
        Collider::cuboid(half_size.x, half_size.y, half_size.z)
    }

    fn ball(ball: Ball) -> impl Bundle {
        (
            RigidBody::Dynamic,
            Collider::ball(ball.radius),
            ColliderMassProperties::Density(ball.density),
            Velocity::linear(ball.velocity),
            GravityScale(ball.gravity_scale),
            Ccd::enabled(),
        )
    }

    fn cast_ray(
        collider: &Collider,
        pose: &GlobalTransform,
        ray: Ray3d,
        reach: f32,
    ) -> Option<f32> {
        let (scale, rotation, translation) = pose.to_scale_rotation_translation();
        let mut collider = collider.clone();
        collider.set_scale(scale, SCALED_SUBDIVISIONS);
        collider.cast_ray(
            translation,
            rotation,
            ray.origin,
            *ray.direction,
            reach,
            true,
        )
    }
}
