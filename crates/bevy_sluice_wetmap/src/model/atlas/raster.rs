//! Gives each texel the triangle that its centre lies in.

use bevy::{math::I64Vec2, prelude::*};

use super::{
    Atlas,
    gutters::Border,
    layout::{EMPTY, triangle_in},
};
use crate::model::{
    geometry::{Facet, TriangleMesh},
    steps::pause_every,
};

/// Corners snap to this many steps a texel, so that two triangles agree exactly on the edge between them.
const STEPS: i64 = 256;

/// The cells, and in rising order the islands in which two separate parts of the surface claim one texel.
pub(super) async fn claim(atlas: &Atlas, surface: &TriangleMesh) -> (Vec<u32>, Vec<u32>) {
    let mut cells = vec![EMPTY; atlas.frame.plane_len()];
    let mut is_overlapping = vec![false; atlas.islands.len()];
    let facet =
        |triangle: u32| Facet::new(surface.corners(triangle), atlas.places[triangle as usize]);
    for triangle in surface.ids() {
        pause_every(1 << 8, triangle as usize).await;
        let island = atlas.island_of[triangle as usize] as usize;
        if is_overlapping[island] {
            continue;
        }
        for_each_texel(
            atlas.places[triangle as usize],
            atlas.islands[island].cell,
            |place| {
                let cell = &mut cells[atlas.frame.index(place)];
                match triangle_in(*cell) {
                    None => *cell = triangle,
                    // Snapping can fold a sliver over its neighbour, which is the same part of the surface.
                    Some(earlier) => {
                        let (ours, centre) = (facet(triangle), place.as_vec2() + 0.5);
                        is_overlapping[island] |= ours
                            .point_at(centre)
                            .distance_squared(facet(earlier).point_at(centre))
                            > 0.01 * ours.texel_area();
                    }
                }
            },
        );
    }
    (
        cells,
        (0..)
            .zip(is_overlapping)
            .filter_map(|(island, is_overlapping)| is_overlapping.then_some(island))
            .collect(),
    )
}

/// Visits a triangle's texels row by row, so that a long thin triangle costs its length and not its box.
fn for_each_texel(places: [Vec2; 3], within: URect, mut visit: impl FnMut(UVec2)) {
    let mut corners: [I64Vec2; 3] =
        places.map(|place| ((place - 0.5) * STEPS as f32).round().as_i64vec2());
    corners.sort_unstable_by_key(|corner| corner.y);
    let [top, middle, bottom] = corners;
    let round_up = |over: i64, under: i64| (over + under - 1).div_euclid(under);
    for row in round_up(top.y, STEPS).max(within.min.y.into())
        ..round_up(bottom.y, STEPS).min(within.max.y.into())
    {
        let y = row * STEPS;
        let first_right_of = |from: I64Vec2, to: I64Vec2| {
            round_up(
                from.x * (to.y - from.y) + (to.x - from.x) * (y - from.y),
                (to.y - from.y) * STEPS,
            )
        };
        let (long, short) = (
            first_right_of(top, bottom),
            if y < middle.y {
                first_right_of(top, middle)
            } else {
                first_right_of(middle, bottom)
            },
        );
        for column in
            long.min(short).max(within.min.x.into())..long.max(short).min(within.max.x.into())
        {
            visit(UVec2::new(column as u32, row as u32));
        }
    }
}

/// Gives a line of texels to whatever is too thin to hold a centre, such as a rope.
pub(super) async fn fill_slivers(atlas: &Atlas, borders: &[Border], cells: &mut [u32]) {
    let frame = atlas.frame;
    let mut added = Vec::new();
    for (turn, border) in borders.iter().enumerate() {
        pause_every(1 << 8, turn).await;
        let steps = (2.0 * border.from.distance(border.to)).ceil().max(1.0);
        let mut previous = border.from.floor().as_ivec2();
        for step in 0..=steps as u32 {
            let place = border
                .from
                .lerp(border.to, step as f32 / steps)
                .floor()
                .as_ivec2();
            // Liquid moves along rows and columns, so a diagonal step needs its corner too.
            for index in [place.with_x(previous.x), place]
                .into_iter()
                .filter_map(|place| frame.checked_index(place))
            {
                let is_alone = [index - frame.stride, index, index + frame.stride]
                    .iter()
                    .all(|&row| cells[row - 1..=row + 1] == [EMPTY; 3]);
                if is_alone {
                    added.push((index, border.triangle));
                }
            }
            previous = place;
        }
    }
    for (index, triangle) in added {
        cells[index] = triangle;
    }
}
