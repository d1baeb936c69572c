//! A polygon as a field of signed distances, which a shader can test in one lookup.

use bevy::math::{Rect, UVec2, Vec2};
use bevy_sluice_core::file::Problem;

use super::lattice::Lattice;

const MAX_CORNERS: usize = 4096;

/// About how many cells the field has, and the most along one side. Straight sides are exact, and a
/// corner rounds off by one cell.
const CELLS: f32 = 512.0 * 512.0;
const MAX_CELLS_ALONG: f32 = 4000.0;

/// Only the sign matters further from a side than this many cells.
const EXACT_CELLS: f32 = 2.0;

/// The distance to the outline, positive inside, is in the first channel.
pub(super) fn distance_field(corners: &[Vec2]) -> Result<Lattice, Problem> {
    let sides = checked_sides(corners)?;
    let bounds = corners
        .iter()
        .fold(Rect::EMPTY, |bounds, &corner| bounds.union_point(corner));
    let spacing = (bounds.size().element_product() / CELLS)
        .sqrt()
        .max(bounds.size().max_element() / MAX_CELLS_ALONG);
    let width = mean_width(&sides);
    if width < 2.0 * spacing {
        let problem = Problem::new(format!(
            "its polygon is {width:.2} m wide on average, but at its length needs {:.2} m",
            2.0 * spacing
        ));
        return Err(problem.with_hint("split it into shorter bodies"));
    }
    let size = (bounds.size() / spacing).ceil().as_uvec2() + 3;
    let reach = EXACT_CELLS * spacing;
    let mut field = Lattice::from_fn(bounds.min - spacing, spacing, size, |_| {
        [reach, 0.0, 0.0, 0.0]
    });
    let sides: Vec<_> = sides
        .iter()
        .map(|side| side.map(|end| (end - field.corner) / spacing))
        .collect();

    for &[from, to] in &sides {
        let steps = from.distance(to).ceil() as u32;
        for centre in (0..=steps).map(|step| from.lerp(to, step as f32 / steps as f32).as_uvec2()) {
            for vertex in (0..36).map(|n| {
                (centre + UVec2::new(n % 6, n / 6))
                    .saturating_sub(UVec2::splat(2))
                    .min(size - 1)
            }) {
                let along = ((vertex.as_vec2() - from).dot(to - from) / from.distance_squared(to))
                    .clamp(0.0, 1.0);
                let index = field.index(vertex);
                let nearest = &mut field.values[index][0];
                *nearest = nearest.min(vertex.as_vec2().distance(from.lerp(to, along)) * spacing);
            }
        }
    }
    for (y, row) in field.values.chunks_mut(size.x as usize).enumerate() {
        let y = y as f32;
        let crossed = sides.iter().filter(|[from, to]| (from.y > y) != (to.y > y));
        let mut crossings: Vec<f32> = crossed
            .map(|[from, to]| from.x + (y - from.y) / (to.y - from.y) * (to.x - from.x))
            .collect();
        crossings.sort_by(f32::total_cmp);
        for (x, [distance, ..]) in row.iter_mut().enumerate() {
            if crossings
                .partition_point(|&crossing| crossing < x as f32)
                .is_multiple_of(2)
            {
                *distance = -*distance;
            }
        }
    }
    Ok(field)
}

fn checked_sides(corners: &[Vec2]) -> Result<Vec<[Vec2; 2]>, Problem> {
    if !(3..=MAX_CORNERS).contains(&corners.len()) {
        return Err(Problem::new(format!(
            "its polygon has {} corners, but needs 3 to {MAX_CORNERS}",
            corners.len()
        )));
    }
    if let Some(index) = corners.iter().position(|corner| !corner.is_finite()) {
        return Err(Problem::new(format!(
            "corner {index} of its polygon is not finite"
        )));
    }
    let side = |index: usize| [corners[index], corners[(index + 1) % corners.len()]];
    // Editors often repeat a corner, above all the first at the end.
    let starts: Vec<usize> = (0..corners.len())
        .filter(|&index| side(index)[0] != side(index)[1])
        .collect();
    let straddles = |[from, to]: [Vec2; 2], [a, b]: [Vec2; 2]| {
        (to - from).perp_dot(a - from) * (to - from).perp_dot(b - from) < 0.0
    };
    for (place, &first) in starts.iter().enumerate() {
        let crosses = |&&other: &&usize| {
            straddles(side(first), side(other)) && straddles(side(other), side(first))
        };
        if let Some(second) = starts[place + 1..].iter().find(crosses) {
            return Err(Problem::new(format!(
                "its polygon crosses itself, on the sides from corners {first} and {second}"
            )));
        }
    }
    let sides: Vec<_> = starts.into_iter().map(side).collect();
    let width = mean_width(&sides);
    if !(width.is_finite() && width > 2e-5) {
        return Err(Problem::new("its polygon has no area"));
    }
    Ok(sides)
}

/// Twice the area over the perimeter.
fn mean_width(sides: &[[Vec2; 2]]) -> f32 {
    let twice_area: f32 = sides
        .iter()
        .map(|[from, to]| (from - sides[0][0]).perp_dot(to - sides[0][0]))
        .sum();
    twice_area.abs()
        / sides
            .iter()
            .map(|[from, to]| from.distance(*to))
            .sum::<f32>()
}
