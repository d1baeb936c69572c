//! The dockyard's parts on Avian.

use avian3d::prelude::*;
use bevy::prelude::*;

use super::{DENSITY, LINK_END, LINK_RADIUS, Parts};

pub(super) struct Avian;

const DYNAMIC: (RigidBody, ColliderDensity) = (RigidBody::Dynamic, ColliderDensity(DENSITY));

fn cuboid(half_size: Vec3) -> Collider {
    Cuboid { half_size }.into()
}

impl Parts for Avian {
    fn ground(half_size: Vec3) -> impl Bundle {
        (RigidBody::Static, cuboid(half_size))
    }

    fn cargo(half_size: Vec3) -> impl Bundle {
        (DYNAMIC, cuboid(half_size))
    }

    fn readouts() -> impl Bundle {
        (CollidingEntities::default(), CollisionEventsEnabled)
    }

    fn hook() -> impl Bundle {
        RigidBody::Static
    }

    fn link(world: &mut World, link: Entity, above: Entity) {
        world
            .entity_mut(link)
            .insert((DYNAMIC, Collider::sphere(LINK_RADIUS)));
        world.spawn(
            SphericalJoint::new(above, link)
                .with_local_anchor1(LINK_END)
                .with_local_anchor2(-LINK_END),
        );
    }

    fn ram(half_size: Vec3) -> impl Bundle {
        (RigidBody::Kinematic, cuboid(half_size))
    }

    fn sensor(half_size: Vec3) -> impl Bundle {
        (Sensor, cuboid(half_size))
    }
}
