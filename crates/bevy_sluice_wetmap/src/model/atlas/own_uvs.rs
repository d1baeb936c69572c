//! Keeps a mesh's own UVs where they are one even island, as on a quad or a terrain. A custom shader can then
//! read the images by the UVs that it already has.

use bevy::prelude::*;

use super::{
    Atlas, Island, MAX_SIDE, Resolution,
    adjacency::{Adjacency, Edge},
};
use crate::model::{
    frame::Frame,
    geometry::{Facet, TriangleMesh},
    shade::MIP_ALIGNMENT,
};

/// How many times longer or shorter than the mean a texel may be.
const MAX_UNEVENNESS: f32 = 3.0;

/// The least share of the picture that the island fills.
const MIN_FILL: f32 = 0.5;

pub(super) fn atlas(
    surface: &TriangleMesh,
    points: &[Vec3],
    adjacency: &Adjacency,
    resolution: Resolution,
) -> Option<Atlas> {
    let is_within =
        |uv: &Vec2| uv.cmpge(Vec2::splat(-1e-4)).all() && uv.cmple(Vec2::splat(1.0001)).all();
    if surface.uvs.is_empty()
        || !surface.uvs.iter().all(is_within)
        || !is_one_island(surface, adjacency)
    {
        return None;
    }
    let uvs = |triangle| surface.at_corners(triangle, &surface.uvs);
    let area = |triangle| {
        let [a, b, c] = uvs(triangle);
        (b - a).perp_dot(c - a) / 2.0
    };
    let span = |triangle| {
        let facet = Facet::new(surface.at_corners(triangle, points), uvs(triangle));
        Vec2::new(facet.along_u.length(), facet.along_v.length())
    };
    let filled: f32 = surface.ids().map(area).sum();
    let mean_span = surface
        .ids()
        .map(|triangle| span(triangle) * area(triangle))
        .sum::<Vec2>()
        / filled;
    let is_even = |triangle| {
        let stretch = span(triangle) / mean_span;
        area(triangle) * filled > 0.0
            && stretch.max(stretch.recip()).max_element() <= MAX_UNEVENNESS
    };
    (filled.abs() >= MIN_FILL && surface.ids().all(is_even)).then(|| {
        let densest = MAX_SIDE as f32 / mean_span.max_element();
        let size = match resolution {
            Resolution::Size(size) => size,
            Resolution::TexelsPerKilometre(density) => {
                let density = (density as f32 / 1000.0).min(densest);
                (mean_span * density)
                    .round()
                    .as_uvec2()
                    .map(|side| side.clamp(1, MAX_SIDE).next_multiple_of(MIP_ALIGNMENT))
            }
        };
        Atlas {
            lowered_density: resolution.is_above(densest).then_some(densest),
            ..filling(surface, size)
        }
    })
}

/// The mesh's UVs, over the whole picture.
pub(super) fn filling(surface: &TriangleMesh, size: UVec2) -> Atlas {
    Atlas {
        frame: Frame::new(size),
        places: surface
            .ids()
            .map(|triangle| {
                surface
                    .at_corners(triangle, &surface.uvs)
                    .map(|uv| uv * size.as_vec2())
            })
            .collect(),
        island_of: vec![0; surface.triangles.len()],
        islands: vec![Island {
            cell: URect {
                min: UVec2::ZERO,
                max: size,
            },
            gutter: 4,
        }],
        lowered_density: None,
    }
}

/// Whether all triangles hang together, with no seam between any two.
fn is_one_island(surface: &TriangleMesh, adjacency: &Adjacency) -> bool {
    let ends = |edge: Edge| edge.pick(surface.at_corners(edge.triangle(), &surface.uvs));
    let mut is_reached = vec![false; surface.triangles.len()];
    let mut open = vec![0];
    while let Some(triangle) = open.pop() {
        if std::mem::replace(&mut is_reached[triangle as usize], true) {
            continue;
        }
        for (edge, twin) in Edge::all_of(triangle)
            .into_iter()
            .filter_map(|edge| Some((edge, adjacency.twin(edge)?)))
        {
            let ([from, to, _], [twin_from, twin_to, _]) = (ends(edge), ends(twin));
            if !from.abs_diff_eq(twin_to, 1e-5) || !to.abs_diff_eq(twin_from, 1e-5) {
                return false;
            }
            open.push(twin.triangle());
        }
    }
    !is_reached.contains(&false)
}
