//! What becomes of a strip that liquid leaves and enters.

use bytemuck::cast;
use wide::{i16x8, i32x8, u16x8};

use crate::model::{Grid, frame::Frame, lanes::*};

pub(super) struct Outcome {
    strip: usize,
    wet: Bytes,
    liquid: Bytes,
    age: Words,
}

/// Liquid on its way over a seam, where SIMD cannot follow.
#[derive(Clone, Copy)]
pub(super) struct Crossing {
    pub from: usize,
    pub to: usize,
    pub amount: u8,
}

impl Outcome {
    /// `kept` stays, and `inflows` come from the four sides. The sum fits a byte.
    ///
    /// The age is the weighted mean, rounded, and the largest amount names the liquid.
    #[inline(always)]
    pub fn of(grid: &Grid, frame: Frame, strip: usize, kept: Bytes, inflows: [Bytes; 4]) -> Self {
        let mut outcome = Self {
            strip,
            wet: kept,
            liquid: load(&grid.liquid, strip),
            age: load_words(&grid.age, strip),
        };
        if is_blank(inflows[0] | inflows[1] | inflows[2] | inflows[3]) {
            return outcome;
        }
        let weigh = |amounts: Bytes, ages: Words| {
            let [low, high] = widen(amounts);
            [
                cast::<_, i32x8>(low.mul_widen(ages[0])),
                cast(high.mul_widen(ages[1])),
            ]
        };
        let (mut largest, mut age_mass) = (kept, weigh(kept, outcome.age));
        for (inflow, source) in inflows.into_iter().zip(frame.around(strip)) {
            if !is_blank(inflow) {
                let more = weigh(inflow, load_words(&grid.age, source));
                age_mass = [age_mass[0] + more[0], age_mass[1] + more[1]];
                outcome.wet += inflow;
                outcome.liquid =
                    greater(inflow, largest).blend(load(&grid.liquid, source), outcome.liquid);
                largest = largest.max(inflow);
            }
        }
        let amounts = widen(outcome.wet.max(Bytes::splat(1)));
        outcome.age = both(|half| {
            // Every term is below 2²⁴, where an f32 is exact, and no quotient rounds up to the next whole number.
            let amount = i32x8::from_u16x8(amounts[half]);
            let mean = ((age_mass[half] + (amount >> 1_i32)).round_float() / amount.round_float())
                .fast_trunc_int();
            cast::<_, u16x8>(i16x8::from_i32x8_saturate(mean - i32x8::splat(0x8000)))
                ^ u16x8::splat(0x8000)
        });
        outcome
    }

    #[inline(always)]
    pub fn commit(&self, grid: &mut Grid) {
        store(&mut grid.wet, self.strip, self.wet);
        store(&mut grid.liquid, self.strip, self.liquid);
        store_words(&mut grid.age, self.strip, self.age);
        grid.wet_strips.insert(self.strip);
        grid.unshaded.insert(self.strip);
    }
}

impl Crossing {
    /// Seams go after the rest of a pass, which may have used up some of the room.
    pub fn commit(self, grid: &mut Grid) {
        let amount = self
            .amount
            .min(grid.wet[self.from])
            .min(u8::MAX - grid.wet[self.to]);
        grid.join(self.to, amount, grid.liquid[self.from], grid.age[self.from]);
        grid.take(self.from, amount);
    }
}
