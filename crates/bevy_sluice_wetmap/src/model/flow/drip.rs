//! Whatever a texel holds above the threshold moves to its downhill neighbour, as far as there is room.

use bevy::math::UVec2;

use super::{
    Climate, Fall,
    downhill::{CROSS, FALL, IN_GROOVE, STEP, Survey, UNKNOWN},
    mix::{Crossing, Outcome},
    rates::LiquidRates,
};
use crate::model::{
    Grid, Sheet,
    frame::{Frame, STRIP},
    lanes::*,
    strips::StripSet,
};

/// What falls from one square of this many texels on one tick is one drip.
const DRIP_SQUARE: u32 = 16;

#[derive(Default)]
pub(super) struct Scratch {
    /// The strips that hold more than some liquid's threshold.
    heavy: Vec<usize>,
    /// By texel: what it has to give to a neighbour in the picture, and what that neighbour takes.
    offered: Vec<u8>,
    taken: Vec<u8>,
    inflows: Vec<(usize, [Bytes; 4])>,
    /// Where a run's front has moved from, and to.
    advances: Vec<[usize; 2]>,
    falling: Vec<(usize, u8)>,
}

impl Scratch {
    pub fn fit(&mut self, frame: Frame) {
        if self.offered.len() < frame.plane_len() {
            (self.offered, self.taken) = (vec![0; frame.plane_len()], vec![0; frame.plane_len()]);
        }
    }
}

pub(super) fn run(
    sheet: &mut Sheet,
    climate: &Climate,
    scratch: &mut super::Scratch,
    falls: &mut Vec<Fall>,
) {
    let lowest = scratch
        .liquids
        .iter()
        .map(|liquid| liquid.threshold)
        .min()
        .unwrap_or(u8::MAX);
    let grid = &sheet.grid;
    scratch.drip.heavy.clear();
    grid.wet_strips.iter().for_each(|strip| {
        if !is_blank(load(&grid.wet, strip).saturating_sub(Bytes::splat(lowest))) {
            scratch.drip.heavy.push(strip);
        }
    });
    if scratch.drip.heavy.is_empty() {
        return;
    }
    sheet.skin();
    sheet
        .downhill
        .follow(sheet.layout.frame(), &sheet.pose, climate);
    // A front has reached a texel once that holds two thirds of a trail.
    let front = lowest - lowest / 3;
    offer(sheet, climate, scratch);
    accept(sheet, scratch, front);
    fall(sheet, &mut scratch.drip.falling, falls);
    settle(sheet, scratch, front);
}

/// The amounts that move on this tick, if their texels' speeds allow.
#[inline(always)]
fn excess_and_hurdles(grid: &Grid, liquids: &[LiquidRates], strip: usize) -> (Bytes, Bytes) {
    let wet = load(&grid.wet, strip);
    let (mut thresholds, mut hurdles) = (ZERO, ZERO);
    by_liquid(&grid.liquid, strip, not_zero(wet), |liquid, lanes| {
        thresholds |= lanes & Bytes::splat(liquids[liquid].threshold);
        hurdles |= lanes & Bytes::splat(liquids[liquid].hurdle);
    });
    (wet.saturating_sub(thresholds), hurdles)
}

fn offer(sheet: &mut Sheet, climate: &Climate, scratch: &mut super::Scratch) {
    let Sheet {
        layout,
        pose,
        grid,
        downhill,
        ..
    } = sheet;
    let (frame, own) = (layout.frame(), &mut scratch.drip);
    let mut survey = Survey::new(layout, pose, climate);
    for &strip in &own.heavy {
        let (excess, hurdles) = excess_and_hurdles(grid, &scratch.liquids, strip);
        for lane in
            lanes_of(not_zero(excess) & load(&downhill.ways, strip).cmp_eq(Bytes::splat(UNKNOWN)))
        {
            downhill.learn(strip + lane, survey.as_mut());
        }
        let moving = not_zero(excess) & greater(load(&downhill.speeds, strip), hurdles);
        if moving.none() {
            continue;
        }
        let ways = load(&downhill.ways, strip) & Bytes::splat(!IN_GROOVE);
        let leaving = moving & greater(ways, Bytes::splat(CROSS - 1));
        for lane in lanes_of(leaving) {
            let (from, way, amount) = (
                strip + lane,
                ways.as_array_ref()[lane],
                excess.as_array_ref()[lane],
            );
            match (way != FALL)
                .then(|| layout.neighbour(from, (way - CROSS).into()))
                .flatten()
            {
                Some(to) => scratch.crossings.push(Crossing {
                    from,
                    to,
                    amount: amount.min(u8::MAX - grid.wet[to]),
                }),
                None => own.falling.push((from, amount)),
            }
        }
        store(&mut own.offered, strip, excess & (moving ^ leaving));
        let toward = |side: u8| bits(moving & ways.cmp_eq(Bytes::splat(STEP + side)));
        touch(&mut scratch.touched, frame, strip, [0, 1, 2, 3].map(toward));
    }
}

/// Marks a strip, and those into which its lanes send liquid on each side.
#[inline(always)]
pub(super) fn touch(touched: &mut StripSet, frame: Frame, strip: usize, senders: [u16; 4]) {
    // The strip itself stands in for one that gets nothing, which is quicker than a branch.
    let or_own = |is_sent: bool, other: usize| if is_sent { other } else { strip };
    touched.insert(strip);
    touched.insert(or_own(senders[0] >> (STRIP - 1) != 0, strip + STRIP));
    touched.insert(or_own(senders[1] & 1 != 0, strip - STRIP));
    touched.insert(or_own(senders[2] != 0, strip + frame.stride));
    touched.insert(or_own(senders[3] != 0, strip - frame.stride));
}

/// Where several runs want the same room, the sides take it in their order.
fn accept(sheet: &Sheet, scratch: &mut super::Scratch, front: u8) {
    let (frame, own) = (sheet.layout.frame(), &mut scratch.drip);
    scratch.touched.drain(|strip| {
        let wet = load(&sheet.grid.wet, strip);
        let (mut filled, mut inflows) = (wet, [ZERO; 4]);
        for (side, source) in frame.around(strip).into_iter().enumerate() {
            let is_coming = (load(&sheet.downhill.ways, source) & Bytes::splat(!IN_GROOVE))
                .cmp_eq(Bytes::splat(STEP + (side as u8 ^ 1)));
            let inflow = (load(&own.offered, source) & is_coming).min(!filled);
            if !is_blank(inflow) {
                let taken = load(&own.taken, source) | inflow;
                store(&mut own.taken, source, taken);
                (inflows[side], filled) = (inflow, filled + inflow);
            }
        }
        for lane in
            lanes_of(greater(Bytes::splat(front), wet) & !greater(Bytes::splat(front), filled))
        {
            let side = (0..4)
                .max_by_key(|&side| inflows[side].as_array_ref()[lane])
                .unwrap_or(0);
            own.advances
                .push([frame.around(strip + lane)[side], strip + lane]);
        }
        own.inflows.push((strip, inflows));
    });
    for (strip, inflows) in own.inflows.drain(..) {
        let kept = load(&sheet.grid.wet, strip) - load(&own.taken, strip);
        scratch
            .outcomes
            .push(Outcome::of(&sheet.grid, frame, strip, kept, inflows));
        store(&mut own.taken, strip, ZERO);
        store(&mut own.offered, strip, ZERO);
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
                position,
                liquid: grid.palette[usize::from(grid.liquid[index])],
                amount,
                area: facet.texel_area() * amount as f32 / 255.0,
            });
        }
    }
}

fn settle(sheet: &mut Sheet, scratch: &mut super::Scratch, front: u8) {
    let (grid, own) = (&mut sheet.grid, &mut scratch.drip);
    scratch
        .outcomes
        .iter()
        .for_each(|outcome| outcome.commit(grid));
    scratch.outcomes.clear();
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
                (row.saturating_sub(2)..=row + 2).for_each(|index| _ = grid.take_head(index));
            }
            grid.heads[to / STRIP] |= 1 << (to % STRIP);
        }
    }
}
