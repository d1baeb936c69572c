//! A layout that follows a mesh's own UVs.

use bevy::{
    math::{Mat2, UVec2, Vec2, Vec3},
    mesh::{Mesh, PrimitiveTopology, VertexAttributeValues},
};

use super::layout::{Facet, Layout, NONE};

/// Why a mesh cannot carry a canvas.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum MeshFault {
    #[error("its mesh has left for the GPU: keep `RenderAssetUsages::MAIN_WORLD` on it")]
    OnGpuOnly,
    #[error("its mesh is not a list of triangles with positions")]
    NotTriangles,
    #[error("its mesh has no UVs")]
    WithoutUvs,
    #[error("no triangle of its mesh has finite corners and an area within UVs 0 to 1")]
    Degenerate,
}

pub(crate) fn layout_from_uvs(mesh: &Mesh, size: UVec2) -> Result<Layout, MeshFault> {
    let attribute = |id| {
        mesh.try_attribute_option(id)
            .map_err(|_| MeshFault::OnGpuOnly)
    };
    let (Some(VertexAttributeValues::Float32x3(positions)), PrimitiveTopology::TriangleList) = (
        attribute(Mesh::ATTRIBUTE_POSITION)?,
        mesh.primitive_topology(),
    ) else {
        return Err(MeshFault::NotTriangles);
    };
    let Some(VertexAttributeValues::Float32x2(uvs)) = attribute(Mesh::ATTRIBUTE_UV_0)? else {
        return Err(MeshFault::WithoutUvs);
    };
    let indices: Vec<usize> = match mesh
        .try_indices_option()
        .map_err(|_| MeshFault::OnGpuOnly)?
    {
        Some(indices) => indices.iter().collect(),
        None => (0..positions.len()).collect(),
    };

    let (mut facets, mut texels_wanted) = (Vec::new(), 0.0);
    let mut facet_at = vec![NONE; size.element_product() as usize];
    for triangle in indices.as_chunks::<3>().0 {
        if triangle
            .iter()
            .any(|&index| index >= positions.len().min(uvs.len()))
        {
            continue;
        }
        let corners = triangle.map(|index| Vec2::from(uvs[index]) * size.as_vec2());
        if let Some(facet) = facet(triangle.map(|index| Vec3::from(positions[index])), corners) {
            for place in covered_texels(corners, size) {
                facet_at[(place.y * size.x + place.x) as usize] = facets.len() as u32;
            }
            facets.push(facet);
            texels_wanted += (corners[1] - corners[0])
                .perp_dot(corners[2] - corners[0])
                .abs()
                / 2.0;
        }
    }
    let texels_used = facet_at.iter().filter(|&&facet| facet != NONE).count();
    if texels_used == 0 {
        return Err(MeshFault::Degenerate);
    }
    let mut layout = Layout::new(size, facets, |place| {
        facet_at[(place.y * size.x + place.x) as usize]
    });
    // The margin is for the texels that rounding gains and loses along the islands' borders.
    layout.has_overlaps = texels_wanted > 1.25 * texels_used as f32;
    Ok(layout)
}

fn facet(positions: [Vec3; 3], corners: [Vec2; 3]) -> Option<Facet> {
    let to_edges =
        Mat2::from_cols(corners[1] - corners[0], corners[2] - corners[0]).inverse_or_zero();
    let reach = |share: Vec2| {
        (positions[1] - positions[0]) * share.x + (positions[2] - positions[0]) * share.y
    };
    let (along_u, along_v) = (reach(to_edges.x_axis), reach(to_edges.y_axis));
    along_u
        .cross(along_v)
        .try_normalize()
        .map(|_| Facet { along_u, along_v })
}

/// The texels whose centres lie in a triangle or on its edge.
fn covered_texels([a, b, c]: [Vec2; 3], size: UVec2) -> impl Iterator<Item = UVec2> {
    // So that a centre on the edge between two triangles is not lost to rounding.
    const SLACK_TEXELS: f32 = 1e-3;
    let low = a.min(b).min(c).as_uvec2();
    let high = a.max(b).max(c).ceil().as_uvec2().min(size);
    let winding = (b - a).perp_dot(c - a).signum();
    let edges = [(a, b), (b, c), (c, a)]
        .map(|(from, to)| (from, (to - from).normalize_or_zero() * winding));
    (low.y..high.y)
        .flat_map(move |y| (low.x..high.x).map(move |x| UVec2::new(x, y)))
        .filter(move |place| {
            let centre = place.as_vec2() + 0.5;
            edges
                .iter()
                .all(|(from, along)| along.perp_dot(centre - *from) >= -SLACK_TEXELS)
        })
}
