//! What a canvas keeps of its mesh.

use bevy::{mesh::VertexAttributeValues, prelude::*};
use bevy_sluice_core::Triangles;

use super::{
    bvh::{Bounds, Bvh},
    triangle::normal_of,
};
use crate::model::steps::{finish, pause};

const MAX_TRIANGLES: usize = 2_000_000;

/// Modelling tools leave a few triangles with no area. More than one in this many is worth a warning.
const USUAL_DEGENERATE: usize = 10;

pub(crate) struct TriangleMesh {
    pub positions: Vec<Vec3>,
    /// The triangles that are finite and have an area.
    pub triangles: Vec<[u32; 3]>,
    /// The mesh's first set. Empty if it has none.
    pub uvs: Vec<Vec2>,
    /// Each vertex's joints and their weights. Empty unless the mesh is skinned.
    pub(super) skin: Vec<([u16; 4], [f32; 4])>,
    pub(super) bvh: Bvh,
    pub(super) boxes: Vec<Bounds>,
    /// What was left out, if the user should hear of it.
    pub flaw: Option<String>,
}

impl TriangleMesh {
    /// The error completes a sentence about the mesh's entity.
    pub fn read(mesh: &Mesh) -> Result<Self, String> {
        finish(Self::read_in_steps(mesh))
    }

    pub async fn read_in_steps(mesh: &Mesh) -> Result<Self, String> {
        let all = Triangles::of(mesh)?;
        let count = all.iter().len();
        if count > MAX_TRIANGLES {
            return Err(format!(
                "its mesh has {count} triangles, and the limit is {MAX_TRIANGLES}"
            ));
        }
        let (mut triangles, mut not_finite) = (Vec::with_capacity(count), 0);
        for (vertices, corners) in all.iter() {
            let [a, b, c] = corners;
            let (area, sides) = (normal_of(corners).length(), a.distance(b) * a.distance(c));
            if !area.is_finite() {
                not_finite += 1;
            } else if area > 1e-6 * sides && b.distance_squared(c) > 1e-12 * sides {
                triangles.push(vertices);
            }
        }
        let degenerate = count - not_finite - triangles.len();
        let flaw = match (not_finite, degenerate) {
            (1.., _) => Some(format!(
                "{not_finite} of its mesh's {count} triangles have a corner that is missing or not finite"
            )),
            (0, degenerate) if degenerate * USUAL_DEGENERATE > count => Some(format!(
                "{degenerate} of its mesh's {count} triangles are degenerate, with no area"
            )),
            _ => None,
        };
        if triangles.is_empty() {
            return Err(flaw.unwrap_or_default());
        }

        let positions: Vec<Vec3> = all
            .positions()
            .iter()
            .map(|&position| position.into())
            .collect();
        let whole = |attribute| {
            mesh.try_attribute(attribute)
                .ok()
                .filter(|values| values.len() >= positions.len())
        };
        let uvs = match whole(Mesh::ATTRIBUTE_UV_0) {
            Some(VertexAttributeValues::Float32x2(uvs)) => {
                uvs.iter().map(|&uv| uv.into()).collect()
            }
            _ => Vec::new(),
        };
        let skin = match (
            whole(Mesh::ATTRIBUTE_JOINT_INDEX),
            whole(Mesh::ATTRIBUTE_JOINT_WEIGHT),
        ) {
            (
                Some(VertexAttributeValues::Uint16x4(joints)),
                Some(VertexAttributeValues::Float32x4(weights)),
            ) => joints
                .iter()
                .copied()
                .zip(weights.iter().copied())
                .collect(),
            _ => Vec::new(),
        };
        let corners =
            |triangle: u32| triangles[triangle as usize].map(|vertex| positions[vertex as usize]);
        let bvh =
            Bvh::new((0..triangles.len() as u32).map(|triangle| corners(triangle).iter().sum()))
                .await;
        pause().await;
        let mut boxes = Vec::new();
        bvh.fit(corners, &mut boxes);
        Ok(Self {
            positions,
            triangles,
            uvs,
            skin,
            bvh,
            boxes,
            flaw,
        })
    }

    /// One value of each of a triangle's corners, from a list by vertex.
    pub fn at_corners<T: Copy>(&self, triangle: u32, values: &[T]) -> [T; 3] {
        self.triangles[triangle as usize].map(|vertex| values[vertex as usize])
    }

    pub fn corners(&self, triangle: u32) -> [Vec3; 3] {
        self.at_corners(triangle, &self.positions)
    }

    pub fn ids(&self) -> std::ops::Range<u32> {
        0..self.triangles.len() as u32
    }
}
