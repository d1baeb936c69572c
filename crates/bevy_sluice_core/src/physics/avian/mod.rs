//! Avian as an [`Engine`].

mod bodies;
mod checkpoint;
mod colliders;
mod contacts;
pub(super) mod easing;
mod movers;
mod origin;
mod plugin;
mod restart;
mod retirement;
mod schedule;
#[path = "../parry/shapes.rs"]
#[allow(
    clippy::duplicate_mod,
    reason = "each engine has its own version of Parry"
)]
mod shapes;
mod shots;
mod simulation;
mod sleep;

use avian3d::{
    parry::{self, shape::SharedShape},
    prelude::*,
};
use bevy::prelude::*;

use super::{
    AuthoredMass, Ball, Engine, MeshCollider, SCALED_SUBDIVISIONS, TriangleList, Velocities,
};
use crate::lineage;

pub use colliders::{Placed, PlacedItem};
#[cfg(feature = "rapier")]
pub(super) use plugin::warn_of_strays;
pub(super) use plugin::{finish, has_avian};
pub use sleep::Waker;

/// Marks a character that your game moves on Avian, which has no component of its own for one.
///
/// It needs a `Collider`. It then knows what it stands on and how deep it is in water, and it rides conveyors.
///
/// ```
/// # use {avian3d::prelude::*, bevy_sluice_core::*};
/// let player = (RigidBody::Kinematic, Collider::capsule(0.3, 1.2), AvianCharacter::default());
/// ```
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Default, Clone)]
#[require(Transform)]
#[non_exhaustive]
#[type_path = "bevy_sluice_core"]
pub struct AvianCharacter {}

/// Avian, through `avian3d`.
pub struct Avian;

/// This runs also when the app adds Avian itself.
pub(super) fn build(app: &mut App) {
    // A despawn runs observers in the order that their components were registered. If `ColliderOf` comes first, Avian
    // keeps the collider's bounds in its trees, where they hide real pairs.
    app.world_mut().register_component::<Collider>();
    super::add_engine::<Avian>(app);
    app.register_type::<AvianCharacter>();
    schedule::build(app);
    checkpoint::build(app);
    origin::build(app);
}

impl Engine for Avian {
    type Body = RigidBody;
    type Collider = Collider;
    type Character = AvianCharacter;
    type Shape = SharedShape;
    type Contacts = contacts::AvianContacts<'static, 'static>;
    type ContactFilters = ();
    type Bodies = bodies::AvianBodies<'static, 'static>;

    fn is_touched(world: &World, collider: Entity) -> bool {
        world
            .get_resource()
            .is_some_and(|graph| contacts::is_touched(graph, collider))
    }

    fn is_dynamic(body: &RigidBody) -> bool {
        body.is_dynamic()
    }

    fn is_asleep(world: &World, body: Entity) -> bool {
        world.get::<Sleeping>(body).is_some()
    }

    // Avian wakes a body with each new contact, and every contact is new after a restart.
    fn restart(world: &mut World, _sleep: Vec<(Entity, bool)>) {
        restart::request(world);
    }

    fn velocities(world: &World, body: Entity) -> Velocities {
        Velocities {
            linear: world
                .get(body)
                .map_or(Vec3::ZERO, |&LinearVelocity(linear)| linear),
            angular: world
                .get(body)
                .map_or(Vec3::ZERO, |&AngularVelocity(angular)| angular),
        }
    }

    fn set_velocities(body: &mut EntityWorldMut, Velocities { linear, angular }: Velocities) {
        // A static body's velocity counts too, in how early its contacts are found.
        if body.contains::<RigidBody>() {
            body.insert((LinearVelocity(linear), AngularVelocity(angular)));
        }
    }

    fn cuboid(half_size: Vec3) -> Collider {
        SharedShape::cuboid(half_size.x, half_size.y, half_size.z).into()
    }

    fn mesh(kind: MeshCollider, (vertices, indices): TriangleList) -> Option<Collider> {
        match kind {
            MeshCollider::Triangles => Collider::try_trimesh_with_config(
                vertices,
                indices,
                TrimeshFlags::FIX_INTERNAL_EDGES,
            )
            .ok(),
            MeshCollider::ConvexHull => Collider::convex_hull(vertices),
        }
    }

    // Things pass through a collider that has no body.
    fn make_solid(entity: &mut EntityWorldMut, collider: Collider) {
        let world = entity.world();
        let has_body =
            lineage(world, entity.id()).any(|member| world.get::<RigidBody>(member).is_some());
        match has_body {
            true => entity.insert(collider),
            false => entity.insert((RigidBody::Static, collider)),
        };
    }

    fn make_body(entity: &mut EntityWorldMut, shape: SharedShape, mass: AuthoredMass) {
        entity
            .insert((
                Mass(mass.mass),
                CenterOfMass(mass.centre),
                AngularInertia::new(mass.inertia),
            ))
            .insert_if_new(RigidBody::Dynamic)
            .insert(Collider::from(shape));
    }

    fn unmake_body(entity: &mut EntityWorldMut) {
        entity.remove::<(RigidBody, Collider, Mass, CenterOfMass, AngularInertia)>();
    }

    fn follow_transforms<C: Component>(app: &mut App) {
        movers::follow::<C>(app);
    }

    fn ball(ball: Ball) -> impl Bundle {
        (
            RigidBody::Dynamic,
            Collider::sphere(ball.radius),
            ColliderDensity(ball.density),
            LinearVelocity(ball.velocity),
            GravityScale(ball.gravity_scale),
            shots::Shot,
        )
    }

    fn cast_ray(
        collider: &Collider,
        pose: &GlobalTransform,
        ray: Ray3d,
        reach: f32,
    ) -> Option<f32> {
        let (pose, mut collider) = (pose.compute_transform(), collider.clone());
        collider.set_scale(pose.scale, SCALED_SUBDIVISIONS);
        let hit = collider.cast_ray(
            pose.translation,
            pose.rotation,
            ray.origin,
            *ray.direction,
            reach,
            true,
        );
        hit.map(|(distance, _)| distance)
    }
}
