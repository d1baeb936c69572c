//! Liquid grows a tick older, soaks in, washes what is under it, and at the end of its span dries.

use std::ops::Range;

use fearless_simd::u32x8;

use super::rates::LiquidRates;
use crate::model::{Grid, simd::*};

/// The `stale` texels are shaded again, whether or not their liquid has moved.
pub(super) fn run(grid: &mut Grid, stale: Range<usize>, liquids: &[LiquidRates]) {
    dispatch!(Level::new(), simd => age(simd, grid, &stale, liquids));
}

#[inline(always)]
fn age<S: Simd>(simd: S, grid: &mut Grid, stale: &Range<usize>, liquids: &[LiquidRates]) {
    let mut wet_strips = std::mem::take(&mut grid.wet_strips);
    let mut soaked = 0;
    wet_strips.retain(
        #[inline(always)]
        |strip| {
            let (wet, ages) = (
                load(simd, &grid.wet, strip),
                load_words(simd, &grid.age, strip),
            );
            let (is_wet, older) = (not_zero(wet), halves!(half => ages[half].saturating_add(1)));
            let ([mut due, mut is_ripe], mut washes) = ([Strip::splat(simd, 0); 2], false);
            for (liquid, lanes) in ByLiquid::new(&grid.liquid, liquids.len(), strip, is_wet) {
                let rates = &liquids[liquid];
                is_ripe |= lanes
                    & words_not_zero(halves!(half => older[half].saturating_sub(rates.span - 1)));
                due |= lanes & soak_due(rates, ages);
                washes |= rates.washes > 0;
            }
            let left = wet.saturating_sub(due);
            soaked += sum(wet - left);
            let still_wet = widen(left.min(1));
            store(&mut grid.wet, strip, left);
            store_words(
                &mut grid.age,
                strip,
                halves!(half => older[half] * still_wet[half]),
            );

            let is_ending = is_ripe | (is_wet & equal(left, 0));
            if washes && grid.dry_strips.contains(strip) {
                for lane in lanes_of(left & words_not_zero(load_words(simd, &grid.dry, strip))) {
                    wash(grid, strip + lane, liquids);
                }
            }
            for lane in lanes_of(is_ending) {
                finish(grid, strip + lane, liquids);
            }
            if stale.contains(&strip) {
                grid.unshaded.insert(strip);
            }
            !is_blank(is_wet ^ is_ending)
        },
    );
    grid.wet_strips = wet_strips;
    grid.ledger.wet -= soaked;
    grid.ledger.soaked += soaked;
}

/// The step in `floor(age × soak / span)` from this age to the next.
#[inline(always)]
fn soak_due<S: Simd>(rates: &LiquidRates, ages: Words<S>) -> Strip<S> {
    let wraps = words_not_zero(halves!(half => wraps_next(ages[half], rates.soak_fraction)));
    // Liquid can be older than its span, after a change of settings or a meeting with a slower liquid.
    let is_past = words_not_zero(halves!(half => ages[half].saturating_sub(rates.span - 1)));
    ((wraps & 1) + rates.soak_whole) & !is_past
}

/// A mask that is not 0 where the product, which wraps at 32 bits, would wrap again with the factor added.
#[inline(always)]
fn wraps_next<S: Simd>(values: u16x16<S>, factor: u32) -> u16x16<S> {
    let pairs: u32x8<S> = values.bitcast();
    let parts = [pairs & 0xffff, pairs >> 16];
    let [even, odd]: [u32x8<S>; 2] =
        halves!(half => (parts[half] * factor).simd_gt(!factor).to_vector().bitcast());
    ((even & 0xffff) | (odd << 16)).bitcast()
}

fn wash(grid: &mut Grid, index: usize, liquids: &[LiquidRates]) {
    let rates = &liquids[usize::from(grid.liquid[index])];
    let washed = (u32::from(grid.wet[index]) * rates.washes + rates.wash_dither) >> 16;
    grid.wash_dry(index, washed as u16);
}

/// Ends a texel's wet layer.
fn finish(grid: &mut Grid, index: usize, liquids: &[LiquidRates]) {
    let (left, liquid) = (grid.wet[index], grid.liquid[index]);
    grid.ledger.wet -= u64::from(left);
    if liquids[usize::from(liquid)].evaporates {
        grid.ledger.evaporated += u64::from(left);
        // A stain under the water gains no bead from it.
        grid.take_head(index);
    } else if left > 0 {
        grid.coat(index, liquid, left);
    }
    grid.take(index, left);
}
