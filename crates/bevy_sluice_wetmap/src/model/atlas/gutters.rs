//! Joins the islands. Each texel just outside one stands for the texel that the surface has there: liquid
//! that steps on it arrives there, and filters see that texel's colour.

use bevy::prelude::*;

use super::{
    Atlas, Stretch,
    adjacency::{Adjacency, Edge},
    cracks::Cracks,
    layout::{ACROSS, BEYOND_EDGE, EMPTY, triangle_in},
};
use crate::model::{geometry::TriangleMesh, steps::pause_every};

/// A stretch of an island's outline.
pub(super) struct Border {
    pub triangle: u32,
    pub from: Vec2,
    pub to: Vec2,
    twin: Option<Edge>,
}

pub(super) fn borders(atlas: &Atlas, adjacency: &Adjacency) -> Vec<Border> {
    let island = |edge: Edge| atlas.island_of[edge.triangle() as usize];
    let outline = (0..atlas.places.len() as u32)
        .flat_map(Edge::all_of)
        .filter(|&edge| {
            adjacency
                .twin(edge)
                .is_none_or(|twin| island(twin) != island(edge))
        });
    outline
        .map(|edge| {
            let [from, to, _] = edge.pick(atlas.places[edge.triangle() as usize]);
            Border {
                triangle: edge.triangle(),
                from,
                to,
                twin: adjacency.twin(edge),
            }
        })
        .collect()
}

impl Border {
    /// How far along it a place is nearest, from 0 to 1, and the distance there.
    fn nearest(&self, place: Vec2) -> (f32, f32) {
        let along = self.to - self.from;
        let share =
            ((place - self.from).dot(along) / along.length_squared().max(1e-12)).clamp(0.0, 1.0);
        (share, place.distance(self.from + along * share))
    }
}

pub(super) async fn fill(
    atlas: &Atlas,
    surface: &TriangleMesh,
    stretch: Stretch,
    borders: &[Border],
    cells: &mut [u32],
) {
    let mut cracks = Cracks::new(atlas, surface, stretch.scale());
    let mut filled = 0;
    for (index, number) in nearest_borders(atlas, borders, cells)
        .await
        .into_iter()
        .enumerate()
    {
        let Some(border) = borders.get(number as usize) else {
            continue;
        };
        pause_every(1 << 8, filled).await;
        filled += 1;
        let place = atlas.frame.place(index).as_vec2() + 0.5;
        let (share, depth) = border.nearest(place);
        let on_border = border.from.lerp(border.to, share);
        let across = match border.twin {
            Some(twin) => over_seam(atlas, cells, twin, share, depth),
            None => cracks.cross(cells, (number, border), share, place),
        };
        let own = || {
            atlas
                .texel_near(cells, border.triangle, on_border, 2)
                .map(|texel| BEYOND_EDGE | texel as u32)
        };
        cells[index] = across
            .map(|texel| ACROSS | texel as u32)
            .or_else(own)
            .unwrap_or(EMPTY);
    }
}

/// For each empty texel in a gutter, the index of the border that is nearest.
async fn nearest_borders(atlas: &Atlas, borders: &[Border], cells: &[u32]) -> Vec<u32> {
    // A long border goes in pieces, whose boxes hug it.
    const PIECE_TEXELS: f32 = 12.0;
    let mut nearest = vec![u32::MAX; cells.len()];
    let mut distances = vec![f32::MAX; cells.len()];
    for (border, number) in borders.iter().zip(0..) {
        pause_every(1 << 5, number as usize).await;
        let island = atlas.islands[atlas.island_of[border.triangle as usize] as usize];
        let (reach, pieces) = (
            island.gutter as f32,
            (border.from.distance(border.to) / PIECE_TEXELS)
                .ceil()
                .max(1.0),
        );
        for piece in 0..pieces as u32 {
            let [from, to] =
                [piece, piece + 1].map(|end| border.from.lerp(border.to, end as f32 / pieces));
            let (low, high) = (
                (from.min(to) - reach)
                    .round()
                    .as_uvec2()
                    .max(island.cell.min),
                (from.max(to) + reach)
                    .round()
                    .as_uvec2()
                    .min(island.cell.max),
            );
            for place in
                (low.y..high.y).flat_map(|y| (low.x..high.x).map(move |x| UVec2::new(x, y)))
            {
                let index = atlas.frame.index(place);
                if cells[index] == EMPTY {
                    let (_, distance) = border.nearest(place.as_vec2() + 0.5);
                    if distance <= reach && distance < distances[index] {
                        (nearest[index], distances[index]) = (number, distance);
                    }
                }
            }
        }
    }
    nearest
}

/// Goes as deep into the island beyond the seam as the texel lies outside its own.
fn over_seam(atlas: &Atlas, cells: &[u32], twin: Edge, share: f32, depth: f32) -> Option<usize> {
    let [from, to, opposite] = twin.pick(atlas.places[twin.triangle() as usize]);
    let (entry, sideways) = (to.lerp(from, share), (to - from).perp().normalize_or_zero());
    let inward = sideways * sideways.dot(opposite - from).signum();
    atlas
        .texel_near(cells, twin.triangle(), entry + inward * depth, 1)
        .or_else(|| atlas.texel_near(cells, twin.triangle(), entry, 2))
}

impl Atlas {
    /// The texel nearest to a place, of those on a triangle's island within `reach` rows and columns.
    pub fn texel_near(
        &self,
        cells: &[u32],
        triangle: u32,
        place: Vec2,
        reach: i32,
    ) -> Option<usize> {
        let island = self.island_of[triangle as usize];
        let on_island = |at: IVec2| {
            self.frame.checked_index(at).filter(|&index| {
                triangle_in(cells[index])
                    .is_some_and(|other| self.island_of[other as usize] == island)
            })
        };
        let under = place.floor().as_ivec2();
        on_island(under).or_else(|| {
            let around = (-reach..=reach).flat_map(|y| {
                (-reach..=reach).map(move |x| under.saturating_add(IVec2::new(x, y)))
            });
            let found = around.filter_map(|at| {
                Some((on_island(at)?, place.distance_squared(at.as_vec2() + 0.5)))
            });
            found
                .min_by(|a, b| a.1.total_cmp(&b.1))
                .map(|(index, _)| index)
        })
    }
}
