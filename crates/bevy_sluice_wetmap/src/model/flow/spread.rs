//! Each edge carries a share of the difference across it, rounded toward zero. The share is a quarter at the
//! most, so no texel is overdrawn or overfilled.

use wide::u16x8;

use super::{
    Rates, Scratch,
    drip::touch,
    mix::{Crossing, Outcome},
};
use crate::model::{Grid, Layout, lanes::*};

pub(super) fn run(grid: &mut Grid, layout: &Layout, rates: Rates, scratch: &mut Scratch) {
    let share = u32::from(rates.edge_share);
    // The greatest difference that moves nothing.
    let Some(still) = 65535_u32
        .checked_div(share)
        .and_then(|still| u8::try_from(still).ok())
    else {
        return;
    };
    let frame = layout.frame();
    grid.wet_strips.iter().for_each(|strip| {
        let over = load(&grid.wet, strip).saturating_sub(Bytes::splat(still));
        if is_blank(over) {
            return;
        }
        let [east, west, south, north] = frame.around(strip);
        let gift = |beside: usize| {
            over.saturating_sub(load(&grid.wet, beside)) & load(&layout.on_surface, beside)
        };
        let gifts = [gift(east), gift(west), gift(south), gift(north)];
        if !is_blank(gifts[0] | gifts[1] | gifts[2] | gifts[3]) {
            touch(
                &mut scratch.touched,
                frame,
                strip,
                gifts.map(|gift| bits(not_zero(gift))),
            );
        }
        for [from, to] in layout.seams.of(strip) {
            let amount =
                ((u32::from(grid.wet[from].saturating_sub(grid.wet[to])) * share) >> 16) as u8;
            if amount > 0 {
                scratch.crossings.push(Crossing { from, to, amount });
            }
        }
    });

    scratch.touched.drain(|strip| {
        let (wet, on_surface) = (load(&grid.wet, strip), load(&layout.on_surface, strip));
        let (mut kept, mut inflows) = (wet, [ZERO; 4]);
        for (inflow, beside) in inflows.iter_mut().zip(frame.around(strip)) {
            let other = load(&grid.wet, beside);
            let (shortfall, surplus) = (other.saturating_sub(wet), wet.saturating_sub(other));
            let differences =
                widen((shortfall | surplus) & on_surface & load(&layout.on_surface, beside));
            let carried = narrow(both(|half| {
                differences[half].mul_keep_high(u16x8::splat(rates.edge_share))
            }));
            *inflow = carried & surplus.cmp_eq(ZERO);
            kept -= carried ^ *inflow;
        }
        scratch
            .outcomes
            .push(Outcome::of(grid, frame, strip, kept, inflows));
    });
    scratch
        .outcomes
        .iter()
        .for_each(|outcome| outcome.commit(grid));
    scratch.outcomes.clear();
    scratch
        .crossings
        .drain(..)
        .for_each(|crossing| crossing.commit(grid));
}
