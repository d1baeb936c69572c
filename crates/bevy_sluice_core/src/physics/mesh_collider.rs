//! Colliders made from the meshes of a level.

use bevy::prelude::*;

use super::{Engine, TriangleList};
use crate::{Models, Pending, WarnOnce};

/// Gives this entity a collider made from the meshes at and under it, once they have loaded.
///
/// It leaves out a branch that has a `MeshCollider` of its own.
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice_core::*};
/// fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
///     commands.spawn((WorldAssetRoot(assets.load("cave.glb#Scene0")), MeshCollider::Triangles));
/// }
/// ```
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[reflect(Component, Default, Clone)]
#[require(Transform)]
#[non_exhaustive]
#[type_path = "bevy_sluice_core"]
pub enum MeshCollider {
    /// The triangles themselves, for ground and walls.
    #[default]
    Triangles,
    /// The smallest convex shape round them, for things that move.
    ConvexHull,
}

/// Marks an entity whose meshes have been read. A restore takes it away with the collider, which is then made again.
#[derive(Component, Clone)]
#[component(clone_behavior = Ignore)]
pub(super) struct Built;

/// It runs once a frame and before each step, since a replay has no frames. Both share one record of changes.
pub(super) fn build_once<E: Engine>(world: &mut World) {
    _ = world.run_system_cached(build::<E>);
}

fn build<E: Engine>(
    mut commands: Commands,
    wanted: Query<
        (Entity, &MeshCollider, Has<Pending<MeshCollider>>),
        Or<(
            Changed<MeshCollider>,
            With<Pending<MeshCollider>>,
            Without<Built>,
        )>,
    >,
    own_colliders: Query<(), With<MeshCollider>>,
    models: Models,
) {
    for (root, &kind, was_pending) in &wanted {
        let parts = models.parts(root, |branch| own_colliders.contains(branch));
        if parts.is_none() != was_pending {
            Pending::<MeshCollider>::set(&mut commands, root, parts.is_none());
        }
        let Some(parts) = parts else {
            continue;
        };
        commands.entity(root).try_insert(Built);
        let triangles = models.triangles(&parts).map(unshared);
        match triangles.and_then(|triangles| E::mesh(kind, triangles).ok_or("its meshes are flat"))
        {
            Ok(collider) => {
                let insert = |mut root: EntityWorldMut| E::make_solid(&mut root, collider);
                commands.entity(root).queue_silenced(insert);
            }
            Err(fault) => {
                commands.warn_once(root, format!("its MeshCollider is left out: {fault}"))
            }
        }
    }
}

fn unshared(triangles: Vec<[Vec3; 3]>) -> TriangleList {
    let indices = (0..triangles.len() as u32).map(|nth| [0, 1, 2].map(|corner| 3 * nth + corner));
    (triangles.into_flattened(), indices.collect())
}

pub(super) fn release(removal: On<Remove, MeshCollider>, mut commands: Commands) {
    Pending::<MeshCollider>::set(&mut commands, removal.entity, false);
}
