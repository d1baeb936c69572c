//! Each edge carries a share of the difference across it, rounded toward zero. The share is a quarter at the
//! most, so no texel is overdrawn or overfilled.

use super::{Rates, Scratch, Surface, mix::Crossing};
use crate::model::{Grid, simd::*};

pub(super) fn run(grid: &mut Grid, surface: &impl Surface, rates: Rates, scratch: &mut Scratch) {
    let Some(still) = rates.still() else {
        return;
    };
    dispatch!(Level::new(), simd => find_steps(simd, grid, surface, rates, still, scratch));
    dispatch!(Level::new(), simd => level(simd, grid, surface, rates.edge_share, scratch));
    scratch.finish_pass(grid);
    scratch
        .crossings
        .drain(..)
        .for_each(|crossing| crossing.commit(grid));
}

#[inline(always)]
fn find_steps<S: Simd>(
    simd: S,
    grid: &Grid,
    surface: &impl Surface,
    rates: Rates,
    still: u8,
    scratch: &mut Scratch,
) {
    let frame = surface.frame();
    for strip in grid.wet_strips.iter() {
        let over = load(simd, &grid.wet, strip).saturating_sub(still);
        let mut senders = [0; 4];
        for (side, senders) in senders.iter_mut().enumerate() {
            let other = load(simd, &grid.wet, frame.around(strip)[side]);
            *senders = bits(over.saturating_sub(other) & surface.joined(simd, strip, side));
        }
        if senders != [0; 4] {
            scratch.touch(frame, strip, senders);
        }
        for [from, to] in surface.seams(strip) {
            let difference = grid.wet[from].saturating_sub(grid.wet[to]);
            if difference > still {
                scratch.crossings.push(Crossing {
                    from,
                    to,
                    amount: rates.carried(difference),
                });
            }
        }
    }
}

#[inline(always)]
fn level<S: Simd>(
    simd: S,
    grid: &mut Grid,
    surface: &impl Surface,
    share: u16,
    scratch: &mut Scratch,
) {
    let frame = surface.frame();
    for strip in scratch.touched.iter() {
        let wet = load(simd, &grid.wet, strip);
        let (mut kept, mut inflows) = (wet, [wet; 4]);
        for (side, inflow) in inflows.iter_mut().enumerate() {
            let other = load(simd, &grid.wet, frame.around(strip)[side]);
            let (shortfall, surplus) = (other.saturating_sub(wet), wet.saturating_sub(other));
            let carried = share_of(
                (shortfall | surplus) & surface.joined(simd, strip, side),
                share,
            );
            *inflow = carried & equal(surplus, 0);
            kept -= carried ^ *inflow;
        }
        scratch.outcomes.add(grid, frame, strip, kept, inflows);
    }
}
