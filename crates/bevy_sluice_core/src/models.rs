//! The meshes at and under an entity, as one shape.

use bevy::{ecs::system::SystemParam, math::Affine3A, prelude::*};

use crate::{Scenes, Triangles, is_on_its_way};

/// A mesh, and its place in the space of the entity that it was found under.
pub type ModelPart = (AssetId<Mesh>, Affine3A);

/// Reads the meshes at and under an entity.
#[derive(SystemParam)]
pub struct Models<'w, 's> {
    nodes: Query<
        'w,
        's,
        (
            &'static Transform,
            Option<&'static Mesh3d>,
            Option<&'static Children>,
        ),
        Without<DrawnOnly>,
    >,
    meshes: Option<Res<'w, Assets<Mesh>>>,
    server: Res<'w, AssetServer>,
    scenes: Scenes<'w, 's>,
}

impl Models<'_, '_> {
    /// The meshes, without the branches that are left out. It is `None` while any is still loading.
    pub fn parts(
        &self,
        root: Entity,
        is_left_out: impl Fn(Entity) -> bool,
    ) -> Option<Vec<ModelPart>> {
        let (mut parts, mut left) = (Vec::new(), vec![(root, Affine3A::IDENTITY)]);
        while let Some((entity, above)) = left.pop() {
            let Ok((pose, mesh, children)) = self.nodes.get(entity) else {
                continue;
            };
            let place = match entity == root {
                true => above,
                false if is_left_out(entity) => continue,
                false => above * pose.compute_affine(),
            };
            parts.extend(mesh.map(|mesh| (mesh.id(), place)));
            let children = children.into_iter().flatten().rev();
            left.extend(children.map(|&child| (child, place)));
        }
        let is_loading =
            |&(id, _): &ModelPart| self.mesh(id).is_none() && is_on_its_way(&self.server, id);
        (!self.scenes.are_loading(root) && !parts.iter().any(is_loading)).then_some(parts)
    }

    /// Their triangles, counter-clockwise from outside. The error completes a sentence about the entity.
    pub fn triangles(&self, parts: &[ModelPart]) -> Result<Vec<[Vec3; 3]>, &'static str> {
        let mut triangles = Vec::new();
        let found = parts
            .iter()
            .filter_map(|&(id, place)| Some((self.mesh(id)?, place)));
        for (mesh, place) in found {
            let is_mirrored = place.matrix3.determinant() < 0.0;
            for (_, [a, b, c]) in Triangles::of(mesh)?.iter() {
                let corners = if is_mirrored { [a, c, b] } else { [a, b, c] }
                    .map(|corner| place.transform_point3(corner));
                if !corners.iter().all(|corner| corner.is_finite()) {
                    return Err("a vertex of its mesh is not finite");
                }
                triangles.push(corners);
            }
        }
        match triangles.is_empty() {
            true => Err("there is no mesh at or under it"),
            false => Ok(triangles),
        }
    }

    fn mesh(&self, id: AssetId<Mesh>) -> Option<&Mesh> {
        self.meshes.as_deref()?.get(id)
    }
}

/// Marks a copy of a mesh that a plugin spawns only to draw it, so that no collider or bed is made of it.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct DrawnOnly;
