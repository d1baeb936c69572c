//! What becomes of texels that liquid leaves and enters.

use crate::model::{Grid, frame::Frame, simd::*};

/// One vector of texels as they will be.
#[derive(Clone)]
#[repr(C, align(64))]
pub(super) struct Outcome {
    wet: [u8; MAX_LANES],
    liquid: [u8; MAX_LANES],
    age: [u16; MAX_LANES],
    first: usize,
}

/// The wet layer during a pass. Each outcome is held back until the pass has gone a row beyond it, so that the
/// pass sees only the state before it.
pub(super) struct Mixer<'a, S: Simd> {
    simd: S,
    frame: Frame,
    pub wet: &'a mut [u8],
    /// `None` where there is only one liquid.
    liquid: Option<&'a mut [u8]>,
    age: &'a mut [u16],
    /// A ring with room for a row.
    held: &'a mut [Outcome],
    next: usize,
    is_full: bool,
}

/// Liquid on its way over a seam, where SIMD cannot follow.
#[derive(Clone, Copy)]
pub(super) struct Crossing {
    pub from: usize,
    pub to: usize,
    pub amount: u8,
}

impl<'a, S: Simd> Mixer<'a, S> {
    #[inline(always)]
    pub fn new(simd: S, grid: &'a mut Grid, frame: Frame, held: &'a mut Vec<Outcome>) -> Self {
        let (texels, in_row) = (frame.plane_len(), frame.stride.div_ceil(S::u8s::LEN));
        if held.len() < in_row {
            let blank = Outcome {
                wet: [0; _],
                liquid: [0; _],
                age: [0; _],
                first: 0,
            };
            held.resize(in_row, blank);
        }
        Self {
            simd,
            frame,
            wet: &mut grid.wet[..texels],
            liquid: (grid.palette.len() > 1).then_some(&mut grid.liquid[..texels]),
            age: &mut grid.age[..texels],
            held: &mut held[..in_row],
            next: 0,
            is_full: false,
        }
    }

    /// `kept` stays, and `inflows` come from the four sides. The sum fits a byte. Vectors come in rising order.
    ///
    /// The age is the weighted mean, rounded, and the largest amount names the liquid.
    #[inline(always)]
    pub fn add(&mut self, first: usize, kept: S::u8s, inflows: [S::u8s; 4]) {
        let (simd, sources) = (self.simd, self.frame.around(first));
        let (ahead, lanes) = (self.frame.ahead(first), S::u8s::LEN);
        prefetch(simd, self.wet, ahead, lanes);
        prefetch(simd, self.age, ahead, lanes);
        let mut liquid = kept;
        if let Some(liquids) = &self.liquid {
            prefetch(simd, liquids, ahead, lanes);
            let mut largest = kept;
            liquid = load(simd, liquids, first);
            for side in 0..4 {
                liquid = (inflows[side].simd_gt(largest))
                    .select(load(simd, liquids, sources[side]), liquid);
                largest = largest.max(inflows[side]);
            }
        }
        let mut wet = kept;
        let mut masses = weigh(simd, kept, load_words(simd, self.age, first));
        sides!(side => {
            let [whole, high] = weigh(simd, inflows[side], load_words(simd, self.age, sources[side]));
            masses = [
                halves!(half => masses[0][half] + whole[half]),
                halves!(half => masses[1][half] + high[half]),
            ];
            wet += inflows[side];
        });
        let amounts = widen(simd, wet.max(1_u8));
        let ages = halves!(half => mean(simd, masses[0][half], masses[1][half], amounts[half]));

        if self.is_full {
            self.commit(self.next);
        }
        let outcome = &mut self.held[self.next];
        outcome.first = first;
        store(simd, &mut outcome.wet, 0, wet);
        store(simd, &mut outcome.liquid, 0, liquid);
        store_words(simd, &mut outcome.age, 0, ages);
        self.next += 1;
        if self.next == self.held.len() {
            (self.next, self.is_full) = (0, true);
        }
    }

    #[inline(always)]
    fn commit(&mut self, place: usize) {
        let (simd, outcome) = (self.simd, &self.held[place]);
        store(simd, self.wet, outcome.first, load(simd, &outcome.wet, 0));
        if let Some(liquids) = &mut self.liquid {
            store(simd, liquids, outcome.first, load(simd, &outcome.liquid, 0));
        }
        let ages = load_words(simd, &outcome.age, 0);
        store_words(simd, self.age, outcome.first, ages);
    }

    #[inline(always)]
    pub fn finish(mut self) {
        let count = if self.is_full {
            self.held.len()
        } else {
            self.next
        };
        for place in 0..count {
            self.commit(place);
        }
    }
}

/// Amount times the age, which wraps, and times the age's high byte, whose sum over a texel's liquid fits 16 bits.
#[inline(always)]
fn weigh<S: Simd>(simd: S, amounts: S::u8s, ages: Words<S>) -> [Words<S>; 2] {
    let amounts = widen(simd, amounts);
    [
        halves!(half => amounts[half] * ages[half]),
        halves!(half => amounts[half] * (ages[half] >> 8)),
    ]
}

/// Every term is below 2²⁴, where an f32 is exact, and no quotient rounds up to the next whole number.
#[inline(always)]
fn mean<S: Simd>(_: S, wrapped: S::u16s, high: S::u16s, amount: S::u16s) -> S::u16s {
    // The low bytes' part fits 16 bits too, so the wrapped sum gives it.
    let low = wrapped - (high << 8) + (amount >> 1);
    let pairs: [S::u32s; 3] = [low.bitcast(), high.bitcast(), amount.bitcast()];
    let parts = [
        [pairs[0] & 0xffff, pairs[1] & 0xffff, pairs[2] & 0xffff],
        [pairs[0] >> 16, pairs[1] >> 16, pairs[2] >> 16],
    ];
    let [even, odd]: [S::i32s; 2] = halves!(half => {
        let [low, high, amount] = parts[half];
        ((low + (high << 8)).cast_signed().to_float::<S::f32s>() / amount.cast_signed().to_float::<S::f32s>()).to_int()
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
