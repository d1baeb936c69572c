//! Liquid grows a tick older, soaks in, washes what is under it, and at the end of its span dries.

use std::ops::Range;

use super::{Scratch, rates::LiquidRates};
use crate::model::{
    Grid,
    frame::Frame,
    simd::*,
    strips::{Group, ones},
};

/// The lanes of a vector that need more than ageing.
pub(super) struct Exceptions {
    first: usize,
    washing: u64,
    ending: u64,
}

/// The `stale` texels are shaded again, whether or not their liquid has moved.
pub(super) fn run(grid: &mut Grid, frame: Frame, stale: Range<usize>, scratch: &mut Scratch) {
    let (liquids, exceptions) = (&scratch.liquids[..], &mut scratch.exceptions);
    dispatch!(instruction_set(), simd => age(simd, grid, frame, &stale, liquids, exceptions));
    for Exceptions {
        first,
        washing,
        ending,
    } in exceptions.drain(..)
    {
        ones(washing).for_each(|lane| wash(grid, first + lane, liquids));
        ones(ending).for_each(|lane| finish(grid, first + lane, liquids));
    }
}

#[inline(always)]
fn age<S: Simd>(
    simd: S,
    grid: &mut Grid,
    frame: Frame,
    stale: &Range<usize>,
    liquids: &[LiquidRates],
    exceptions: &mut Vec<Exceptions>,
) {
    let (amounts, all_ages) = (&mut grid.wet[..], &mut grid.age[..]);
    grid.wet_strips.retain(
        #[inline(always)]
        |group| {
            let has_dry = grid.dry_strips.group(group.number).strips & group.strips != 0;
            // A lane's sum over a group fits 16 bits.
            let (mut kept, mut soaked) = (0, S::u16s::splat(simd, 0));
            for first in group.vectors(S::u8s::LEN) {
                prefetch(simd, amounts, frame.ahead(first), S::u8s::LEN);
                prefetch(simd, all_ages, frame.ahead(first), S::u8s::LEN);
                let (wet, ages) = (
                    load(simd, amounts, first),
                    load_words(simd, all_ages, first),
                );
                let is_wet = not_zero(simd, wet);
                let older = halves!(half => ages[half].saturating_add(1_u16));
                let ([mut due, mut is_ripe], mut washes) = ([S::u8s::splat(simd, 0); 2], false);
                for (liquid, lanes) in
                    ByLiquid::new(simd, &grid.liquid, liquids.len(), first, is_wet)
                {
                    let rates = &liquids[liquid];
                    let beyond = halves!(half => older[half].saturating_sub(rates.span - 1));
                    is_ripe |= lanes & words_not_zero(simd, beyond);
                    due |= lanes & soak_due(simd, rates, ages);
                    washes |= rates.washes > 0;
                }
                let left = wet.saturating_sub(due);
                let pairs: S::u16s = (wet - left).bitcast();
                soaked += (pairs & 0xff) + (pairs >> 8);
                let still_wet = widen(simd, left.min(1_u8));
                store(simd, amounts, first, left);
                store_words(
                    simd,
                    all_ages,
                    first,
                    halves!(half => older[half] * still_wet[half]),
                );

                let ending = bits(simd, is_ripe | (is_wet & equal(simd, left, 0)));
                let mut washing = 0;
                if washes && has_dry {
                    washing = bits(
                        simd,
                        left & words_not_zero(simd, load_words(simd, &grid.dry, first)),
                    );
                }
                if washing | ending != 0 {
                    exceptions.push(Exceptions {
                        first,
                        washing,
                        ending,
                    });
                }
                kept |= Group::strips_with(first, bits(simd, wet) ^ ending);
            }
            let (low, high) = soaked.widen();
            let soaked = u64::from((low + high).reduce_sum());
            grid.ledger.wet -= soaked;
            grid.ledger.soaked += soaked;
            grid.unshaded.insert_group(group.within(stale));
            kept
        },
    );
}

/// The step in `floor(age × soak / span)` from this age to the next.
#[inline(always)]
fn soak_due<S: Simd>(simd: S, rates: &LiquidRates, ages: Words<S>) -> S::u8s {
    let wraps = halves!(half => wraps_next(simd, ages[half], rates.soak_fraction));
    // Liquid can be older than its span, after a change of settings or a meeting with a slower liquid.
    let past = halves!(half => ages[half].saturating_sub(rates.span - 1));
    ((words_not_zero(simd, wraps) & 1) + rates.soak_whole) & !words_not_zero(simd, past)
}

/// A mask that is not 0 where the product, which wraps at 32 bits, would wrap again with the factor added.
#[inline(always)]
fn wraps_next<S: Simd>(_: S, values: S::u16s, factor: u32) -> S::u16s {
    let pairs: S::u32s = values.bitcast();
    let parts = [pairs & 0xffff, pairs >> 16];
    let [even, odd]: [S::u32s; 2] =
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
