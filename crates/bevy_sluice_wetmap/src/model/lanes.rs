//! A strip of texels as SIMD vectors. A mask has all bits set in the lanes where it holds.

use bytemuck::cast;
use wide::{u8x16, u16x8};

use super::{frame::STRIP, strips::ones};

pub(super) type Bytes = u8x16;
pub(super) type Words = [u16x8; 2];

pub(super) const ZERO: Bytes = u8x16::ZERO;

#[inline(always)]
fn lanes<T: Copy>(plane: &[T], first: usize) -> [T; STRIP] {
    plane[first..first + STRIP]
        .try_into()
        .expect("the range is one strip long")
}

#[inline(always)]
pub(super) fn load(plane: &[u8], first: usize) -> Bytes {
    lanes(plane, first).into()
}

#[inline(always)]
pub(super) fn store(plane: &mut [u8], first: usize, values: Bytes) {
    plane[first..first + STRIP].copy_from_slice(values.as_array_ref());
}

#[inline(always)]
pub(super) fn load_words(plane: &[u16], first: usize) -> Words {
    cast(lanes(plane, first))
}

#[inline(always)]
pub(super) fn store_words(plane: &mut [u16], first: usize, values: Words) {
    plane[first..first + STRIP].copy_from_slice(&cast::<_, [u16; STRIP]>(values));
}

#[inline(always)]
pub(super) fn widen(values: Bytes) -> Words {
    [
        u16x8::from_u8x16_low(values),
        u16x8::from_u8x16_high(values),
    ]
}

/// Values from 256 to 32767 become 255.
#[inline(always)]
pub(super) fn narrow([low, high]: Words) -> Bytes {
    u8x16::narrow_i16x8(cast(low), cast(high))
}

#[inline(always)]
pub(super) fn both(operation: impl Fn(usize) -> u16x8) -> Words {
    [operation(0), operation(1)]
}

#[inline(always)]
pub(super) fn not_zero(values: Bytes) -> Bytes {
    !values.cmp_eq(ZERO)
}

#[inline(always)]
pub(super) fn words_not_zero(values: Words) -> Bytes {
    not_zero(narrow(both(|half| values[half].cmp_eq(u16x8::ZERO) + 1)))
}

#[inline(always)]
pub(super) fn greater(one: Bytes, other: Bytes) -> Bytes {
    not_zero(one.saturating_sub(other))
}

#[inline(always)]
pub(super) fn is_blank(values: Bytes) -> bool {
    values.cmp_eq(ZERO).all()
}

#[inline(always)]
pub(super) fn bits(mask: Bytes) -> u16 {
    mask.move_mask() as u16
}

/// The lanes in which a mask holds.
#[inline(always)]
pub(super) fn lanes_of(mask: Bytes) -> impl Iterator<Item = usize> {
    ones(bits(mask).into())
}

#[inline(always)]
pub(super) fn sum(values: Bytes) -> u64 {
    let [low, high] = widen(values);
    cast::<_, wide::i16x8>(low + high).reduce_add() as u64
}

/// Splits the lanes of `mask` by their liquid. Nearly every strip holds only one.
#[inline(always)]
pub(super) fn by_liquid(
    liquids: &[u8],
    first: usize,
    mut mask: Bytes,
    mut visit: impl FnMut(usize, Bytes),
) {
    while let Some(lane) = lanes_of(mask).next() {
        let liquid = liquids[first + lane];
        let same = mask & load(liquids, first).cmp_eq(Bytes::splat(liquid));
        visit(liquid.into(), same);
        mask ^= same;
    }
}
