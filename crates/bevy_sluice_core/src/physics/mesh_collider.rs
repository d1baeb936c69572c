//! Colliders made from the meshes of a level.

use bevy::{math::Affine3A, prelude::*};

use super::{Engine, TriangleList};
use crate::{Pending, Scenes, Triangles, WarnOnce, is_on_its_way};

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
    nodes: Query<(
        &Transform,
        Option<&Mesh3d>,
        Option<&Children>,
        Has<MeshCollider>,
    )>,
    (meshes, server, scenes): (Option<Res<Assets<Mesh>>>, Res<AssetServer>, Scenes),
) {
    for (root, &kind, was_pending) in &wanted {
        let (mut parts, mut left) = (Vec::new(), vec![(root, Affine3A::IDENTITY)]);
        while let Some((entity, above)) = left.pop() {
            let Ok((pose, mesh, children, has_own)) = nodes.get(entity) else {
                continue;
            };
            let place = match entity == root {
                true => above,
                false if has_own => continue,
                false => above * pose.compute_affine(),
            };
            parts.extend(mesh.map(|mesh| (mesh.id(), place)));
            left.extend(
                children
                    .into_iter()
                    .flatten()
                    .rev()
                    .map(|&child| (child, place)),
            );
        }

        let mesh = |id| meshes.as_deref()?.get(id);
        let is_pending = scenes.are_loading(root)
            || parts
                .iter()
                .any(|&(id, _)| mesh(id).is_none() && is_on_its_way(&server, id));
        if is_pending != was_pending {
            Pending::<MeshCollider>::set(&mut commands, root, is_pending);
        }
        if is_pending {
            continue;
        }
        commands.entity(root).try_insert(Built);
        let triangles = gather(
            parts
                .iter()
                .filter_map(|&(id, place)| Some((mesh(id)?, place))),
        );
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

fn gather<'a>(
    meshes: impl Iterator<Item = (&'a Mesh, Affine3A)>,
) -> Result<TriangleList, &'static str> {
    let (mut vertices, mut indices) = (Vec::new(), Vec::new());
    for (mesh, place) in meshes {
        let is_mirrored = place.matrix3.determinant() < 0.0;
        for (_, [a, b, c]) in Triangles::of(mesh)?.iter() {
            let corners = if is_mirrored { [a, c, b] } else { [a, b, c] }
                .map(|corner| place.transform_point3(corner));
            if !corners.iter().all(|corner| corner.is_finite()) {
                return Err("a vertex of its mesh is not finite");
            }
            indices.push([0, 1, 2].map(|corner| vertices.len() as u32 + corner));
            vertices.extend(corners);
        }
    }
    match indices.is_empty() {
        true => Err("there is no mesh at or under it"),
        false => Ok((vertices, indices)),
    }
}

pub(super) fn release(removal: On<Remove, MeshCollider>, mut commands: Commands) {
    Pending::<MeshCollider>::set(&mut commands, removal.entity, false);
}
