//! The phase of the breakers over a bed.
//!
//! It solves |∇φ| = k(depth) outward from the shoreline, so crests shorten by the true dispersion
//! relation and bend to follow the coast.

use bevy::math::Vec2;

use super::{dispersion::wavenumber, lattice::Lattice, smoothstep};

/// A bore on dry sand moves like a wave in this many metres of water.
pub(super) const SHALLOWEST_M: f32 = 0.15;

/// Each round sweeps in four orders. Two carry the phase round a headland and into the bay behind it.
const ROUNDS: usize = 2;

/// The indices to the left, right, above and below. At a border that is `index` itself.
pub(super) fn neighbours(index: usize, across: usize, count: usize) -> [usize; 4] {
    let x = index % across;
    [
        index - usize::from(x > 0),
        index + usize::from(x + 1 < across),
        index.checked_sub(across).unwrap_or(index),
        if index + across < count {
            index + across
        } else {
            index
        },
    ]
}

/// Fills in the last three channels of a field whose first is the depth.
pub(super) fn lay_out_breakers(field: &mut Lattice, is_terrain: &[bool], frequency: f64) {
    let (across, count, spacing) = (field.size.x as usize, field.values.len(), field.spacing);
    let beside = |index| neighbours(index, across, count);
    let gradient = |values: &[f32], index| {
        let [left, right, above, below] = beside(index).map(|other| values[other]);
        Vec2::new(right - left, below - above) / (2.0 * spacing)
    };
    let depths: Vec<f32> = field.values.iter().map(|value| value[0]).collect();
    // Slowest beyond the terrain, or crests would take a short cut round its edge.
    let felt = |index: usize| {
        if is_terrain[index] {
            depths[index].max(SHALLOWEST_M)
        } else {
            SHALLOWEST_M
        }
    };
    let wavenumbers: Vec<f32> = (0..count)
        .map(|index| wavenumber(frequency, felt(index).into()) as f32)
        .collect();

    let is_on_shoreline = |index: usize| {
        beside(index)
            .iter()
            .any(|&other| (depths[other] > 0.0) != (depths[index] > 0.0))
    };
    let mut phases = vec![f32::INFINITY; count];
    for index in (0..count).filter(|&index| is_on_shoreline(index)) {
        let distance = depths[index].abs() / gradient(&depths, index).length().max(1e-6);
        phases[index] = distance.min(spacing) * wavenumbers[index];
    }
    if phases.iter().all(|phase| phase.is_infinite()) {
        return;
    }
    sweep(&mut phases, across, |index| wavenumbers[index] * spacing);
    for (phase, depth) in phases.iter_mut().zip(&depths) {
        *phase = phase.copysign(*depth);
    }

    let mut shoreward: Vec<Vec2> = (0..count)
        .map(|index| {
            let gentleness = 1.0 - smoothstep(0.25, 0.6, gradient(&depths, index).length());
            (-gradient(&phases, index) / wavenumbers[index]).clamp_length_max(1.0) * gentleness
        })
        .collect();
    // Blurred, so that surf dies away toward a wall, and where waves for two shores part.
    for _ in 0..4 {
        let blurred = |index| {
            (beside(index)
                .iter()
                .map(|&other| shoreward[other])
                .sum::<Vec2>()
                + shoreward[index])
                / 5.0
        };
        shoreward = (0..count).map(blurred).collect();
    }
    for (index, value) in field.values.iter_mut().enumerate() {
        let is_border = beside(index).contains(&index);
        let way = if is_border {
            Vec2::ZERO
        } else {
            shoreward[index]
        };
        *value = [value[0], phases[index], way.x, way.y];
    }
}

/// Zhao's fast sweeping. `step` is what one cell adds to the phase at a vertex.
fn sweep(phases: &mut [f32], across: usize, step: impl Fn(usize) -> f32) {
    let (count, down) = (phases.len(), phases.len() / across);
    for order in 0..4 * ROUNDS {
        let along = |place: usize, length: usize, is_reversed| {
            if is_reversed {
                length - 1 - place
            } else {
                place
            }
        };
        for (y, x) in (0..down).flat_map(|y| (0..across).map(move |x| (y, x))) {
            let index = along(y, down, order & 2 != 0) * across + along(x, across, order & 1 != 0);
            let [left, right, above, below] =
                neighbours(index, across, count).map(|other| phases[other]);
            let (a, b, step) = (left.min(right), above.min(below), step(index));
            let reached = if (a - b).abs() < step {
                (a + b + (2.0 * step * step - (a - b) * (a - b)).sqrt()) / 2.0
            } else {
                a.min(b) + step
            };
            phases[index] = phases[index].min(reached);
        }
    }
}
