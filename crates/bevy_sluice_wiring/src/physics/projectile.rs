//! Projectiles as rigid bodies.

use bevy::{prelude::*, transform::helper::TransformHelper};
use bevy_sluice_core::{
    physics::{Ball, Contacts, ContactsOf, Engine, PhysicsStage},
    tick_rate,
};

use super::parts::Parts;
use crate::{ProjectileFired, ProjectileSpec, WiringSystems, effects::motion};

/// Kilograms per cubic metre: about that of water, so a shot can push a crate.
const DENSITY: f32 = 1000.0;

/// Metres between a new projectile and its element: beyond an engine's contact margin of 0.02.
const CLEARANCE: f32 = 0.03;

/// How far from an element's origin its colliders are looked for, in metres.
const REACH: f32 = 100.0;

/// A ball that an element fired. Observe `On<Add, Projectile>` to give it a mesh, or to despawn it and
/// spawn your own. It is despawned when its lifetime ends.
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice_wiring::*};
/// fn dress(shot: On<Add, Projectile>, mut commands: Commands, assets: Res<AssetServer>) {
///     commands.entity(shot.entity).insert(WorldAssetRoot(assets.load("dart.glb#Scene0")));
/// }
///
/// App::new().add_observer(dress);
/// ```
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

pub(super) fn plugin<E: Engine>(app: &mut App) {
    app.add_message::<ProjectileHit>().add_systems(
        FixedUpdate,
        (
            launch::<E>
                .after(motion::advance)
                .in_set(WiringSystems::Dispatch),
            follow_flight::<E>.in_set(PhysicsStage::Results),
        ),
    );
}

fn launch<E: Engine>(
    mut commands: Commands,
    mut shots: MessageReader<ProjectileFired>,
    time: Res<Time<Fixed>>,
    parts: Parts,
    colliders: Query<&E::Collider>,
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
        let inward = direction
            .is_normalized()
            .then(|| Ray3d::new(origin + direction * REACH, Dir3::new_unchecked(-direction)));
        parts.visit(element, &mut |part| {
            if let Some(inward) = inward
                && let Ok(collider) = colliders.get(part)
                && let Ok(pose) = transforms.compute_global_transform(part)
                && let Some(back) = E::cast_ray(collider, &pose, inward, REACH)
            {
                muzzle = muzzle.max(REACH - back + spec.size / 2.0 + CLEARANCE);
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
            E::ball(Ball {
                radius: spec.size / 2.0,
                density: DENSITY,
                velocity,
                gravity_scale: spec.gravity,
            }),
        ));
    }
}

fn follow_flight<E: Engine>(
    mut commands: Commands,
    mut projectiles: Query<(Entity, &mut Projectile, &Transform), With<E::Collider>>,
    contacts: ContactsOf<E>,
    mut hits: MessageWriter<ProjectileHit>,
) {
    for (entity, mut projectile, transform) in &mut projectiles {
        if !projectile.has_hit
            && let Some(target) = contacts.pressed_by(entity)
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
