//! Texels as SIMD vectors of the machine's own width, which is half a strip, one or two. A mask has all bits set
//! in the lanes where it holds.
//!
//! The instruction set is chosen at run time, and reaches only code that is inlined into the choice. So every
//! function and closure that touches a vector is `#[inline(always)]`.

use fearless_simd::Level;
pub(super) use fearless_simd::{dispatch, prelude::*};

/// A bit for each texel of a strip.
pub(super) type StripMask = u32;

/// The lanes of the widest vector.
pub(super) const MAX_LANES: usize = 64;

/// Words for as many texels as one vector of bytes holds.
pub(super) type Words<S> = [<S as Simd>::u16s; 2];

/// The best that this machine has.
#[inline]
pub(super) fn instruction_set() -> Level {
    #[cfg(test)]
    if let Some(forced) = tests::FORCED.get() {
        return forced;
    }
    Level::new()
}

/// The index goes through 32 bits, so that the compiler sees that the end cannot wrap, and checks only that.
#[inline(always)]
pub(super) fn span(first: usize, count: usize) -> std::ops::Range<usize> {
    first as u32 as usize..first as u32 as usize + count
}

#[inline(always)]
pub(super) fn load<S: Simd>(simd: S, plane: &[u8], first: usize) -> S::u8s {
    S::u8s::from_slice(simd, &plane[span(first, S::u8s::LEN)])
}

#[inline(always)]
pub(super) fn store<S: Simd>(_: S, plane: &mut [u8], first: usize, values: S::u8s) {
    values.store_slice(&mut plane[span(first, S::u8s::LEN)]);
}

#[inline(always)]
pub(super) fn load_words<S: Simd>(simd: S, plane: &[u16], first: usize) -> Words<S> {
    let (low, high) = plane[span(first, S::u8s::LEN)].split_at(S::u16s::LEN);
    [
        S::u16s::from_slice(simd, low),
        S::u16s::from_slice(simd, high),
    ]
}

#[inline(always)]
pub(super) fn store_words<S: Simd>(_: S, plane: &mut [u16], first: usize, values: Words<S>) {
    let (low, high) = plane[span(first, S::u8s::LEN)].split_at_mut(S::u16s::LEN);
    values[0].store_slice(low);
    values[1].store_slice(high);
}

/// Asks for some values of a plane to be brought into the cache. They may lie beyond its end.
///
/// The processor does this itself along a whole row, but not where an island's rows are short.
#[inline(always)]
pub(super) fn prefetch<S: Simd, T>(simd: S, plane: &[T], first: usize, count: usize) {
    const CACHE_LINE: usize = 64;
    let start: *const u8 = plane.as_ptr().wrapping_add(first).cast();
    for line in 0..(count * size_of::<T>()).div_ceil(CACHE_LINE) {
        prefetch_line(simd, start.wrapping_add(line * CACHE_LINE));
    }
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn prefetch_line<S: Simd>(simd: S, address: *const u8) {
    use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};

    fearless_simd::kernel!(
        #[inline(always)]
        fn ask(_sse2: Sse2, address: *const u8) {
            _mm_prefetch::<_MM_HINT_T0>(address.cast());
        }
    );
    if let Some(sse2) = simd.level().as_sse2() {
        ask(sse2, address);
    }
}

#[cfg(not(target_arch = "x86_64"))]
fn prefetch_line<S: Simd>(_: S, _: *const u8) {}

/// An array from one expression for each of some numbers. A loop might not be unrolled.
macro_rules! each {
    ($name:ident in $($number:literal)* => $value:expr) => {
        [$({
            let $name: usize = $number;
            $value
        }),*]
    };
}

/// Words from one expression for both halves.
macro_rules! halves {
    ($half:ident => $value:expr) => {
        each!($half in 0 1 => $value)
    };
}

/// An array from one expression for the four sides.
macro_rules! sides {
    ($side:ident => $value:expr) => {
        each!($side in 0 1 2 3 => $value)
    };
}
pub(super) use {each, halves, sides};

#[inline(always)]
pub(super) fn widen<S: Simd>(_: S, values: S::u8s) -> Words<S> {
    values.widen().into()
}

/// A byte times a share in 65536ths, rounded down.
#[inline(always)]
pub(super) fn share_of<S: Simd>(_: S, values: S::u8s, share: u16) -> S::u8s {
    // Even and odd lanes are worked on where they stand, which is quicker than widening them.
    let pairs: S::u16s = values.bitcast();
    let parts = [pairs & 0xff, pairs >> 8];
    let [even, odd] =
        halves!(half => parts[half] * (share >> 8) + ((parts[half] * (share & 0xff)) >> 8));
    ((even >> 8) | (odd & 0xff00)).bitcast()
}

#[inline(always)]
pub(super) fn equal<S: Simd>(_: S, values: S::u8s, value: u8) -> S::u8s {
    values.simd_eq(value).to_vector().bitcast()
}

#[inline(always)]
pub(super) fn not_zero<S: Simd>(simd: S, values: S::u8s) -> S::u8s {
    !equal(simd, values, 0)
}

#[inline(always)]
pub(super) fn words_not_zero<S: Simd>(simd: S, [low, high]: Words<S>) -> S::u8s {
    not_zero(simd, low.min(1_u16).relaxed_narrow(high.min(1_u16)))
}

/// A bit for each lane that is not 0.
#[inline(always)]
pub(super) fn bits<S: Simd>(_: S, values: S::u8s) -> u64 {
    values.simd_eq(0_u8).to_bitmask() ^ (u64::MAX >> (MAX_LANES - S::u8s::LEN))
}

/// The lanes of a vector that hold one liquid after another. Most canvases have only one.
pub(super) struct ByLiquid<'a, S: Simd> {
    simd: S,
    liquids: Option<&'a [u8]>,
    left: Option<S::u8s>,
}

impl<'a, S: Simd> ByLiquid<'a, S> {
    /// `count` is the length of the palette.
    #[inline(always)]
    pub fn new(simd: S, liquids: &'a [u8], count: usize, first: usize, mask: S::u8s) -> Self {
        Self {
            simd,
            liquids: (count > 1).then(|| &liquids[span(first, S::u8s::LEN)]),
            left: Some(mask),
        }
    }
}

impl<S: Simd> Iterator for ByLiquid<'_, S> {
    type Item = (usize, S::u8s);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let (simd, left) = (self.simd, self.left.take()?);
        let Some(liquids) = self.liquids else {
            return Some((0, left));
        };
        let liquid = *liquids.get(bits(simd, left).trailing_zeros() as usize)?;
        let same = left & equal(simd, load(simd, liquids, 0), liquid);
        self.left = Some(left ^ same);
        Some((liquid.into(), same))
    }
}

#[cfg(test)]
mod tests {
    use std::{cell::Cell, sync::Arc};

    use bevy::prelude::*;

    use super::Level;
    use crate::{
        Liquid, WetSettings,
        liquids::Catalogue,
        model::{
            Drying, FlowConditions, Layout, Look, Pixels, Rates, Request, Resolution, SavedSheet,
            Sheet,
        },
    };

    thread_local! {
        pub(super) static FORCED: Cell<Option<Level>> = const { Cell::new(None) };
    }

    /// The texels and both pictures of a ball on which three liquids run, mix, wash and dry.
    fn outcome(level: Level) -> [Vec<u8>; 3] {
        FORCED.set(Some(level));
        let request = Request::new(Resolution::TexelsPerKilometre(50_000), Vec3::ONE);
        let mesh = Sphere::new(0.5).mesh().uv(16, 8);
        let layout = Arc::new(crate::model::steps::finish(Layout::build(&mesh, request)).unwrap());
        let settings = WetSettings {
            dry_ticks: 40,
            ..default()
        };
        let conditions = FlowConditions {
            rates: Rates::new(&settings),
            liquids: &Catalogue::default(),
            down: Vec3::NEG_Y,
            grain: 1.0,
            is_bare: false,
        };
        let (mut sheet, mut pixels) = (Sheet::new(0, layout.clone()), Pixels::default());
        sheet.grid.allocate(layout.frame());
        let liquids = [Liquid::BLOOD, Liquid::WATER, Liquid::OIL].map(|liquid| {
            sheet.grid.number_of(liquid);
            let kind = conditions.liquids.kind(liquid);
            let look = Arc::new(Look::new(kind, &settings));
            Drying::new(look, conditions.rates.span_of(kind))
        });
        pixels.open(layout.size(), None);
        for tick in 0..60 {
            let first = tick * 7919 % (layout.frame().plane_len() - 300);
            for index in (first..first + 300).filter(|&index| layout.triangle_at(index).is_some()) {
                (sheet.grid).pour(index, (tick % 3) as u8, (index * 37) as u8, tick as u16 / 2);
            }
            sheet.tick(&conditions, &mut Vec::new());
            sheet.grid.shade(&layout, &liquids, &mut pixels);
        }
        let ledger = sheet.grid.ledger();
        assert!(ledger.wet > 0 && ledger.dried > 0, "{ledger:?}");
        let texels = SavedSheet::of(&sheet).record_bytes().to_vec();
        [texels, pixels.albedo, pixels.metallic_roughness]
    }

    #[test]
    fn every_width_of_vector_gives_the_same_texels_and_pixels() {
        let levels = [
            Some(Level::new()),
            #[cfg(target_arch = "x86_64")]
            Level::new().as_avx2().map(Level::Avx2),
        ];
        let narrowest = outcome(Level::baseline());
        for level in levels.into_iter().flatten() {
            assert!(outcome(level) == narrowest, "{level:?}");
        }
    }
}
