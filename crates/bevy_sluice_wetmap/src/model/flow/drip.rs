//! Whatever a texel holds above the threshold moves to its downhill neighbour, as far as there is room.

use bevy::math::UVec2;

use super::{
    Fall, FlowConditions,
    downhill::{CROSS, FALL, IN_GROOVE, STEP, SlopeField, UNKNOWN},
    mix::Crossing,
};
use crate::model::{
    Sheet,
    frame::{Frame, STRIP},
    simd::*,
};

/// What falls from one square of this many texels on one tick is one drip.
const DRIP_SQUARE: u32 = 16;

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
}

impl Scratch {
    pub fn fit(&mut self, frame: Frame) {
        if self.offered.len() < frame.plane_len() {
            [self.offered, self.taken, self.filled] = [(); 3].map(|()| vec![0; frame.plane_len()]);
        }
    }
}

pub(super) fn run(
    sheet: &mut Sheet,
    conditions: &FlowConditions,
    scratch: &mut super::Scratch,
    falls: &mut Vec<Fall>,
) {
    let lowest = scratch
        .liquids
        .iter()
        .map(|liquid| liquid.threshold)
        .min()
        .unwrap_or(u8::MAX);
    dispatch!(Level::new(), simd => find_heavy(simd, sheet, lowest, &mut scratch.drip.heavy));
    if scratch.drip.heavy.is_empty() {
        return;
    }
    sheet.skin();
    sheet
        .downhill
        .follow(sheet.layout.frame(), &sheet.pose, conditions);
    // A front has reached a texel once that holds two thirds of a trail.
    let front = lowest - lowest / 3;
    dispatch!(Level::new(), simd => offer(simd, sheet, conditions, scratch));
    fall(sheet, &mut scratch.drip.falling, falls);
    dispatch!(Level::new(), simd => accept(simd, sheet, scratch));
    dispatch!(Level::new(), simd => carry(simd, sheet, scratch, front));
    settle(sheet, scratch, front);
}

#[inline(always)]
fn find_heavy<S: Simd>(simd: S, sheet: &Sheet, threshold: u8, heavy: &mut Vec<usize>) {
    heavy.clear();
    for strip in sheet.grid.wet_strips.iter() {
        if !is_blank(load(simd, &sheet.grid.wet, strip).saturating_sub(threshold)) {
            heavy.push(strip);
        }
    }
}

#[inline(always)]
fn offer<S: Simd>(
    simd: S,
    sheet: &mut Sheet,
    conditions: &FlowConditions,
    scratch: &mut super::Scratch,
) {
    let Sheet {
        layout,
        pose,
        grid,
        downhill,
        ..
    } = sheet;
    let mut survey = SlopeField::new(layout, pose, conditions);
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
            downhill.learn(strip + lane, survey.as_mut());
        }
        let moving = excess & greater(load(simd, &downhill.speeds, strip), hurdles);
        if is_blank(moving) {
            continue;
        }
        let ways = load(simd, &downhill.ways, strip) & !IN_GROOVE;
        let leaving = moving & greater(ways, CROSS - 1);
        for lane in lanes_of(leaving) {
            let (from, way, amount) = (strip + lane, ways[lane], leaving[lane]);
            match (way != FALL)
                .then(|| layout.neighbour(from, (way - CROSS).into()))
                .flatten()
            {
                Some(to) => scratch.crossings.push(Crossing {
                    from,
                    to,
                    amount: amount.min(u8::MAX - grid.wet[to]),
                }),
                None => scratch.drip.falling.push((from, amount)),
            }
        }
        store(&mut scratch.drip.offered, strip, moving ^ leaving);
        let mut senders = [0; 4];
        for (senders, side) in senders.iter_mut().zip(0..) {
            *senders = bits(moving & equal(ways, STEP + side));
            scratch.drip.senders[usize::from(side)] |= *senders;
        }
        scratch.touch(layout.frame(), strip, senders);
    }
}

/// A mask of the texels on one side of a strip whose way leads into it.
#[inline(always)]
fn coming_from<S: Simd>(simd: S, sheet: &Sheet, source: usize, side: usize) -> Strip<S> {
    equal(
        load(simd, &sheet.downhill.ways, source) & !IN_GROOVE,
        STEP + (side as u8 ^ 1),
    )
}

/// Where several runs want the same room, the sides take it in their order.
#[inline(always)]
fn accept<S: Simd>(simd: S, sheet: &Sheet, scratch: &mut super::Scratch) {
    let (frame, own) = (sheet.layout.frame(), &mut scratch.drip);
    // One side at a time, since a write that overlaps the next read would stall it.
    for side in 0..4 {
        // The first also starts `filled` off.
        if side > 0 && own.senders[side ^ 1] == 0 {
            continue;
        }
        for strip in scratch.touched.iter() {
            let source = frame.around(strip)[side];
            let filled = load(
                simd,
                if side == 0 {
                    &sheet.grid.wet
                } else {
                    &own.filled
                },
                strip,
            );
            let inflow = (load(simd, &own.offered, source)
                & coming_from(simd, sheet, source, side))
            .min(!filled);
            let taken = load(simd, &own.taken, source) | inflow;
            store(&mut own.taken, source, taken);
            store(&mut own.filled, strip, filled + inflow);
        }
    }
}

#[inline(always)]
fn carry<S: Simd>(simd: S, sheet: &mut Sheet, scratch: &mut super::Scratch, front: u8) {
    let (frame, own) = (sheet.layout.frame(), &mut scratch.drip);
    for strip in scratch.touched.iter() {
        let (wet, sources) = (load(simd, &sheet.grid.wet, strip), frame.around(strip));
        let mut inflows = [wet; 4];
        for side in 0..4 {
            inflows[side] = load(simd, &own.taken, sources[side])
                & coming_from(simd, sheet, sources[side], side);
        }
        for lane in
            lanes_of(!greater(wet, front - 1) & greater(load(simd, &own.filled, strip), front - 1))
        {
            let side = (0..4).max_by_key(|&side| inflows[side][lane]).unwrap_or(0);
            own.advances.push([sources[side] + lane, strip + lane]);
        }
        scratch.outcomes.add(
            &mut sheet.grid,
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

/// Reports what leaves the surface, before the pass can change which liquid it is.
fn fall(sheet: &Sheet, falling: &mut [(usize, u8)], falls: &mut Vec<Fall>) {
    let Sheet { layout, grid, .. } = sheet;
    let Some(placed) = sheet.pose.place(&layout.surface) else {
        return;
    };
    let drip_of = |index: usize| {
        (
            (layout.frame().place(index) / UVec2::splat(DRIP_SQUARE)).to_array(),
            grid.liquid[index],
        )
    };
    falling.sort_unstable_by_key(|&(index, _)| (drip_of(index), index));
    for parts in falling.chunk_by(|a, b| drip_of(a.0) == drip_of(b.0)) {
        let (index, _) = parts[parts.len() / 2];
        if let Some(triangle) = layout.triangle_at(index) {
            let facet = layout.facet(triangle, placed.corner_offsets(triangle));
            let amount: u32 = parts.iter().map(|&(_, amount)| u32::from(amount)).sum();
            let position = placed.origin() + facet.point_at(layout.centre_of(index));
            falls.push(Fall {
                id: sheet.id,
                age: grid.age[index],
                position,
                liquid: grid.palette[usize::from(grid.liquid[index])],
                amount,
                area: facet.texel_area() * amount as f32 / 255.0,
            });
        }
    }
}

fn settle(sheet: &mut Sheet, scratch: &mut super::Scratch, front: u8) {
    scratch.finish_pass(&mut sheet.grid);
    let (grid, own) = (&mut sheet.grid, &mut scratch.drip);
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
    // A head starts in a groove, is handed on from texel to texel, and swallows any that it comes near.
    let stride = sheet.layout.frame().stride;
    for [from, to] in own.advances.drain(..) {
        if grid.take_head(from) || sheet.downhill.ways[from] & IN_GROOVE != 0 {
            for row in (0..5).map(|row| to + row * stride - 2 * stride) {
                grid.take_heads(row.saturating_sub(2), 5);
            }
            grid.heads[to / STRIP] |= 1 << (to % STRIP);
        }
    }
}
