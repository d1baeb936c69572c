//! What becomes of a strip that liquid leaves and enters.

use fearless_simd::{f32x8, i32x8, u32x8};

use crate::model::{
    Grid, MAX_SIDE,
    frame::{Frame, STRIP},
    simd::*,
};

#[derive(Default)]
struct Outcome {
    strip: usize,
    wet: [u8; STRIP],
    liquid: [u8; STRIP],
    age: [u16; STRIP],
}

/// The ring's length is more than the strips in the widest row, and a power of two.
const RING: usize = 2 * MAX_SIDE as usize / STRIP;

/// Strips as they will be. Each is held back until the pass has gone beyond all that read it, so that a pass
/// sees only the state before it.
pub(super) struct Outcomes {
    ring: [Outcome; RING],
    added: usize,
    committed: usize,
}

impl Default for Outcomes {
    fn default() -> Self {
        Self {
            ring: std::array::from_fn(|_| Outcome::default()),
            added: 0,
            committed: 0,
        }
    }
}

/// Liquid on its way over a seam, where SIMD cannot follow.
#[derive(Clone, Copy)]
pub(super) struct Crossing {
    pub from: usize,
    pub to: usize,
    pub amount: u8,
}

impl Outcomes {
    /// `kept` stays, and `inflows` come from the four sides. The sum fits a byte. Strips come in rising order.
    ///
    /// The age is the weighted mean, rounded, and the largest amount names the liquid.
    #[inline(always)]
    pub fn add<S: Simd>(
        &mut self,
        grid: &mut Grid,
        frame: Frame,
        strip: usize,
        kept: Strip<S>,
        inflows: [Strip<S>; 4],
    ) {
        let (simd, sources) = (kept.simd, frame.around(strip));
        let outcome = &mut self.ring[self.added % RING];
        (outcome.strip, self.added) = (strip, self.added + 1);
        if grid.palette.len() > 1 {
            let (mut largest, mut liquid) = (kept, load(simd, &grid.liquid, strip));
            for side in 0..4 {
                liquid = inflows[side]
                    .simd_gt(largest)
                    .select(load(simd, &grid.liquid, sources[side]), liquid);
                largest = largest.max(inflows[side]);
            }
            store(&mut outcome.liquid, 0, liquid);
        }
        let mut wet = kept;
        let mut masses = weigh(kept, load_words(simd, &grid.age, strip));
        for side in 0..4 {
            let [low, high] = weigh(inflows[side], load_words(simd, &grid.age, sources[side]));
            masses = [
                halves!(half => masses[0][half] + low[half]),
                halves!(half => masses[1][half] + high[half]),
            ];
            wet += inflows[side];
        }
        let amounts = widen(wet.max(1));
        store(&mut outcome.wet, 0, wet);
        store_words(
            &mut outcome.age,
            0,
            halves!(half => mean(masses[0][half], masses[1][half], amounts[half])),
        );
        self.commit_before(grid, (strip + 1).saturating_sub(frame.stride));
    }

    #[inline(always)]
    pub fn commit_before(&mut self, grid: &mut Grid, end: usize) {
        while self.committed < self.added && self.ring[self.committed % RING].strip < end {
            let outcome = &self.ring[self.committed % RING];
            let texels = outcome.strip..outcome.strip + STRIP;
            grid.wet[texels.clone()].copy_from_slice(&outcome.wet);
            if grid.palette.len() > 1 {
                grid.liquid[texels.clone()].copy_from_slice(&outcome.liquid);
            }
            grid.age[texels].copy_from_slice(&outcome.age);
            self.committed += 1;
        }
    }
}

/// Amount times the age's low byte, and times its high one. Their sums over a texel's liquid fit 16 bits.
#[inline(always)]
fn weigh<S: Simd>(amounts: Strip<S>, ages: Words<S>) -> [Words<S>; 2] {
    let amounts = widen(amounts);
    [
        halves!(half => amounts[half] * (ages[half] & 0xff)),
        halves!(half => amounts[half] * (ages[half] >> 8)),
    ]
}

/// Every term is below 2²⁴, where an f32 is exact, and no quotient rounds up to the next whole number.
#[inline(always)]
fn mean<S: Simd>(low: u16x16<S>, high: u16x16<S>, amount: u16x16<S>) -> u16x16<S> {
    let pairs: [u32x8<S>; 3] = [
        (low + (amount >> 1)).bitcast(),
        high.bitcast(),
        amount.bitcast(),
    ];
    let parts = [
        [pairs[0] & 0xffff, pairs[1] & 0xffff, pairs[2] & 0xffff],
        [pairs[0] >> 16, pairs[1] >> 16, pairs[2] >> 16],
    ];
    let [even, odd]: [i32x8<S>; 2] = halves!(half => {
        let [low, high, amount] = parts[half];
        ((low + (high << 8)).cast_signed().to_float::<f32x8<S>>() / amount.cast_signed().to_float::<f32x8<S>>()).to_int()
    });
    (even | (odd << 16)).bitcast()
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
