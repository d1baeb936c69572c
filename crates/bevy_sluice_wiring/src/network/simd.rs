//! One value of each element in a chunk. The loops here are plain, so that the compiler makes SIMD of them.

use std::array;

/// More would be a little quicker in bulk, and waste more on an element whose shape no other has.
pub(super) const SIMD_WIDTH: usize = 16;

pub(super) type Row = [f32; SIMD_WIDTH];

/// A bit for each lane. As wide as a value, so that the two meet in one register.
pub(super) type Mask = u32;

pub(super) const ALL_LANES: Mask = (1 << SIMD_WIDTH) - 1;

const BITS: [Mask; SIMD_WIDTH] = {
    let (mut bits, mut lane) = ([0; SIMD_WIDTH], 0);
    while lane < SIMD_WIDTH {
        bits[lane] = 1 << lane;
        lane += 1;
    }
    bits
};

/// This also turns −0 into 0, so that equal values have equal bits.
#[inline]
pub(super) fn finite_or_zero(value: f32) -> f32 {
    if value.abs() < f32::INFINITY {
        value + 0.0
    } else {
        0.0
    }
}

#[inline]
pub(super) fn lanes_in(mut mask: Mask) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then_some(mask.trailing_zeros() as usize % SIMD_WIDTH);
        mask &= mask.wrapping_sub(1);
        lane
    })
}

/// Copies the lanes in `mask`, and returns those that this changed.
#[inline]
pub(super) fn write_lanes(row: &mut Row, new: &Row, mask: Mask) -> Mask {
    let differing = (0..SIMD_WIDTH).fold(0, |all, lane| {
        all | (Mask::from(row[lane] != new[lane]).wrapping_neg() & BITS[lane])
    });
    *row = if differing & !mask == 0 {
        *new
    } else {
        array::from_fn(|lane| {
            if mask & BITS[lane] != 0 {
                new[lane]
            } else {
                row[lane]
            }
        })
    };
    differing & mask
}
