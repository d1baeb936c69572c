//! Reads a mesh's triangles on the CPU.

use std::ops::Range;

use bevy::{
    mesh::{Indices, MeshAccessError, PrimitiveTopology},
    prelude::*,
};

/// The triangles of a list or a strip, indexed or not.
pub struct Triangles<'a> {
    positions: &'a [[f32; 3]],
    indices: Option<&'a Indices>,
    is_strip: bool,
    count: usize,
}

impl<'a> Triangles<'a> {
    /// What is said of a mesh whose data has left for the GPU.
    pub const NO_CPU_DATA: &'static str =
        "its mesh has no data on the CPU: give it `RenderAssetUsages::MAIN_WORLD`";

    /// The error completes a sentence about the mesh's entity.
    pub fn of(mesh: &'a Mesh) -> Result<Self, &'static str> {
        const NONE: &str = "its mesh has no triangles";
        let positions = match mesh.try_attribute(Mesh::ATTRIBUTE_POSITION) {
            Err(MeshAccessError::ExtractedToRenderWorld) => return Err(Self::NO_CPU_DATA),
            found => found
                .ok()
                .and_then(|values| values.as_float3())
                .ok_or(NONE)?,
        };
        let indices = mesh.try_indices_option().map_err(|_| Self::NO_CPU_DATA)?;
        let corners = indices.map_or(positions.len(), Indices::len);
        let (is_strip, count) = match mesh.primitive_topology() {
            PrimitiveTopology::TriangleList => (false, corners / 3),
            PrimitiveTopology::TriangleStrip => (true, corners.saturating_sub(2)),
            _ => (false, 0),
        };
        (count > 0)
            .then_some(Self {
                positions,
                indices,
                is_strip,
                count,
            })
            .ok_or(NONE)
    }

    /// Every vertex of the mesh.
    pub fn positions(&self) -> &'a [[f32; 3]] {
        self.positions
    }

    /// Each triangle's vertices and their positions. A vertex that the mesh lacks is at NaN.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = ([u32; 3], [Vec3; 3])> {
        self.among(0..self.count)
    }

    /// The same for those of these numbers that the mesh has.
    pub fn among(
        &self,
        numbers: Range<usize>,
    ) -> impl ExactSizeIterator<Item = ([u32; 3], [Vec3; 3])> {
        let vertex = |corner: usize| match self.indices {
            Some(Indices::U16(indices)) => indices[corner].into(),
            Some(Indices::U32(indices)) => indices[corner],
            None => corner as u32,
        };
        let position = |vertex: u32| {
            self.positions
                .get(vertex as usize)
                .map_or(Vec3::NAN, |&position| position.into())
        };
        (numbers.start..numbers.end.min(self.count)).map(move |number| {
            let corners = match self.is_strip {
                // Every other triangle of a strip is wound the other way.
                true => [number + number % 2, number + 1 - number % 2, number + 2],
                false => [0, 1, 2].map(|corner| 3 * number + corner),
            };
            let vertices = corners.map(vertex);
            (vertices, vertices.map(position))
        })
    }
}
