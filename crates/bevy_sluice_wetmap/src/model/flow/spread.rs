//! Each edge carries a share of the difference across it, rounded toward zero. The share is a quarter at the
//! most, so no texel is overdrawn or overfilled.

use super::{
    Rates, Scratch, Surface,
    mix::{Crossing, Mixer},
    reach::Reach,
};
use crate::model::{Grid, simd::*};

pub(super) fn run(grid: &mut Grid, surface: &impl Surface, rates: Rates, scratch: &mut Scratch) {
    let Some(still) = rates.still() else {
        return;
    };
    dispatch!(instruction_set(), simd => find_steps(simd, grid, surface, rates, still, scratch));
    if !scratch.touched.is_empty() {
        dispatch!(instruction_set(), simd => level(simd, grid, surface, rates.edge_share, scratch));
        scratch.finish_pass(grid);
    }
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
    let (frame, joints) = (surface.frame(), surface.joints());
    let (wet, joints) = (&grid.wet[..frame.plane_len()], &joints[..frame.plane_len()]);
    for group in grid.wet_strips.groups() {
        let mut reach = Reach::default();
        for first in group.vectors(S::u8s::LEN) {
            prefetch(simd, wet, frame.ahead(first), S::u8s::LEN);
            prefetch(simd, joints, frame.ahead(first), S::u8s::LEN);
            let over = load(simd, wet, first).saturating_sub(still);
            let senders = sides!(side => {
                let other = load(simd, wet, frame.around(first)[side]);
                bits(simd, over.saturating_sub(other) & joined(simd, joints, first, side))
            });
            let moving = senders[0] | senders[1] | senders[2] | senders[3];
            reach.add(first, moving, senders);
        }
        reach.mark(group, frame, &mut scratch.touched);
        for [from, to] in surface.seams(group.texels()) {
            let difference = wet[from].saturating_sub(wet[to]);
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

/// A mask of the texels that are joined to the one beside them in the picture.
#[inline(always)]
fn joined<S: Simd>(simd: S, joints: &[u8], first: usize, side: usize) -> S::u8s {
    not_zero(simd, load(simd, joints, first) & (1_u8 << side))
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
    let joints = &surface.joints()[..frame.plane_len()];
    let mut mixer = Mixer::new(simd, grid, frame, &mut scratch.outcomes);
    for group in scratch.touched.groups() {
        for first in group.vectors(S::u8s::LEN) {
            prefetch(simd, joints, frame.ahead(first), S::u8s::LEN);
            let wet = load(simd, mixer.wet, first);
            let mut kept = wet;
            let inflows = sides!(side => {
                let other = load(simd, mixer.wet, frame.around(first)[side]);
                let (shortfall, surplus) = (other.saturating_sub(wet), wet.saturating_sub(other));
                let difference = (shortfall | surplus) & joined(simd, joints, first, side);
                let carried = share_of(simd, difference, share);
                let inflow = carried.min(shortfall);
                kept -= carried ^ inflow;
                inflow
            });
            mixer.add(first, kept, inflows);
        }
    }
    mixer.finish();
}
