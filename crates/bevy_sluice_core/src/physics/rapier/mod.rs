//! Rapier as an [`Engine`].

mod arrivals;
mod bodies;
mod checkpoint;
mod colliders;
mod contacts;
mod context;
mod plugin;
mod restart;
mod schedule;
#[path = "../parry/shapes.rs"]
#[allow(
    clippy::duplicate_mod,
    reason = "each engine has its own version of Parry"
)]
mod shapes;

use bevy::prelude::*;
use bevy_rapier3d::{
    parry::{self, shape::SharedShape},
    prelude::{
        Ccd, Collider, ColliderMassProperties, GravityScale, KinematicCharacterController,
        MassProperties, RapierColliderHandle, RapierContextEntityLink, RapierRigidBodyHandle,
        RapierRigidBodySet, RigidBody, TriMeshFlags, Velocity,
    },
};

pub use super::PhysicsStage as RapierSystems;
use super::{
    AuthoredMass, Ball, Engine, MeshCollider, SCALED_SUBDIVISIONS, TriangleList, Velocities,
};
pub use contacts::{ContactGraph, Manifold, Pair};
pub(crate) use plugin::finish;
#[cfg(feature = "avian")]
pub(super) use plugin::warn_of_strays;
pub use plugin::{RapierTickPlugin, has_rapier, request_rapier};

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
    schedule::build(app);
    checkpoint::build(app);
    app.add_observer(shift_kinematic_bodies);
}

/// Other bodies are teleported by their transforms. These would sweep there in one tick, and fling what they carry.
fn shift_kinematic_bodies(
    shift: On<crate::OriginShifted>,
    mut sets: Query<&mut RapierRigidBodySet>,
) {
    for mut set in &mut sets {
        for (_, body) in set
            .bodies
            .iter_mut()
            .filter(|(_, body)| body.is_kinematic())
        {
            body.set_translation(body.translation() - shift.by, false);
        }
    }
}

/// A body as Rapier has it.
fn simulated(world: &World, body: Entity) -> Option<&bevy_rapier3d::rapier::prelude::RigidBody> {
    let set = world.get::<RapierRigidBodySet>(world.get::<RapierContextEntityLink>(body)?.0)?;
    set.bodies.get(world.get::<RapierRigidBodyHandle>(body)?.0)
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

    fn is_dynamic(body: &RigidBody) -> bool {
        *body == RigidBody::Dynamic
    }

    fn is_asleep(world: &World, body: Entity) -> bool {
        simulated(world, body).is_some_and(|body| body.is_sleeping())
    }

    fn restart(world: &mut World, sleep: Vec<(Entity, bool)>) {
        world.insert_resource(restart::Restart(Some(sleep.into_iter().collect())));
    }

    fn velocities(world: &World, body: Entity) -> Velocities {
        // Rapier writes the component only if the game has added it.
        match (world.get::<Velocity>(body), simulated(world, body)) {
            (Some(&Velocity { linear, angular }), _) => Velocities { linear, angular },
            (None, Some(body)) => Velocities {
                linear: body.linvel(),
                angular: body.angvel(),
            },
            (None, None) => default(),
        }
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

    fn mesh(kind: MeshCollider, (vertices, indices): TriangleList) -> Option<Collider> {
        match kind {
            MeshCollider::Triangles => {
                Collider::trimesh_with_flags(vertices, indices, TriMeshFlags::FIX_INTERNAL_EDGES)
                    .ok()
            }
            MeshCollider::ConvexHull => Collider::convex_hull(&vertices),
        }
    }

    fn make_body(entity: &mut EntityWorldMut, shape: SharedShape, mass: AuthoredMass) {
        let mass = ColliderMassProperties::MassProperties(MassProperties {
            local_center_of_mass: mass.centre,
            mass: mass.mass,
            principal_inertia: mass.inertia,
            ..default()
        });
        entity
            .insert((Collider::from(shape), mass))
            .insert_if_new((RigidBody::Dynamic, Velocity::zero()));
    }

    fn unmake_body(entity: &mut EntityWorldMut) {
        entity.remove::<(RigidBody, Collider, ColliderMassProperties)>();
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
