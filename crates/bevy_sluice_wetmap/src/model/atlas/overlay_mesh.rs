//! A copy of a mesh that knows its place on the canvas.

use bevy::{
    mesh::{Indices, MeshVertexAttribute, VertexAttributeValues, VertexFormat},
    platform::collections::HashMap,
    prelude::*,
};

use super::Layout;

impl Layout {
    /// What the copy's second UVs and colour have displaced: the source's second UVs, and the alpha of its colour.
    pub const DISPLACED: MeshVertexAttribute =
        MeshVertexAttribute::new("Sluice_Displaced", 0x5_1a1c_e001, VertexFormat::Float32x3);
    /// `source` is the mesh that the layout was built from. The copy is split along the seams, and has the
    /// canvas's UVs as its second set and each island's box, in texels, as its colour.
    pub fn overlay_mesh(&self, source: &Mesh) -> Mesh {
        let atlas = &self.atlas;
        let mut numbers = HashMap::new();
        let (mut originals, mut uvs, mut boxes, mut indices) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for ((vertices, places), &island) in self
            .surface
            .triangles
            .iter()
            .zip(&atlas.places)
            .zip(&atlas.island_of)
        {
            for (&vertex, &place) in vertices.iter().zip(places) {
                indices.push(*numbers.entry((vertex, island)).or_insert_with(|| {
                    let cell = atlas.islands[island as usize].cell.as_rect();
                    originals.push(vertex);
                    uvs.push(place / self.size().as_vec2());
                    boxes.push(Vec4::from((cell.min, cell.max)));
                    originals.len() as u32 - 1
                }));
            }
        }

        let count = self.surface.positions.len();
        let mut mesh = Mesh::new(default(), default());
        for attribute in [
            Mesh::ATTRIBUTE_POSITION,
            Mesh::ATTRIBUTE_NORMAL,
            Mesh::ATTRIBUTE_TANGENT,
            Mesh::ATTRIBUTE_UV_0,
            Mesh::ATTRIBUTE_JOINT_INDEX,
            Mesh::ATTRIBUTE_JOINT_WEIGHT,
        ] {
            if let Some(values) = source
                .attribute(attribute)
                .filter(|values| values.len() >= count)
            {
                mesh.insert_attribute(attribute, values.clone());
            }
        }
        // Bevy reads the first UVs in place of second ones that are missing.
        let second_uvs = source
            .attribute(Mesh::ATTRIBUTE_UV_1)
            .or(source.attribute(Mesh::ATTRIBUTE_UV_0));
        let colours = source.attribute(Mesh::ATTRIBUTE_COLOR);
        let displaced = |vertex: usize| {
            let [u, v] = match second_uvs {
                Some(VertexAttributeValues::Float32x2(uvs)) => {
                    uvs.get(vertex).copied().unwrap_or_default()
                }
                _ => default(),
            };
            match colours {
                Some(VertexAttributeValues::Float32x4(colours)) => {
                    [u, v, colours.get(vertex).map_or(1.0, |colour| colour[3])]
                }
                _ => [u, v, 1.0],
            }
        };
        mesh.insert_attribute(
            Self::DISPLACED,
            (0..count).map(displaced).collect::<Vec<_>>(),
        );
        let targets = source.morph_targets().map(|targets| {
            targets
                .chunks_exact(count)
                .flat_map(|target| originals.iter().map(|&vertex| target[vertex as usize]))
                .collect()
        });
        // Undoing an index buffer is how Bevy gathers vertices of any format.
        mesh.insert_indices(Indices::U32(originals));
        mesh.duplicate_vertices();
        mesh.insert_indices(Indices::U32(indices));
        if !mesh.contains_attribute(Mesh::ATTRIBUTE_NORMAL) {
            mesh.compute_area_weighted_normals();
        }
        if !mesh.contains_attribute(Mesh::ATTRIBUTE_UV_0) {
            mesh.insert_attribute(Mesh::ATTRIBUTE_UV_0, uvs.clone());
        }
        mesh.insert_attribute(Mesh::ATTRIBUTE_UV_1, uvs);
        mesh.insert_attribute(Mesh::ATTRIBUTE_COLOR, boxes);
        if let Some(targets) = targets {
            mesh.set_morph_targets(targets);
        }
        mesh
    }
}
