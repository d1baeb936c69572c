//! Finds each chart a box in the picture, all at one density.

use std::cmp::Reverse;

use bevy::prelude::*;

use super::{Atlas, Island, MAX_SIDE, Resolution, charts::Chart};
use crate::model::{
    frame::Frame, geometry::TriangleMesh, shade::MIP_ALIGNMENT, steps::pause_every,
};

/// The side of the box of a chart of one texel.
const SMALLEST_CELL: u32 = 5;

/// Gaps that are remembered. A longer list would pack little tighter, and make the time quadratic.
const MAX_GAPS: usize = 128;

/// A chart's box before it has a place.
#[derive(Clone, Copy)]
struct Cell {
    size: UVec2,
    /// Its sides lie on multiples of this, so mips up to that coarseness mix in nothing from another box.
    alignment: u32,
    gutter: u32,
}

impl Cell {
    fn new(chart: &Chart, density: f32) -> Self {
        let inner = texels_across(chart, density);
        let alignment = (1 << inner.y.ilog2().saturating_sub(2)).min(MIP_ALIGNMENT);
        // Two texels serve the filter. The head of a run reaches four, which only large islands can afford.
        let gutter = if inner.y >= 24 { 4 } else { 2 };
        Self {
            size: (inner + 2 * gutter).map(|side| side.next_multiple_of(alignment)),
            alignment,
            gutter,
        }
    }
}

fn texels_across(chart: &Chart, density: f32) -> UVec2 {
    // An extent of a whole number of texels must not round up to one more.
    (chart.extent * density - 1e-3)
        .ceil()
        .as_uvec2()
        .clamp(UVec2::ONE, UVec2::splat(2 * MAX_SIDE))
}

pub(super) async fn pack(
    charts: &[Chart],
    surface: &TriangleMesh,
    points: &[Vec3],
    resolution: Resolution,
) -> Result<Atlas, String> {
    let (size, density, islands) = match resolution {
        Resolution::Size(size) => {
            let (density, islands) = densest(charts, size, f32::MAX).await?;
            (size, density, islands)
        }
        Resolution::TexelsPerKilometre(density) => {
            let wanted = density as f32 / 1000.0;
            let (density, islands) = match squarest(charts, wanted).await {
                Some(islands) => (wanted, islands),
                None => densest(charts, UVec2::splat(MAX_SIDE), wanted).await?,
            };
            let used = islands
                .iter()
                .fold(UVec2::ONE, |used, island| used.max(island.cell.max));
            (
                used.map(|side| side.next_multiple_of(MIP_ALIGNMENT)),
                density,
                islands,
            )
        }
    };
    let count = surface.triangles.len();
    let (mut places, mut island_of) = (vec![[Vec2::ZERO; 3]; count], vec![0; count]);
    for ((chart, island), index) in charts.iter().zip(&islands).zip(0..) {
        let inner = texels_across(chart, density);
        let corner = (island.cell.min + (island.cell.size() - inner) / 2).as_vec2()
            + (inner.as_vec2() - chart.extent * density) / 2.0;
        for &triangle in &chart.triangles {
            places[triangle as usize] = surface
                .at_corners(triangle, points)
                .map(|point| corner + chart.project(point) * density);
            island_of[triangle as usize] = index;
        }
    }
    Ok(Atlas {
        frame: Frame::new(size),
        places,
        island_of,
        islands,
        lowered_density: resolution.is_above(density).then_some(density),
    })
}

/// Tries a few widths near that of a square, and keeps the one that wastes least.
async fn squarest(charts: &[Chart], density: f32) -> Option<Vec<Island>> {
    let sizes = || charts.iter().map(|chart| Cell::new(chart, density).size);
    let side = (sizes()
        .map(|size| u64::from(size.element_product()))
        .sum::<u64>())
    .isqrt()
    .max(sizes().map(|size| size.x).max()?.into());
    let widths = [8, 9, 10, 12].map(|eighths| {
        (side * eighths / 8)
            .next_multiple_of(MIP_ALIGNMENT.into())
            .min(MAX_SIDE.into()) as u32
    });
    let mut packings = Vec::new();
    for width in widths {
        packings.extend(place(charts, density, UVec2::new(width, MAX_SIDE)).await);
    }
    packings.into_iter().min_by_key(|islands| {
        islands
            .iter()
            .fold(UVec2::ZERO, |used, island| used.max(island.cell.max))
            .element_product()
    })
}

/// The highest density up to `limit` at which the charts fit, within half a per cent.
async fn densest(charts: &[Chart], size: UVec2, limit: f32) -> Result<(f32, Vec<Island>), String> {
    let area: f32 = charts
        .iter()
        .map(|chart| chart.extent.element_product())
        .sum();
    let longest = charts
        .iter()
        .map(|chart| chart.extent.x)
        .fold(0.0, f32::max);
    // At this density every chart is one texel.
    let least = 1.0 / longest;
    let Some(islands) = place(charts, least, size).await else {
        let count = charts.len();
        let needed = ((count - 1).isqrt() as u32 + 1) * SMALLEST_CELL;
        let advice = if needed > MAX_SIDE {
            "which is over the limit: split the mesh"
        } else {
            "at one texel each: ask for more, or use `WetCanvas::default()`"
        };
        return Err(format!(
            "{}x{} texels cannot hold the {count} islands of its mesh. They need {needed}x{needed}, {advice}",
            size.x, size.y
        ));
    };
    let mut best = (least, islands);
    let mut too_dense = (size.element_product() as f32 / area)
        .sqrt()
        .min(size.x as f32 / longest)
        .min(limit);
    while too_dense > best.0 * 1.005 {
        let density = best.0.sqrt() * too_dense.sqrt();
        match place(charts, density, size).await {
            Some(islands) => best = (density, islands),
            None => too_dense = density,
        }
    }
    Ok(best)
}

/// Coarse alignments go first, so that every gap they leave is aligned for the rest.
async fn place(charts: &[Chart], density: f32, size: UVec2) -> Option<Vec<Island>> {
    let mut cells: Vec<(Cell, usize)> = charts
        .iter()
        .map(|chart| Cell::new(chart, density))
        .zip(0..)
        .collect();
    cells.sort_unstable_by_key(|&(cell, index)| {
        (Reverse((cell.alignment, cell.size.y, cell.size.x)), index)
    });
    let mut islands = vec![
        Island {
            cell: URect::EMPTY,
            gutter: 0
        };
        cells.len()
    ];
    let mut gaps = vec![URect {
        min: UVec2::ZERO,
        max: size,
    }];
    for (turn, (cell, index)) in cells.into_iter().enumerate() {
        pause_every(1 << 10, turn).await;
        let fitting = gaps
            .iter()
            .enumerate()
            .filter(|(_, gap)| gap.size().cmpge(cell.size).all());
        // The rows below everything else are the last resort, since they make the picture taller.
        let gap = gaps.swap_remove(
            fitting
                .min_by_key(|(_, gap)| (gap.max.y == size.y, gap.height()))?
                .0,
        );
        let end = gap.min + cell.size;
        islands[index] = Island {
            cell: URect {
                min: gap.min,
                max: end,
            },
            gutter: cell.gutter,
        };
        let (beside, below) = (
            URect {
                min: gap.min.with_x(end.x),
                max: gap.max.with_y(end.y),
            },
            URect {
                min: gap.min.with_y(end.y),
                max: gap.max,
            },
        );
        gaps.extend(
            [beside, below]
                .into_iter()
                .filter(|gap| gap.size().min_element() >= SMALLEST_CELL),
        );
        if gaps.len() > MAX_GAPS {
            gaps.swap_remove(
                (0..gaps.len()).min_by_key(|&gap| gaps[gap].size().element_product())?,
            );
        }
    }
    Some(islands)
}
