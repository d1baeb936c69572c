//! Liquid grows a tick older, soaks in, washes what is under it, and at the end of its span dries.

use wide::u16x8;

use super::rates::LiquidRates;
use crate::model::{Grid, frame::Frame, lanes::*, shade::STAGES};

/// A coat of this amount hides the dry liquid under it.
const COVERING_COAT: u16 = 24;

pub(super) fn run(grid: &mut Grid, frame: Frame, liquids: &[LiquidRates]) {
    let stale = stale_texels(grid, frame, liquids);
    let mut wet_strips = std::mem::take(&mut grid.wet_strips);
    let mut soaked = 0;
    wet_strips.retain(|strip| {
        let (wet, ages) = (load(&grid.wet, strip), load_words(&grid.age, strip));
        let is_wet = not_zero(wet);
        let older = both(|half| ages[half].saturating_add(u16x8::splat(1)));
        let (mut due, mut is_ripe, mut washes) = (ZERO, ZERO, false);
        by_liquid(&grid.liquid, strip, is_wet, |liquid, lanes| {
            let rates = &liquids[liquid];
            let is_young = words_not_zero(both(|half| {
                u16x8::splat(rates.span).saturating_sub(older[half])
            }));
            is_ripe |= lanes & !is_young;
            due |= lanes & soak_due(rates, ages, is_young);
            washes |= rates.washes > 0;
        });
        let left = wet.saturating_sub(due);
        soaked += sum(wet - left);
        let still_wet = widen(not_zero(left));
        store(&mut grid.wet, strip, left);
        store_words(
            &mut grid.age,
            strip,
            both(|half| older[half] & !still_wet[half].cmp_eq(u16x8::ZERO)),
        );

        let is_ending = is_ripe | (is_wet & left.cmp_eq(ZERO));
        if washes && grid.dry_strips.contains(strip) {
            wash(grid, strip, liquids);
        }
        for lane in lanes_of(is_ending) {
            finish(grid, strip + lane, liquids);
        }
        if stale.contains(&strip) {
            grid.unshaded.insert(strip);
        }
        (is_wet ^ is_ending).any()
    });
    grid.wet_strips = wet_strips;
    grid.ledger.wet -= soaked;
    grid.ledger.soaked += soaked;
}

/// The look has [`STAGES`] steps, so liquid that only ages is shaded that often: a band of rows on each tick.
fn stale_texels(grid: &Grid, frame: Frame, liquids: &[LiquidRates]) -> std::ops::Range<usize> {
    let period = liquids
        .iter()
        .map(|liquid| usize::from(liquid.span) / STAGES)
        .min()
        .unwrap_or(1)
        .max(1);
    let band = frame.plane_len().div_ceil(period);
    let first = grid.clock as usize % period * band;
    first..first + band
}

/// The step in `floor(age × soak / span)` from this age to the next.
#[inline(always)]
fn soak_due(rates: &LiquidRates, ages: Words, is_young: Bytes) -> Bytes {
    let [high, low] =
        [rates.soak_fraction >> 16, rates.soak_fraction].map(|part| u16x8::splat(part as u16));
    let top_of_product = |ages: u16x8| ages * high + ages.mul_keep_high(low);
    let wraps = words_not_zero(both(|half| {
        top_of_product(ages[half]).saturating_sub(top_of_product(ages[half] + 1))
    }));
    // Liquid can be older than its span, after a change of settings or a meeting with a slower liquid.
    let is_within = if is_young.all() {
        is_young
    } else {
        words_not_zero(both(|half| {
            u16x8::splat(rates.span).saturating_sub(ages[half])
        }))
    };
    (Bytes::splat(rates.soak_whole) - wraps) & is_within
}

fn wash(grid: &mut Grid, strip: usize, liquids: &[LiquidRates]) {
    for index in
        lanes_of(not_zero(load(&grid.wet, strip)) & words_not_zero(load_words(&grid.dry, strip)))
            .map(|lane| strip + lane)
    {
        let rates = &liquids[usize::from(grid.liquid[index])];
        let washed = (((u32::from(grid.wet[index]) * rates.washes + rates.wash_dither) >> 16)
            as u16)
            .min(grid.dry[index]);
        if washed > 0 {
            grid.dry[index] -= washed;
            grid.ledger.dried -= u64::from(washed);
            grid.ledger.washed += u64::from(washed);
            grid.unshaded.insert(index);
        }
    }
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
        // After some 250 coats the dry layer is full, and the rest counts as soaked.
        let coat = u16::from(left).min(u16::MAX - grid.dry[index]);
        if u16::from(left) >= grid.dry[index].min(COVERING_COAT) {
            grid.dry_liquid[index] = liquid;
        }
        grid.dry[index] += coat;
        grid.dry_strips.insert(index);
        grid.ledger.dried += u64::from(coat);
        grid.ledger.soaked += u64::from(u16::from(left) - coat);
    }
    grid.take(index, left);
}
