//! Reads a mesh's triangles on the CPU.

use bevy::{
    mesh::{MeshAccessError, PrimitiveTopology},
    prelude::*,
};

/// The triangles of a list or a strip, indexed or not.
pub struct Triangles<'a> {
    positions: &'a [[f32; 3]],
    vertices: Vec<[u32; 3]>,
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
        let indices: Vec<u32> = match mesh.try_indices_option().map_err(|_| Self::NO_CPU_DATA)? {
            Some(indices) => indices.iter().map(|index| index as u32).collect(),
            None => (0..positions.len() as u32).collect(),
        };
        let vertices = match mesh.primitive_topology() {
            PrimitiveTopology::TriangleList => indices.as_chunks().0.to_vec(),
            PrimitiveTopology::TriangleStrip => indices
                .array_windows()
                .enumerate()
                .map(|(place, &[a, b, c])| if place % 2 == 0 { [a, b, c] } else { [b, a, c] })
                .collect(),
            _ => Vec::new(),
        };
        if vertices.is_empty() {
            Err(NONE)
        } else {
            Ok(Self {
                positions,
                vertices,
            })
        }
    }

    /// Every vertex of the mesh.
    pub fn positions(&self) -> &'a [[f32; 3]] {
        self.positions
    }

    /// Each triangle's vertices and their positions. A vertex that the mesh lacks is at NaN.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = ([u32; 3], [Vec3; 3])> {
        let position = |vertex: u32| {
            self.positions
                .get(vertex as usize)
                .map_or(Vec3::NAN, |&position| position.into())
        };
        self.vertices
            .iter()
            .map(move |&vertices| (vertices, vertices.map(position)))
    }
}
