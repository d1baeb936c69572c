//! Each edge carries a share of the difference across it, rounded toward zero. The share is a quarter at the
//! most, so no texel is overdrawn or overfilled.

use super::{Rates, Scratch, mix::Crossing};
use crate::model::{Grid, Layout, simd::*};

pub(super) fn run(grid: &mut Grid, layout: &Layout, rates: Rates, scratch: &mut Scratch) {
    // The greatest difference that moves nothing.
    let Some(still) = u16::MAX
        .checked_div(rates.edge_share)
        .and_then(|still| u8::try_from(still).ok())
    else {
        return;
    };
    dispatch!(Level::new(), simd => find_steps(simd, grid, layout, rates.edge_share, still, scratch));
    dispatch!(Level::new(), simd => level(simd, grid, layout, rates.edge_share, scratch));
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
    layout: &Layout,
    share: u16,
    still: u8,
    scratch: &mut Scratch,
) {
    let frame = layout.frame();
    for strip in grid.wet_strips.iter() {
        let over = load(simd, &grid.wet, strip).saturating_sub(still);
        let mut senders = [0; 4];
        for (senders, beside) in senders.iter_mut().zip(frame.around(strip)) {
            *senders = bits(
                over.saturating_sub(load(simd, &grid.wet, beside))
                    & load(simd, &layout.on_surface, beside),
            );
        }
        if senders != [0; 4] {
            scratch.touch(frame, strip, senders);
        }
        for [from, to] in layout.seams.of(strip) {
            let difference = grid.wet[from].saturating_sub(grid.wet[to]);
            if difference > still {
                scratch.crossings.push(Crossing {
                    from,
                    to,
                    amount: ((u32::from(difference) * u32::from(share)) >> 16) as u8,
                });
            }
        }
    }
}

#[inline(always)]
fn level<S: Simd>(simd: S, grid: &mut Grid, layout: &Layout, share: u16, scratch: &mut Scratch) {
    let frame = layout.frame();
    for strip in scratch.touched.iter() {
        let (wet, on_surface) = (
            load(simd, &grid.wet, strip),
            load(simd, &layout.on_surface, strip),
        );
        let (mut kept, mut inflows) = (wet, [wet; 4]);
        for (inflow, beside) in inflows.iter_mut().zip(frame.around(strip)) {
            let other = load(simd, &grid.wet, beside);
            let (shortfall, surplus) = (other.saturating_sub(wet), wet.saturating_sub(other));
            let carried = share_of(
                (shortfall | surplus) & on_surface & load(simd, &layout.on_surface, beside),
                share,
            );
            *inflow = carried & equal(surplus, 0);
            kept -= carried ^ *inflow;
        }
        scratch.outcomes.add(grid, frame, strip, kept, inflows);
    }
}
