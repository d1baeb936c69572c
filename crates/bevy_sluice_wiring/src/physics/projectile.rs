//! Projectiles as rigid bodies.

use bevy::{prelude::*, transform::helper::TransformHelper};
use bevy_sluice_core::{
    Reversible, ReversibleCommands, SluiceAppExt, SluiceSystems, TickMessage, TickMessages,
    TickWriter,
    physics::{Ball, Contacts, ContactsOf, Engine, PhysicsStage, Unsaved, add_stage_systems},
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

impl TickMessage for ProjectileHit {
    fn subject(&self) -> impl std::hash::Hash {
        self.element
    }
}

pub(super) fn plugin<E: Engine>(app: &mut App) {
    let schedule = app.tick_schedule();
    app.add_tick_message::<ProjectileHit>()
        .add_checkpoint_component::<Projectile>(crate::checkpoint::PART)
        .add_systems(
            schedule,
            (
                launch::<E>
                    .after(motion::advance)
                    .in_set(WiringSystems::Dispatch)
                    .in_set(crate::schedule::WhileWired),
                expire::<E>
                    .after(PhysicsStage::Results)
                    .in_set(SluiceSystems::Physics),
            ),
        );
    add_stage_systems(app, |schedule| {
        _ = schedule.add_systems(note_hits::<E>.in_set(PhysicsStage::Results))
    });
}

fn launch<E: Engine>(
    mut commands: Commands,
    (mut shots, replayed): (
        MessageReader<ProjectileFired>,
        TickMessages<ProjectileFired>,
    ),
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
    } in shots.read().chain(replayed.held_back())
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
            Unsaved,
            Reversible,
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

fn note_hits<E: Engine>(
    mut projectiles: Query<(Entity, &mut Projectile, &Transform), With<E::Collider>>,
    contacts: ContactsOf<E>,
    mut hits: TickWriter<ProjectileHit>,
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
    }
}

fn expire<E: Engine>(
    mut commands: Commands,
    mut projectiles: Query<(Entity, &mut Projectile, &Transform), With<E::Collider>>,
    mut spent: Local<Vec<([u32; 3], Entity)>>,
) {
    for (entity, mut projectile, pose) in &mut projectiles {
        projectile.ticks_left = projectile.ticks_left.saturating_sub(1);
        if projectile.ticks_left == 0 {
            spent.push((pose.translation.to_array().map(f32::to_bits), entity));
        }
    }
    // The engine's last bits depend on the order in which it loses bodies, and a rollback reshuffles the query's.
    spent.sort_unstable();
    for (_, entity) in spent.drain(..) {
        commands.entity(entity).despawn_reversibly();
    }
}
