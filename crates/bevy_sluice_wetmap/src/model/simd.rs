//! A strip of texels as SIMD vectors. A mask has all bits set in the lanes where it holds.
//!
//! The instruction set is chosen at run time, and reaches only code that is inlined into the choice. So every
//! function and closure that touches a vector is `#[inline(always)]`.

use fearless_simd::u8x32;
pub(super) use fearless_simd::{Level, dispatch, prelude::*, u16x16};

use super::{frame::STRIP, strips::ones};

/// A bit for each lane.
pub(super) type StripMask = u32;

pub(super) type Strip<S> = u8x32<S>;
pub(super) type Words<S> = [u16x16<S>; 2];

/// The index goes through 32 bits, so that the compiler sees that the end cannot wrap, and checks only that.
#[inline(always)]
fn strip_at(first: usize) -> std::ops::Range<usize> {
    first as u32 as usize..first as u32 as usize + STRIP
}

#[inline(always)]
pub(super) fn load<S: Simd>(simd: S, plane: &[u8], first: usize) -> Strip<S> {
    Strip::from_slice(simd, &plane[strip_at(first)])
}

#[inline(always)]
pub(super) fn store<S: Simd>(plane: &mut [u8], first: usize, values: Strip<S>) {
    values.store_slice(&mut plane[strip_at(first)]);
}

#[inline(always)]
pub(super) fn load_words<S: Simd>(simd: S, plane: &[u16], first: usize) -> Words<S> {
    let (low, high) = plane[strip_at(first)].split_at(STRIP / 2);
    [
        u16x16::from_slice(simd, low),
        u16x16::from_slice(simd, high),
    ]
}

#[inline(always)]
pub(super) fn store_words<S: Simd>(plane: &mut [u16], first: usize, values: Words<S>) {
    let (low, high) = plane[strip_at(first)].split_at_mut(STRIP / 2);
    values[0].store_slice(low);
    values[1].store_slice(high);
}

/// Words from one expression for both halves.
macro_rules! halves {
    ($half:ident => $value:expr) => {
        [
            {
                let $half = 0;
                $value
            },
            {
                let $half = 1;
                $value
            },
        ]
    };
}
pub(super) use halves;

#[inline(always)]
pub(super) fn widen<S: Simd>(values: Strip<S>) -> Words<S> {
    values.simd.widen_u8x32(values).into()
}

/// A byte times a share in 65536ths, rounded down.
#[inline(always)]
pub(super) fn share_of<S: Simd>(values: Strip<S>, share: u16) -> Strip<S> {
    // Even and odd lanes are worked on where they stand, which is quicker than widening them.
    let pairs: u16x16<S> = values.bitcast();
    let parts = [pairs & 0xff, pairs >> 8];
    let [even, odd] =
        halves!(half => parts[half] * (share >> 8) + ((parts[half] * (share & 0xff)) >> 8));
    ((even >> 8) | (odd & 0xff00)).bitcast()
}

#[inline(always)]
pub(super) fn equal<S: Simd>(values: Strip<S>, value: u8) -> Strip<S> {
    values.simd_eq(value).to_vector().bitcast()
}

#[inline(always)]
pub(super) fn not_zero<S: Simd>(values: Strip<S>) -> Strip<S> {
    !equal(values, 0)
}

#[inline(always)]
pub(super) fn words_not_zero<S: Simd>([low, high]: Words<S>) -> Strip<S> {
    not_zero(low.simd.relaxed_narrow_u16x16(low.min(1), high.min(1)))
}

#[inline(always)]
pub(super) fn greater<S: Simd>(one: Strip<S>, other: impl SimdInto<Strip<S>, S>) -> Strip<S> {
    not_zero(one.saturating_sub(other))
}

#[inline(always)]
pub(super) fn is_blank<S: Simd>(values: Strip<S>) -> bool {
    values.simd_eq(0).all_true()
}

/// The lanes that are not 0.
#[inline(always)]
pub(super) fn bits<S: Simd>(values: Strip<S>) -> StripMask {
    !(values.simd_eq(0).to_bitmask() as StripMask)
}

/// The lanes that are not 0.
#[inline(always)]
pub(super) fn lanes_of<S: Simd>(values: Strip<S>) -> impl Iterator<Item = usize> {
    ones(bits(values).into())
}

#[inline(always)]
pub(super) fn sum<S: Simd>(values: Strip<S>) -> u64 {
    values
        .simd
        .pairwise_widening_add_u8x32(values)
        .reduce_sum()
        .into()
}

/// The lanes of a strip that hold one liquid after another. Most canvases have only one.
pub(super) struct ByLiquid<'a, S: Simd> {
    liquids: Option<&'a [u8]>,
    left: Option<Strip<S>>,
}

impl<'a, S: Simd> ByLiquid<'a, S> {
    /// `count` is the length of the palette.
    #[inline(always)]
    pub fn new(liquids: &'a [u8], count: usize, first: usize, mask: Strip<S>) -> Self {
        Self {
            liquids: (count > 1).then(|| &liquids[strip_at(first)]),
            left: Some(mask),
        }
    }
}

impl<S: Simd> Iterator for ByLiquid<'_, S> {
    type Item = (usize, Strip<S>);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let left = self.left.take()?;
        let Some(liquids) = self.liquids else {
            return Some((0, left));
        };
        let liquid = liquids[lanes_of(left).next()?];
        let same = left & equal(load(left.simd, liquids, 0), liquid);
        self.left = Some(left ^ same);
        Some((liquid.into(), same))
    }
}
