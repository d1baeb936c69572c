//! Materials: like crates on like ramps, of ice, wood and rubber.

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use bevy_sluice::prelude::*;
use sluice_examples::{Report, scenery::*};

use crate::QUAY;

const SLOPE_DEGREES: f32 = 24.0;
const RAMP: Vec3 = vec3(3.4, 0.12, 1.2);
const CRATE: f32 = 0.7;

/// Where the ice ramp meets the quay.
pub const FOOT: Vec3 = vec3(3.6, QUAY, 2.2);

/// Where a crate starts each round.
#[derive(Component)]
pub struct Start(Transform);

pub fn build(world: &mut World) {
    let surface = |friction, friction_combine| PhysicsMaterial {
        friction,
        friction_combine,
        ..default()
    };
    // Against a crate's 0.5 these give 0.04, 0.41 and 0.9. The slope holds a crate from 0.445.
    let ramps = [
        (
            "ice",
            surface(0.04, CombineMode::Min),
            (Finish::Gloss, vec3(0.55, 0.78, 0.9)),
        ),
        (
            "wood",
            surface(0.32, CombineMode::Average),
            (Finish::Planks, vec3(0.5, 0.33, 0.17)),
        ),
        (
            "rubber",
            surface(0.9, CombineMode::Max),
            (Finish::Plaster, vec3(0.03, 0.03, 0.035)),
        ),
    ];
    for (index, (name, material, coat)) in ramps.into_iter().enumerate() {
        let foot = Transform::from_translation(FOOT + Vec3::Z * 1.7 * index as f32)
            .with_rotation(Quat::from_rotation_z(SLOPE_DEGREES.to_radians()));
        let half = RAMP / 2.0;
        let ramp = Kit::build(world, |kit| kit.block(coat, -half, half));
        let place = foot * Transform::from_xyz(half.x, -half.y, 0.0);
        world.entity_mut(ramp).insert((
            Name::new(name),
            place,
            Collider::cuboid(half.x, half.y, half.z),
            material,
        ));
        Kit::build(world, |kit| {
            for top in [-0.5, 0.5].map(|z| foot * vec3(RAMP.x - 0.2, -RAMP.y, z)) {
                kit.pole(
                    (Finish::Planks, vec3(0.3, 0.2, 0.12)),
                    top.with_y(QUAY),
                    top,
                    [0.06; 2],
                );
            }
        });

        let start = foot * Transform::from_xyz(RAMP.x - 0.55, CRATE / 2.0, 0.0);
        let body = (
            RigidBody::Dynamic,
            Collider::cuboid(CRATE / 2.0, CRATE / 2.0, CRATE / 2.0),
            ColliderMassProperties::Mass(30.0),
            Velocity::zero(),
        );
        let cargo = Kit::build(world, |kit| kit.crate_box(CRATE));
        world.entity_mut(cargo).insert((
            Name::new(format!("crate on {name}")),
            start,
            Start(start),
            body,
            PhysicsMaterial::DEFAULT,
        ));
        Report::add(world, format!("slid_on_{name}"), move |world| {
            format!(
                "{:.2}",
                world
                    .get::<Transform>(cargo)
                    .map_or(f32::NAN, |now| now.translation.distance(start.translation))
            )
        });
    }
}

pub fn reset_crates(mut crates: Query<(&Start, &mut Transform, &mut Velocity)>) {
    for (Start(start), mut transform, mut velocity) in &mut crates {
        (*transform, *velocity) = (*start, Velocity::zero());
    }
}
