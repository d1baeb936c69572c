//! Whatever a texel holds above the threshold moves to its downhill neighbour, as far as there is room.

use super::{
    Departure, Downhill, FlowConditions, Surface,
    downhill::{CROSS, FALL, IN_GROOVE, STEP, UNKNOWN},
    mix::Crossing,
};
use crate::model::{Grid, frame::Frame, simd::*};

#[derive(Default)]
pub(super) struct Scratch {
    /// The strips that hold more than some liquid's threshold.
    heavy: Vec<usize>,
    /// What each texel has to give to a neighbour in the picture, and what that neighbour takes.
    offered: Vec<u8>,
    taken: Vec<u8>,
    /// What each texel holds and has taken.
    filled: Vec<u8>,
    /// For each side, whether any texel sends liquid that way.
    senders: [StripMask; 4],
    /// Where a run's front has moved from, and to.
    advances: Vec<[usize; 2]>,
    falling: Vec<(usize, u8)>,
    departures: Vec<Departure>,
}

impl Scratch {
    pub fn fit(&mut self, frame: Frame) {
        if self.offered.len() < frame.plane_len() {
            [self.offered, self.taken, self.filled] = [(); 3].map(|()| vec![0; frame.plane_len()]);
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
    dispatch!(Level::new(), simd => find_heavy(simd, grid, lowest, &mut scratch.drip.heavy));
    if scratch.drip.heavy.is_empty() {
        return;
    }
    let frame = surface.frame();
    downhill.follow(frame, surface.turns(), conditions);
    // A front has reached a texel once that holds two thirds of a trail.
    let front = lowest - lowest / 3;
    dispatch!(Level::new(), simd => offer(simd, grid, downhill, surface, conditions, scratch, front));
    // This comes before the pass can change which liquid a texel holds.
    surface.leave(grid, &mut scratch.drip.falling, &scratch.drip.departures);
    scratch.drip.departures.clear();
    dispatch!(Level::new(), simd => accept(simd, grid, downhill, frame, scratch));
    dispatch!(Level::new(), simd => carry(simd, grid, downhill, frame, scratch, front));
    settle(grid, downhill, frame, scratch, front);
}

#[inline(always)]
fn find_heavy<S: Simd>(simd: S, grid: &Grid, threshold: u8, heavy: &mut Vec<usize>) {
    heavy.clear();
    for strip in grid.wet_strips.iter() {
        if !is_blank(load(simd, &grid.wet, strip).saturating_sub(threshold)) {
            heavy.push(strip);
        }
    }
}

#[inline(always)]
fn offer<S: Simd>(
    simd: S,
    grid: &Grid,
    downhill: &mut Downhill,
    surface: &impl Surface,
    conditions: &FlowConditions,
    scratch: &mut super::Scratch,
    front: u8,
) {
    let mut way_from = surface.ways(conditions);
    scratch.drip.senders = [0; 4];
    for number in 0..scratch.drip.heavy.len() {
        let strip = scratch.drip.heavy[number];
        let wet = load(simd, &grid.wet, strip);
        let [mut thresholds, mut hurdles] = [Strip::splat(simd, 0); 2];
        for (liquid, lanes) in
            ByLiquid::new(&grid.liquid, scratch.liquids.len(), strip, not_zero(wet))
        {
            thresholds |= lanes & scratch.liquids[liquid].threshold;
            hurdles |= lanes & scratch.liquids[liquid].hurdle;
        }
        let excess = wet.saturating_sub(thresholds);
        for lane in lanes_of(excess & equal(load(simd, &downhill.ways, strip), UNKNOWN)) {
            downhill.learn(strip + lane, way_from(strip + lane));
        }
        let moving = excess & greater(load(simd, &downhill.speeds, strip), hurdles);
        if is_blank(moving) {
            continue;
        }
        let ways = load(simd, &downhill.ways, strip) & !IN_GROOVE;
        let leaving = moving & greater(ways, CROSS - 1);
        for lane in lanes_of(leaving) {
            let (from, way, amount) = (strip + lane, ways[lane], leaving[lane]);
            if way == FALL {
                scratch.drip.falling.push((from, amount));
                continue;
            }
            let side = usize::from(way - CROSS);
            match surface.across(from, side) {
                Some(to) => scratch.crossings.push(Crossing {
                    from,
                    to,
                    amount: amount.min(u8::MAX - grid.wet[to]),
                }),
                None => scratch.drip.departures.push(Departure {
                    index: from,
                    side,
                    amount,
                    front,
                }),
            }
        }
        store(&mut scratch.drip.offered, strip, moving ^ leaving);
        let mut senders = [0; 4];
        for (senders, side) in senders.iter_mut().zip(0..) {
            *senders = bits(moving & equal(ways, STEP + side));
            scratch.drip.senders[usize::from(side)] |= *senders;
        }
        scratch.touch(surface.frame(), strip, senders);
    }
}

/// A mask of the texels on one side of a strip whose way leads into it.
#[inline(always)]
fn coming_from<S: Simd>(simd: S, downhill: &Downhill, source: usize, side: usize) -> Strip<S> {
    equal(
        load(simd, &downhill.ways, source) & !IN_GROOVE,
        STEP + (side as u8 ^ 1),
    )
}

/// Where several runs want the same room, the sides take it in their order.
#[inline(always)]
fn accept<S: Simd>(
    simd: S,
    grid: &Grid,
    downhill: &Downhill,
    frame: Frame,
    scratch: &mut super::Scratch,
) {
    let own = &mut scratch.drip;
    // One side at a time, since a write that overlaps the next read would stall it.
    for side in 0..4 {
        // The first also starts `filled` off.
        if side > 0 && own.senders[side ^ 1] == 0 {
            continue;
        }
        for strip in scratch.touched.iter() {
            let source = frame.around(strip)[side];
            let filled = load(simd, if side == 0 { &grid.wet } else { &own.filled }, strip);
            let inflow = (load(simd, &own.offered, source)
                & coming_from(simd, downhill, source, side))
            .min(!filled);
            let taken = load(simd, &own.taken, source) | inflow;
            store(&mut own.taken, source, taken);
            store(&mut own.filled, strip, filled + inflow);
        }
    }
}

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
    for strip in scratch.touched.iter() {
        let (wet, sources) = (load(simd, &grid.wet, strip), frame.around(strip));
        let mut inflows = [wet; 4];
        for side in 0..4 {
            inflows[side] = load(simd, &own.taken, sources[side])
                & coming_from(simd, downhill, sources[side], side);
        }
        for lane in
            lanes_of(!greater(wet, front - 1) & greater(load(simd, &own.filled, strip), front - 1))
        {
            let side = (0..4).max_by_key(|&side| inflows[side][lane]).unwrap_or(0);
            own.advances.push([sources[side] + lane, strip + lane]);
        }
        scratch.outcomes.add(
            grid,
            frame,
            strip,
            wet - load(simd, &own.taken, strip),
            inflows,
        );
    }
    for &strip in &own.heavy {
        store(&mut own.taken, strip, Strip::splat(simd, 0));
        store(&mut own.offered, strip, Strip::splat(simd, 0));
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
