//! The dockyard's parts on Rapier.

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;

use super::{DENSITY, LINK_END, LINK_RADIUS, Parts};

pub(super) struct Rapier;

const DYNAMIC: (RigidBody, ColliderMassProperties) =
    (RigidBody::Dynamic, ColliderMassProperties::Density(DENSITY));

impl Parts for Rapier {
    fn ground(half_size: Vec3) -> impl Bundle {
        Collider::cuboid(half_size.x, half_size.y, half_size.z)
    }

    fn cargo(half_size: Vec3) -> impl Bundle {
        (DYNAMIC, Self::ground(half_size))
    }

    fn readouts() -> impl Bundle {
        (Velocity::default(), Sleeping::default())
    }

    fn hook() -> impl Bundle {
        RigidBody::Fixed
    }

    fn link(world: &mut World, link: Entity, above: Entity) {
        let joint = SphericalJointBuilder::new()
            .local_anchor1(LINK_END)
            .local_anchor2(-LINK_END);
        world.entity_mut(link).insert((
            DYNAMIC,
            Collider::ball(LINK_RADIUS),
            ImpulseJoint::new(above, joint),
        ));
    }

    fn ram(half_size: Vec3) -> impl Bundle {
        (RigidBody::KinematicPositionBased, Self::ground(half_size))
    }

    fn sensor(half_size: Vec3) -> impl Bundle {
        (Sensor, Self::ground(half_size))
    }
}
