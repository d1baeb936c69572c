//! Makes each mip from the one before.

use bevy::prelude::*;
use fearless_simd::{f32x8, i32x8, u32x8};

use crate::model::{frame::STRIP, simd::*};

/// The texels along a side of one pixel of the coarsest mip.
pub(crate) const MIP_ALIGNMENT: u32 = 32;

pub(super) type Pixel = [u8; 4];

/// Each level's size and its first pixel. A level is halved only while its sides are even, so that all line up.
pub(crate) fn mip_levels(size: UVec2) -> impl ExactSizeIterator<Item = (UVec2, usize)> {
    let area = move |level: u32| (size >> level).element_product() as usize;
    (0..(size.x | size.y | MIP_ALIGNMENT).trailing_zeros() + 1)
        .map(move |level| (size >> level, (0..level).map(area).sum()))
}

/// Makes half a strip of the next level from a strip in two rows, or less at the end of a row.
#[inline(always)]
pub(super) fn halve<S: Simd>(
    simd: S,
    level: &[Pixel],
    next: &mut [Pixel],
    size: UVec2,
    place: UVec2,
    is_light: bool,
) {
    let (width, [x, y]) = (
        size.x as usize,
        place.to_array().map(|coordinate| coordinate as usize),
    );
    let (upper, lower, target) = (
        &level[y * width + x..],
        &level[(y + 1) * width + x..],
        &mut next[y / 2 * (width / 2) + x / 2..],
    );
    if width - x >= STRIP {
        return halve_strip(
            simd,
            [&upper[..STRIP], &lower[..STRIP]],
            &mut target[..STRIP / 2],
            is_light,
        );
    }
    let (count, mut rows, mut merged) = (width - x, [[[0; 4]; STRIP]; 2], [[0; 4]; STRIP / 2]);
    rows[0][..count].copy_from_slice(&upper[..count]);
    rows[1][..count].copy_from_slice(&lower[..count]);
    halve_strip(simd, [&rows[0], &rows[1]], &mut merged, is_light);
    target[..count / 2].copy_from_slice(&merged[..count / 2]);
}

#[inline(always)]
fn halve_strip<S: Simd>(simd: S, rows: [&[Pixel]; 2], target: &mut [Pixel], is_light: bool) {
    for part in 0..2 {
        let [(first, second), (third, fourth)] = halves!(row => {
            let [left, right]: [u32x8<S>; 2] = halves!(half => load(simd, rows[row].as_flattened(), (2 * part + half) * STRIP).bitcast());
            left.deinterleave(right)
        });
        store(
            target.as_flattened_mut(),
            part * STRIP,
            merge(
                [
                    first.bitcast(),
                    second.bitcast(),
                    third.bitcast(),
                    fourth.bitcast(),
                ],
                is_light,
            ),
        );
    }
}

/// The mean of four pixels. Light is averaged by its squares, which stand in for linear light, and alpha as it is.
#[inline(always)]
fn merge<S: Simd>(pixels: [u16x16<S>; 4], is_light: bool) -> Strip<S> {
    // Red and blue in the first, and green and alpha in the second.
    let [mut sums, mut squares] = [[u16x16::splat(pixels[0].simd, 0); 2]; 2];
    for pixel in pixels {
        let channels = [pixel & 0xff, pixel >> 8];
        sums = halves!(half => sums[half] + channels[half]);
        squares = halves!(half => squares[half] + ((channels[half] * channels[half]) >> 2));
    }
    let means: u32x8<S> = (((sums[0] + 2) >> 2) | (((sums[1] + 2) >> 2) << 8)).bitcast();
    if !is_light {
        return means.bitcast();
    }
    let squares: [u32x8<S>; 2] = halves!(half => squares[half].bitcast());
    (root(squares[0] & 0xffff)
        | (root(squares[1] & 0xffff) << 8)
        | (root(squares[0] >> 16) << 16)
        | (means & 0xff00_0000))
        .bitcast()
}

#[inline(always)]
fn root<S: Simd>(squares: u32x8<S>) -> u32x8<S> {
    (squares.cast_signed().to_float::<f32x8<S>>().sqrt() + 0.5)
        .to_int::<i32x8<S>>()
        .cast_unsigned()
}
