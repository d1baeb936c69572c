//! Whatever a texel holds above the threshold moves to its downhill neighbour, as far as there is room.

use super::{
    Departure, Downhill, FlowConditions, Surface,
    downhill::{CROSS, FALL, OTHER, UNKNOWN},
    mix::{Crossing, Mixer},
    reach::Reach,
};
use crate::model::{Grid, frame::Frame, simd::*, strips::ones};

#[derive(Default)]
pub(super) struct Scratch {
    /// What each texel has to give to a neighbour in the picture.
    offered: Vec<u8>,
    /// Where a run's front has moved from, and to.
    advances: Vec<[usize; 2]>,
    /// The texels whose liquid goes elsewhere, each with its way and its amount.
    leaving: Vec<(usize, u8, u8)>,
    falling: Vec<(usize, u8)>,
    departures: Vec<Departure>,
}

impl Scratch {
    pub fn fit(&mut self, frame: Frame) {
        if self.offered.len() < frame.plane_len() {
            self.offered = vec![0; frame.plane_len()];
        }
    }
}

pub(super) fn run(
    grid: &mut Grid,
    downhill: &mut Downhill,
    surface: &mut impl Surface,
    conditions: &FlowConditions,
    scratch: &mut super::Scratch,
) {
    let lowest = scratch
        .liquids
        .iter()
        .map(|liquid| liquid.threshold)
        .min()
        .unwrap_or(u8::MAX);
    if !dispatch!(instruction_set(), simd => holds_over(simd, grid, lowest)) {
        return;
    }
    let frame = surface.frame();
    downhill.follow(frame, surface.turns(), conditions);
    // A front has reached a texel once that holds two thirds of a trail.
    let front = lowest - lowest / 3;
    dispatch!(instruction_set(), simd => offer(simd, grid, downhill, surface, conditions, scratch));
    sort_leaving(grid, surface, scratch, front);
    // This comes before the pass can change which liquid a texel holds.
    surface.leave(grid, &mut scratch.drip.falling, &scratch.drip.departures);
    scratch.drip.departures.clear();
    dispatch!(instruction_set(), simd => carry(simd, grid, downhill, frame, scratch, front));
    settle(grid, downhill, frame, scratch, front);
}

#[inline(always)]
fn holds_over<S: Simd>(simd: S, grid: &Grid, threshold: u8) -> bool {
    for group in grid.wet_strips.groups() {
        for first in group.vectors(S::u8s::LEN) {
            if bits(simd, load(simd, &grid.wet, first).saturating_sub(threshold)) != 0 {
                return true;
            }
        }
    }
    false
}

#[inline(always)]
fn offer<S: Simd>(
    simd: S,
    grid: &Grid,
    downhill: &mut Downhill,
    surface: &impl Surface,
    conditions: &FlowConditions,
    scratch: &mut super::Scratch,
) {
    let (frame, mut way_from) = (surface.frame(), surface.ways(conditions));
    let (own, liquids) = (&mut scratch.drip, &scratch.liquids[..]);
    for group in grid.wet_strips.groups() {
        let mut reach = Reach::default();
        for first in group.vectors(S::u8s::LEN) {
            for plane in [&grid.wet, &downhill.ways, &downhill.speeds, &own.offered] {
                prefetch(simd, plane, frame.ahead(first), S::u8s::LEN);
            }
            let wet = load(simd, &grid.wet, first);
            let [mut thresholds, mut hurdles] = [S::u8s::splat(simd, 0); 2];
            let is_wet = not_zero(simd, wet);
            for (liquid, lanes) in ByLiquid::new(simd, &grid.liquid, liquids.len(), first, is_wet) {
                thresholds |= lanes & liquids[liquid].threshold;
                hurdles |= lanes & liquids[liquid].hurdle;
            }
            let excess = wet.saturating_sub(thresholds);
            let is_unknown = equal(simd, load(simd, &downhill.ways, first), UNKNOWN);
            for lane in ones(bits(simd, excess & is_unknown)) {
                downhill.learn(first + lane, way_from(first + lane));
            }
            let (ways, speeds) = (
                load(simd, &downhill.ways, first),
                load(simd, &downhill.speeds, first),
            );
            let moving = excess & not_zero(simd, speeds.saturating_sub(hurdles));
            let stepping = moving & equal(simd, ways & OTHER, 0);
            store(simd, &mut own.offered, first, stepping);
            let steps = ways & not_zero(simd, moving);
            let senders = sides!(side => bits(simd, steps & (1_u8 << side)));
            reach.add(first, bits(simd, moving), senders);
            for lane in ones(bits(simd, steps & OTHER)) {
                own.leaving
                    .push((first + lane, ways[lane] & OTHER, moving[lane]));
            }
        }
        reach.mark(group, frame, &mut scratch.touched);
    }
}

/// It is a loop of its own, so that its reads from all over the surface overlap.
fn sort_leaving(grid: &Grid, surface: &impl Surface, scratch: &mut super::Scratch, front: u8) {
    let own = &mut scratch.drip;
    for (from, way, amount) in own.leaving.drain(..) {
        if way == FALL {
            own.falling.push((from, amount));
            continue;
        }
        let side = usize::from((way ^ CROSS) >> 4);
        match surface.across(from, side) {
            Some(to) => scratch.crossings.push(Crossing {
                from,
                to,
                amount: amount.min(u8::MAX - grid.wet[to]),
            }),
            None => own.departures.push(Departure {
                index: from,
                side,
                amount,
                front,
            }),
        }
    }
}

/// What each texel would give, and which way.
#[derive(Clone, Copy)]
struct Offers<'a, S: Simd> {
    simd: S,
    frame: Frame,
    amounts: &'a [u8],
    ways: &'a [u8],
}

impl<S: Simd> Offers<'_, S> {
    /// What a vector of texels offers to those on one side.
    #[inline(always)]
    fn made(self, first: usize, side: usize) -> S::u8s {
        let is_toward = load(self.simd, self.ways, first) & (1_u8 << side);
        load(self.simd, self.amounts, first) & not_zero(self.simd, is_toward)
    }

    /// The room that a vector has for what comes from one side. The sides take it in their order.
    #[inline(always)]
    fn room(self, wet: &[u8], first: usize, side: usize) -> S::u8s {
        let mut room = !load(self.simd, wet, first);
        sides!(earlier => if earlier < side {
            room = room.saturating_sub(self.made(self.frame.around(first)[earlier], earlier ^ 1));
        });
        room
    }
}

/// Both ends of a step work out what it moves, which is quicker than a pass that writes it down.
#[inline(always)]
fn carry<S: Simd>(
    simd: S,
    grid: &mut Grid,
    downhill: &Downhill,
    frame: Frame,
    scratch: &mut super::Scratch,
    front: u8,
) {
    let own = &mut scratch.drip;
    let offers = Offers {
        simd,
        frame,
        amounts: &own.offered[..frame.plane_len()],
        ways: &downhill.ways[..frame.plane_len()],
    };
    let mut mixer = Mixer::new(simd, grid, frame, &mut scratch.outcomes);
    for group in scratch.touched.groups() {
        for first in group.vectors(S::u8s::LEN) {
            for plane in [offers.amounts, offers.ways] {
                prefetch(simd, plane, frame.ahead(first), S::u8s::LEN);
            }
            let (wet, around) = (load(simd, mixer.wet, first), frame.around(first));
            let (mut kept, mut filled) = (wet, wet);
            let inflows = sides!(side => {
                kept -= offers.made(first, side).min(offers.room(mixer.wet, around[side], side ^ 1));
                let inflow = offers.made(around[side], side ^ 1).min(!filled);
                filled += inflow;
                inflow
            });
            mixer.add(first, kept, inflows);
            let reached = bits(simd, filled.saturating_sub(front - 1))
                & !bits(simd, wet.saturating_sub(front - 1));
            for lane in ones(reached) {
                let side = (0..4).max_by_key(|&side| inflows[side][lane]).unwrap_or(0);
                own.advances.push([around[side] + lane, first + lane]);
            }
        }
    }
    mixer.finish();
    for group in scratch.touched.groups() {
        own.offered[group.texels()].fill(0);
    }
}

fn settle(
    grid: &mut Grid,
    downhill: &Downhill,
    frame: Frame,
    scratch: &mut super::Scratch,
    front: u8,
) {
    scratch.finish_pass(grid);
    let own = &mut scratch.drip;
    for (index, amount) in own.falling.drain(..) {
        grid.take(index, amount);
        grid.ledger.wet -= u64::from(amount);
        grid.ledger.dripped += u64::from(amount);
    }
    for crossing in scratch.crossings.drain(..) {
        let before = grid.wet[crossing.to];
        crossing.commit(grid);
        if before < front && grid.wet[crossing.to] >= front {
            own.advances.push([crossing.from, crossing.to]);
        }
    }
    // A head starts in a groove, and is handed on from texel to texel.
    for [from, to] in own.advances.drain(..) {
        if grid.take_head(from) || downhill.is_in_groove(from) {
            grid.put_head(to, frame);
        }
    }
}
