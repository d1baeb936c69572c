//! Checks canvases' layouts from outside, by the meshes that they publish.

use bevy::{mesh::VertexAttributeValues, prelude::*};
use bevy_sluice::{core::Triangles, wetmap::WetLayout};

/// The texels, in all canvases, whose centres lie in two triangles at places more than a texel apart.
pub fn shared_texels(world: &mut World) -> usize {
    let mut layouts = world.query::<&WetLayout>();
    let meshes = world.resource::<Assets<Mesh>>();
    layouts
        .iter(world)
        .map(|layout| {
            shared_in(
                meshes
                    .get(&layout.mesh)
                    .expect("a layout's mesh has arrived"),
                layout.size,
            )
        })
        .sum()
}

fn shared_in(mesh: &Mesh, size: UVec2) -> usize {
    let (Ok(triangles), Some(VertexAttributeValues::Float32x2(uvs))) =
        (Triangles::of(mesh), mesh.attribute(Mesh::ATTRIBUTE_UV_1))
    else {
        panic!("a layout's mesh has triangles and a second set of UVs");
    };
    let mut claims: Vec<(Option<Vec3>, bool)> =
        vec![(None, false); size.element_product() as usize];
    for (vertices, [first, second, third]) in triangles.iter() {
        let [a, b, c] = vertices.map(|vertex| Vec2::from(uvs[vertex as usize]) * size.as_vec2());
        let sides = Mat2::from_cols(b - a, c - a);
        let texel =
            ((second - first).cross(third - first).length() / sides.determinant().abs()).sqrt();
        let [low, high] =
            [a.min(b).min(c), a.max(b).max(c)].map(|corner| corner.as_uvec2().min(size - 1));
        let to_shares = sides.inverse_or_zero();
        for place in (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| uvec2(x, y))) {
            let shares = to_shares * (place.as_vec2() + 0.5 - a);
            if shares.min_element() > 0.0 && shares.element_sum() < 1.0 {
                let point = first + (second - first) * shares.x + (third - first) * shares.y;
                let (earlier, is_shared) = &mut claims[(place.y * size.x + place.x) as usize];
                *is_shared |= earlier.get_or_insert(point).distance(point) > texel;
            }
        }
    }
    claims.iter().filter(|(_, is_shared)| *is_shared).count()
}
