//! Projectiles as Rapier bodies.

use bevy::{prelude::*, transform::helper::TransformHelper};
use bevy_rapier3d::prelude::*;
use bevy_sluice_core::{SluiceSystems, tick_rate};

use super::ProjectileFired;
use crate::{ProjectileSpec, WiringSystems, parts::Parts};

/// Kilograms per cubic metre: about that of water, so a shot can push a crate.
const DENSITY: f32 = 1000.0;

/// Metres between a new projectile and its element: beyond Rapier's contact margin of 0.02.
const CLEARANCE: f32 = 0.03;

/// How far from an element's origin its colliders are looked for, in metres.
const REACH: f32 = 100.0;

/// A ball that an element fired. Observe `On<Add, Projectile>` to give it a mesh, or to despawn it and
/// spawn your own. It is despawned when its lifetime ends.
#[derive(Component, Clone, Debug)]
#[non_exhaustive]
pub struct Projectile {
    /// The element that fired it.
    pub element: Entity,
    /// What was asked for.
    pub spec: ProjectileSpec,
    ticks_left: u32,
    has_hit: bool,
}

/// The first thing that a projectile touched. The projectile bounces on unless the game despawns it.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ProjectileHit {
    /// The projectile.
    pub projectile: Entity,
    /// The element that fired it.
    pub element: Entity,
    /// The entity of the collider that it hit.
    pub collider: Entity,
    /// Where its centre was, in the world.
    pub position: Vec3,
}

pub(super) fn plugin(app: &mut App) {
    app.add_message::<ProjectileHit>().add_systems(
        FixedUpdate,
        (
            launch
                .after(super::motion::advance)
                .in_set(WiringSystems::Dispatch),
            follow_flight
                .after(PhysicsSet::Writeback)
                .in_set(SluiceSystems::Physics),
        ),
    );
}

fn launch(
    mut commands: Commands,
    mut shots: MessageReader<ProjectileFired>,
    time: Res<Time<Fixed>>,
    parts: Parts,
    colliders: Query<&Collider>,
    transforms: TransformHelper,
) {
    for &ProjectileFired {
        element,
        origin,
        velocity,
        spec,
    } in shots.read()
    {
        // The shot starts where it has left the last of the element's own colliders.
        let direction = velocity.normalize_or_zero();
        let mut muzzle = 0.0_f32;
        parts.visit(element, &mut |part| {
            if let (Ok(collider), Ok(placed)) = (
                colliders.get(part),
                transforms.compute_global_transform(part),
            ) {
                let (scale, rotation, translation) = placed.to_scale_rotation_translation();
                let mut collider = collider.clone();
                collider.set_scale(scale, 10);
                let far = origin + direction * REACH;
                if let Some(back) =
                    collider.cast_ray(translation, rotation, far, -direction, REACH, true)
                {
                    muzzle = muzzle.max(REACH - back + spec.size / 2.0 + CLEARANCE);
                }
            }
        });
        let ticks_left = (f64::from(spec.lifetime) * tick_rate(&time)).round() as u32;
        commands.spawn((
            Projectile {
                element,
                spec,
                ticks_left,
                has_hit: false,
            },
            Name::new("projectile"),
            Transform::from_translation(origin + direction * muzzle).looking_to(velocity, Vec3::Y),
            RigidBody::Dynamic,
            Collider::ball(spec.size / 2.0),
            ColliderMassProperties::Density(DENSITY),
            Velocity::linear(velocity),
            GravityScale(spec.gravity),
            Ccd::enabled(),
        ));
    }
}

fn follow_flight(
    mut commands: Commands,
    mut projectiles: Query<(
        Entity,
        &mut Projectile,
        &Transform,
        &RapierColliderHandle,
        &RapierContextEntityLink,
    )>,
    contexts: Query<(&RapierContextSimulation, &RapierContextColliders)>,
    mut hits: MessageWriter<ProjectileHit>,
) {
    for (entity, mut projectile, transform, handle, context) in &mut projectiles {
        if !projectile.has_hit
            && let Ok((simulation, colliders)) = contexts.get(context.0)
            // A near miss has a contact too, but no impulse.
            && let Some(pair) = simulation.narrow_phase.contact_pairs_with(handle.0).find(|pair| pair.total_impulse_magnitude() > 0.0)
            && let other = if pair.collider1 == handle.0 { pair.collider2 } else { pair.collider1 }
            && let Some(target) = colliders.collider_entity(other)
        {
            projectile.has_hit = true;
            hits.write(ProjectileHit {
                projectile: entity,
                element: projectile.element,
                collider: target,
                position: transform.translation,
            });
        }
        projectile.ticks_left = projectile.ticks_left.saturating_sub(1);
        if projectile.ticks_left == 0 {
            commands.entity(entity).try_despawn();
        }
    }
}
