//! One tick of a sheet: drip, spread, then age and soak.

mod age;
mod downhill;
mod drip;
mod grain;
mod mix;
mod rates;
mod spread;

use std::cell::RefCell;

use bevy::math::Vec3;

pub(super) use downhill::Downhill;
pub(crate) use rates::Rates;

use super::{
    Grid, Sheet,
    frame::{Frame, STRIP},
    simd::StripMask,
    strips::StripSet,
};
use crate::{Liquid, liquids::Catalogue};
use rates::LiquidRates;

/// All that a tick depends on beside the sheet.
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

/// What the passes work in. It is kept by thread and not by canvas, since it is blank between passes.
#[derive(Default)]
struct Scratch {
    liquids: Vec<LiquidRates>,
    /// The strips that a pass changes.
    touched: StripSet,
    outcomes: mix::Outcomes,
    crossings: Vec<mix::Crossing>,
    drip: drip::Scratch,
}

thread_local! {
    static SCRATCH: RefCell<Scratch> = RefCell::default();
}

impl Scratch {
    fn fit(&mut self, frame: Frame) {
        self.touched.fit(frame.strip_count());
        self.drip.fit(frame);
    }

    /// Marks a strip, and those into which its lanes send liquid on each side.
    #[inline(always)]
    fn touch(&mut self, frame: Frame, strip: usize, senders: [StripMask; 4]) {
        self.touched.insert(strip);
        self.touched
            .insert_if(senders[0] >> (STRIP - 1) != 0, strip + STRIP);
        self.touched.insert_if(senders[1] & 1 != 0, strip - STRIP);
        self.touched
            .insert_if(senders[2] != 0, strip + frame.stride);
        self.touched
            .insert_if(senders[3] != 0, strip - frame.stride);
    }

    fn finish_pass(&mut self, grid: &mut Grid) {
        self.outcomes.commit_before(grid, usize::MAX);
        grid.wet_strips.insert_all(&self.touched);
        grid.unshaded.insert_all(&self.touched);
        self.touched.clear();
    }
}

impl Sheet {
    pub fn tick(&mut self, conditions: &FlowConditions, falls: &mut Vec<Fall>) {
        if self.grid.ledger.wet == 0 {
            return;
        }
        SCRATCH.with_borrow_mut(|scratch| {
            scratch.fit(self.layout.frame());
            scratch.liquids.clear();
            scratch
                .liquids
                .extend(self.grid.palette.iter().map(|&liquid| {
                    LiquidRates::new(
                        conditions.rates,
                        conditions.liquids.kind(liquid),
                        self.grid.clock,
                    )
                }));
            drip::run(self, conditions, scratch, falls);
            spread::run(&mut self.grid, &self.layout, conditions.rates, scratch);
            age::run(&mut self.grid, self.layout.frame(), &scratch.liquids);
        });
        self.grid.clock = self.grid.clock.wrapping_add(1);
    }
}
