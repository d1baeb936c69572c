//! One tick of a grid: drip, spread, then age and soak. A mesh's sheet and a level's tile both run it.

mod age;
mod downhill;
mod drip;
mod grain;
mod mix;
mod on_mesh;
mod rates;
mod reach;
mod spread;

use std::{cell::RefCell, ops::Range};

use bevy::math::Vec3;

pub(super) use downhill::{Beside, Downhill, Incline, Surroundings, Way};
pub(super) use grain::Grain;
pub(crate) use rates::Rates;

use super::{Grid, frame::Frame, shade::STAGES, strips::StripSet};
use crate::{Liquid, liquids::Catalogue};
use rates::LiquidRates;

/// All that a tick depends on beside the grid and its surface.
#[derive(Clone, Copy)]
pub(crate) struct FlowConditions<'a> {
    pub rates: Rates,
    pub liquids: &'a Catalogue,
    /// The way down, of length 1 or 0.
    pub down: Vec3,
    /// The strength of the grain, from 0 to 1.
    pub grain: f32,
    /// Whether there is no mesh, so that liquid on a wall moves by a texel on every tick.
    pub is_bare: bool,
}

/// Liquid that has left the surface.
#[derive(Clone, Copy)]
pub(crate) struct Fall {
    /// That of the sheet.
    pub id: u64,
    pub position: Vec3,
    pub age: u16,
    pub liquid: Liquid,
    pub amount: u32,
    /// What it would cover fully, in square metres.
    pub area: f32,
}

impl Fall {
    /// What falls from one square of this many texels on one tick is one drip.
    const SQUARE: u32 = 16;

    /// Makes drips of what falls from each texel. `place_of` gives a texel's point and its area.
    pub(super) fn gather(
        grid: &Grid,
        frame: Frame,
        falling: &mut [(usize, u8)],
        falls: &mut Vec<Self>,
        id: u64,
        place_of: impl Fn(usize) -> Option<(Vec3, f32)>,
    ) {
        let drip_of = |index: usize| {
            (
                (frame.place(index) / Self::SQUARE).to_array(),
                grid.liquid[index],
            )
        };
        falling.sort_unstable_by_key(|&(index, _)| (drip_of(index), index));
        for parts in falling.chunk_by(|a, b| drip_of(a.0) == drip_of(b.0)) {
            let (index, _) = parts[parts.len() / 2];
            let amount: u32 = parts.iter().map(|&(_, amount)| u32::from(amount)).sum();
            falls.extend(place_of(index).map(|(position, texel_area)| Self {
                id,
                age: grid.age[index],
                position,
                liquid: grid.palette[usize::from(grid.liquid[index])],
                amount,
                area: texel_area * amount as f32 / 255.0,
            }));
        }
    }
}

/// Liquid that is ready to run out of its grid. It stays on its texel until the grid's owner moves it.
#[derive(Clone, Copy)]
pub(super) struct Departure {
    pub index: usize,
    pub side: usize,
    pub amount: u8,
    /// The amount from which the texel that it runs to counts as reached by the run.
    pub front: u8,
}

/// What the passes need to know of the surface under a grid.
pub(super) trait Surface {
    fn frame(&self) -> Frame;

    /// A plane with a bit for each side on which a texel is joined to the one beside it in the picture.
    fn joints(&self) -> &[u8];

    /// The texels of some whole strips that have a neighbour elsewhere in the picture, each with that neighbour.
    fn seams(&self, texels: Range<usize>) -> impl Iterator<Item = [usize; 2]>;

    /// The texel over a seam, if it is in this grid.
    fn across(&self, index: usize, side: usize) -> Option<usize>;

    /// Makes ready for [`Self::ways`], and gives a count that changes whenever the surface has turned.
    fn turns(&mut self) -> u64;

    /// A function for the way that liquid takes from a texel, and its speed.
    fn ways(&self, conditions: &FlowConditions) -> impl FnMut(usize) -> Option<(Way, u8)>;

    /// Hears of the texels whose liquid is about to fall off, and of what would run to another grid.
    fn leave(&mut self, grid: &Grid, falling: &mut [(usize, u8)], departures: &[Departure]);

    /// The texels to shade again on this tick, so that each is once in `period` ticks.
    fn stale(&self, clock: u32, period: usize) -> Range<usize>;
}

/// What the passes work in. It is kept by thread and not by canvas, since it is blank between passes.
#[derive(Default)]
struct Scratch {
    liquids: Vec<LiquidRates>,
    /// The strips that a pass changes.
    touched: StripSet,
    outcomes: Vec<mix::Outcome>,
    crossings: Vec<mix::Crossing>,
    drip: drip::Scratch,
    exceptions: Vec<age::Exceptions>,
}

thread_local! {
    static SCRATCH: RefCell<Scratch> = RefCell::default();
}

impl Scratch {
    fn fit(&mut self, frame: Frame) {
        self.touched.fit(frame.strip_count());
        self.drip.fit(frame);
    }

    fn finish_pass(&mut self, grid: &mut Grid) {
        grid.wet_strips.insert_all(&self.touched);
        grid.unshaded.insert_all(&self.touched);
        self.touched.clear();
    }
}

impl Grid {
    pub(super) fn tick(
        &mut self,
        downhill: &mut Downhill,
        surface: &mut impl Surface,
        conditions: &FlowConditions,
    ) {
        if self.ledger.wet == 0 {
            return;
        }
        SCRATCH.with_borrow_mut(|scratch| {
            scratch.fit(surface.frame());
            scratch.liquids.clear();
            scratch.liquids.extend(self.palette.iter().map(|&liquid| {
                LiquidRates::new(
                    conditions.rates,
                    conditions.liquids.kind(liquid),
                    self.clock,
                )
            }));
            drip::run(self, downhill, surface, conditions, scratch);
            spread::run(self, surface, conditions.rates, scratch);
            // The look has so many steps, so liquid that only ages is shaded that often.
            let spans = scratch.liquids.iter().map(|liquid| liquid.span);
            let period = (usize::from(spans.min().unwrap_or(1)) / STAGES).max(1);
            age::run(
                self,
                surface.frame(),
                surface.stale(self.clock, period),
                scratch,
            );
        });
        self.clock = self.clock.wrapping_add(1);
    }
}
