//! The one computed texture behind every pattern on the water. It tiles.

use bevy::math::{IVec2, Vec2, ops};

pub(crate) const SIDE: u32 = 256;

/// The standard deviation of the smooth fields, as `noise.wgsl` has it.
const SPREAD: f32 = 0.16;

/// RGBA bytes of every mip level, largest first. `noise.wgsl` says what the channels are.
pub(crate) fn mip_chain() -> Vec<u8> {
    let field = |value: &dyn Fn(Vec2) -> f32| -> Vec<f32> {
        (0..SIDE * SIDE)
            .map(|index| {
                value(Vec2::new((index % SIDE) as f32, (index / SIDE) as f32) / SIDE as f32)
            })
            .collect()
    };
    let bent = |uv: Vec2, cells: i32, by: f32| {
        uv + Vec2::new(gradient_noise(uv, cells, 11), gradient_noise(uv, cells, 12)) * by
    };
    let lace = |uv| {
        let uv = bent(bent(uv, 6, 0.05), 22, 0.014);
        let films = cell_edge(uv, 9, 3).min(0.45)
            + 0.7 * cell_edge(uv, 21, 4).min(0.45)
            + 0.4 * cell_edge(uv, 47, 5);
        films + 0.25 * fractal(uv, 6)
    };
    let web = |uv| {
        ops::exp(-cell_edge(bent(uv, 11, 0.035), 10, 7) * (11.0 + 7.0 * gradient_noise(uv, 13, 8)))
    };
    mips_of([
        standardised(field(&|uv| fractal(uv, 1))),
        standardised(field(&|uv| fractal(uv, 2))),
        equalised(field(&lace)),
        field(&web),
    ])
}

/// RGBA bytes of every mip level, from four channels of values from 0 to 1.
pub(crate) fn mips_of(mut channels: [Vec<f32>; 4]) -> Vec<u8> {
    let mut bytes = Vec::new();
    for side in (0..=SIDE.ilog2()).map(|level| (SIDE >> level) as usize) {
        bytes.extend((0..side * side).flat_map(|index| {
            channels
                .each_ref()
                .map(|channel| (channel[index] * 255.0 + 0.5) as u8)
        }));
        channels = channels.map(|channel| {
            let half = side / 2;
            let mean = |first: usize| {
                (channel[first]
                    + channel[first + 1]
                    + channel[first + side]
                    + channel[first + side + 1])
                    / 4.0
            };
            (0..half * half)
                .map(|index| mean(index / half * 2 * side + index % half * 2))
                .collect()
        });
    }
    bytes
}

/// Two numbers from 0 to 1 for a cell of a lattice that repeats every `cells`.
pub(crate) fn random(cell: IVec2, cells: i32, seed: u32) -> Vec2 {
    let cell = cell.rem_euclid(IVec2::splat(cells)).as_uvec2();
    let mut hash = cell.x.wrapping_mul(0x9e37_79b1)
        ^ cell.y.wrapping_mul(0x85eb_ca77)
        ^ seed.wrapping_mul(0xc2b2_ae3d);
    for factor in [0x7feb_352d, 0x846c_a68b] {
        hash = (hash ^ hash >> 16).wrapping_mul(factor);
    }
    hash ^= hash >> 16;
    Vec2::new((hash >> 16) as f32, (hash & 0xffff) as f32) / 65536.0
}

fn gradient_noise(uv: Vec2, cells: i32, seed: u32) -> f32 {
    // Offset by the seed, or every layer would be 0 on the same lattice points.
    let place = uv * cells as f32 + seed as f32 * Vec2::new(0.37, 0.61);
    let (cell, within) = (place.floor().as_ivec2(), place - place.floor());
    let ease = within * within * within * (within * (within * 6.0 - 15.0) + 10.0);
    let pull = |corner: IVec2| {
        (random(cell + corner, cells, seed) * 2.0 - 1.0).dot(within - corner.as_vec2())
    };
    let row = |first: IVec2| pull(first) * (1.0 - ease.x) + pull(first + IVec2::X) * ease.x;
    row(IVec2::ZERO) * (1.0 - ease.y) + row(IVec2::Y) * ease.y
}

fn fractal(uv: Vec2, seed: u32) -> f32 {
    [(5, 0.8), (9, 1.0), (19, 0.45), (41, 0.15)]
        .iter()
        .map(|&(cells, weight)| weight * gradient_noise(uv, cells, seed * 64 + cells as u32))
        .sum()
}

/// 0 on the border between two Voronoi cells, growing toward their middles. Corners are rounded.
fn cell_edge(uv: Vec2, cells: i32, seed: u32) -> f32 {
    let place = uv * cells as f32;
    let mut distances: [f32; 9] = std::array::from_fn(|index| {
        let cell = place.floor().as_ivec2() + IVec2::new(index as i32 % 3, index as i32 / 3) - 1;
        place.distance(cell.as_vec2() + random(cell, cells, seed))
    });
    distances.sort_unstable_by(f32::total_cmp);
    let (second, third) = (distances[1] - distances[0], distances[2] - distances[0]);
    2.0 * second * third / (second + third + 0.25) * 0.8
}

pub(crate) fn standardised(values: Vec<f32>) -> Vec<f32> {
    let count = values.len() as f32;
    let mean = values.iter().sum::<f32>() / count;
    let deviation = (values
        .iter()
        .map(|value| (value - mean) * (value - mean))
        .sum::<f32>()
        / count)
        .sqrt();
    values
        .iter()
        .map(|value| 0.5 + (value - mean) / deviation * SPREAD)
        .collect()
}

/// Replaces each value by its rank, so that a threshold of one tenth covers one tenth.
fn equalised(mut values: Vec<f32>) -> Vec<f32> {
    let mut order: Vec<usize> = (0..values.len()).collect();
    order.sort_by(|&a, &b| values[a].total_cmp(&values[b]));
    for (rank, &index) in order.iter().enumerate() {
        values[index] = rank as f32 / order.len() as f32;
    }
    values
}
