//! Makes each mip from the one before.

use bevy::prelude::*;

use crate::model::{frame::STRIP, simd::*, strips::ones};

/// The texels along a side of one pixel of the coarsest mip.
pub(crate) const MIP_ALIGNMENT: u32 = 32;

pub(super) type Pixel = [u8; 4];

/// Each level's size and its first pixel. A level is halved only while its sides are even, so that all line up.
pub(crate) fn mip_levels(size: UVec2) -> impl ExactSizeIterator<Item = (UVec2, usize)> {
    let area = move |level: u32| (size >> level).element_product() as usize;
    (0..(size.x | size.y | MIP_ALIGNMENT).trailing_zeros() + 1)
        .map(move |level| (size >> level, (0..level).map(area).sum()))
}

/// Makes a row of the next level from two, in the strips whose bits are set.
#[inline(always)]
pub(super) fn halve<S: Simd, const IS_LIGHT: bool>(
    simd: S,
    rows: &[Pixel],
    target: &mut [Pixel],
    strips: u64,
) {
    // The rows that follow are likely to have changed in the same strips.
    for strip in ones(strips) {
        prefetch(
            simd,
            target,
            2 * target.len() + strip * STRIP / 2,
            STRIP / 2,
        );
        prefetch(simd, rows, rows.len() + strip * STRIP, STRIP);
        prefetch(simd, rows, rows.len() * 3 / 2 + strip * STRIP, STRIP);
    }
    let (upper, lower) = rows.split_at(rows.len() / 2);
    let ((upper, upper_rest), (lower, lower_rest)) = (upper.as_chunks(), lower.as_chunks());
    let (target, target_rest) = target.as_chunks_mut();
    for strip in ones(strips) {
        if strip < target.len() {
            halve_strip::<S, IS_LIGHT>(simd, [&upper[strip], &lower[strip]], &mut target[strip]);
            continue;
        }
        let (mut rows, mut merged) = ([[[0; 4]; STRIP]; 2], [[0; 4]; STRIP / 2]);
        rows[0][..upper_rest.len()].copy_from_slice(upper_rest);
        rows[1][..lower_rest.len()].copy_from_slice(lower_rest);
        halve_strip::<S, IS_LIGHT>(simd, [&rows[0], &rows[1]], &mut merged);
        target_rest.copy_from_slice(&merged[..target_rest.len()]);
    }
}

#[inline(always)]
fn halve_strip<S: Simd, const IS_LIGHT: bool>(
    simd: S,
    rows: [&[Pixel; STRIP]; 2],
    target: &mut [Pixel; STRIP / 2],
) {
    let (target, step) = (target.as_flattened_mut(), S::u8s::LEN);
    for part in 0..target.len() / step {
        let [(first, second), (third, fourth)] = halves!(row => {
            let [left, right]: [S::u32s; 2] = halves!(half => load(simd, rows[row].as_flattened(), (2 * part + half) * step).bitcast());
            left.deinterleave(right)
        });
        let merged = merge::<S, IS_LIGHT>(simd, [first, second, third, fourth]);
        store(simd, target, part * step, merged.bitcast());
    }
}

/// The mean of four pixels. Light is averaged by its squares, which stand in for linear light, and alpha as it is.
#[inline(always)]
fn merge<S: Simd, const IS_LIGHT: bool>(simd: S, pixels: [S::u32s; 4]) -> S::u32s {
    // Red and blue in the first, and green and alpha in the second.
    let [mut sums, mut squares] = [[S::u16s::splat(simd, 0); 2]; 2];
    for pixel in pixels {
        let pixel: S::u16s = pixel.bitcast();
        let channels = [pixel & 0xff, pixel >> 8];
        sums = halves!(half => sums[half] + channels[half]);
        squares = halves!(half => squares[half] + ((channels[half] * channels[half]) >> 2));
    }
    let means: S::u32s = (((sums[0] + 2) >> 2) | (((sums[1] + 2) >> 2) << 8)).bitcast();
    if !IS_LIGHT {
        return means;
    }
    let squares: [S::u32s; 2] = halves!(half => squares[half].bitcast());
    root(simd, squares[0] & 0xffff)
        | (root(simd, squares[1] & 0xffff) << 8)
        | (root(simd, squares[0] >> 16) << 16)
        | (means & 0xff00_0000)
}

#[inline(always)]
fn root<S: Simd>(_: S, squares: S::u32s) -> S::u32s {
    (squares.cast_signed().to_float::<S::f32s>().sqrt() + 0.5)
        .to_int::<S::i32s>()
        .cast_unsigned()
}
