//! One tick of a grid: drip, spread, then age and soak.

use std::cell::RefCell;

use super::{
    grid::Grid,
    layout::NONE,
    texel::{Mixture, Texel},
    tiles::{TileSet, texels_of},
};

/// The settings as the integers that the simulation uses.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rates {
    /// The amount that a texel holds without running: 1 or more.
    pub threshold: u8,
    /// The share that diffuses, in parts of [`Self::SPREAD_ONE`].
    pub spread: u32,
    /// Ticks from fresh to dry: 1 or more.
    pub span: u16,
    /// The amount that the surface takes over the span.
    pub soak: u8,
}

impl Rates {
    pub const SPREAD_ONE: u32 = 1 << 16;

    fn soaked_by(self, age: u32) -> u32 {
        age.min(self.span.into()) * u32::from(self.soak) / u32::from(self.span)
    }
}

/// The moves of one pass, kept apart so that the pass reads only the state before it.
#[derive(Default)]
struct Moves {
    leaving: Vec<u8>,
    arriving: Vec<Mixture>,
    tiles: TileSet,
}

thread_local! {
    /// Per thread and not per canvas, since it is all zeros between passes.
    static MOVES: RefCell<Moves> = RefCell::default();
}

impl Moves {
    fn fit(&mut self, texels: usize) {
        if self.leaving.len() < texels {
            self.leaving.resize(texels, 0);
            self.arriving.resize(texels, Mixture::default());
        }
    }

    fn take(&mut self, from: usize, amount: u8) {
        self.leaving[from] += amount;
        self.tiles.insert_tile_of(from);
    }

    fn carry(&mut self, from: usize, to: usize, amount: u8, source: Texel) {
        if amount > 0 {
            self.take(from, amount);
            self.arriving[to].add(amount, source.liquid, source.age);
            self.tiles.insert_tile_of(to);
        }
    }

    fn apply(&mut self, grid: &mut Grid) {
        self.tiles.drain(|tile| {
            grid.wet_tiles.insert(tile);
            for index in texels_of(tile) {
                let texel = &mut grid.texels[index];
                texel.wet -= std::mem::take(&mut self.leaving[index]);
                if self.arriving[index].amount > 0 {
                    std::mem::take(&mut self.arriving[index]).settle_on(texel);
                }
            }
        });
        grid.wet_tiles.sort();
    }
}

impl Grid {
    pub fn tick(&mut self, rates: Rates) {
        if self.wet_tiles.is_empty() {
            return;
        }
        self.refresh_slopes();
        self.wet_tiles.sort();
        MOVES.with_borrow_mut(|moves| {
            moves.fit(self.texels.len());
            self.drip(rates, moves);
            moves.apply(self);
            self.spread(rates, moves);
            moves.apply(self);
        });
        self.age_and_soak(rates);
        self.wet_ticks = if self.wet_tiles.is_empty() {
            0
        } else {
            self.wet_ticks.wrapping_add(1)
        };
    }

    fn drip(&mut self, rates: Rates, moves: &mut Moves) {
        for index in self.wet_tiles.texels() {
            let texel = self.texels[index];
            let excess = texel.wet.saturating_sub(rates.threshold);
            if excess == 0 {
                continue;
            }
            let slope = self.slopes[self.layout.facet_of[index] as usize];
            if !slope.moves_on(self.wet_ticks) {
                continue;
            }
            let below =
                self.layout.neighbours[index][slope.downhill_side(self.layout.place_of(index))];
            if below == NONE {
                moves.take(index, excess);
                self.ledger.wet -= u64::from(excess);
                self.ledger.dripped += u64::from(excess);
            } else {
                let below = below as usize;
                // Where facets meet, two runs may want the same room.
                let room = u8::MAX - self.texels[below].wet - moves.arriving[below].amount;
                moves.carry(index, below, excess.min(room), texel);
            }
        }
    }

    /// An edge carries at most a quarter of the difference, so no texel is overdrawn or overfilled.
    fn spread(&self, rates: Rates, moves: &mut Moves) {
        for index in self.wet_tiles.texels() {
            let texel = self.texels[index];
            if texel.wet == 0 {
                continue;
            }
            for beside in self.layout.neighbours[index] {
                if let Some(other) = self.texels.get(beside as usize) {
                    let difference = u32::from(texel.wet.saturating_sub(other.wet));
                    let amount = difference * rates.spread / (4 * Rates::SPREAD_ONE);
                    moves.carry(index, beside as usize, amount as u8, texel);
                }
            }
        }
    }

    fn age_and_soak(&mut self, rates: Rates) {
        self.wet_tiles.retain(|tile| {
            self.unshaded_tiles.insert(tile);
            let mut is_wet = false;
            for texel in &mut self.texels[texels_of(tile)] {
                if texel.wet == 0 {
                    continue;
                }
                let age = u32::from(texel.age) + 1;
                let due = rates.soaked_by(age) - rates.soaked_by(age - 1);
                let mut left = texel.wet.saturating_sub(due as u8);
                let mut dried = 0;
                if age >= rates.span.into() {
                    // After some 250 coats the dry layer is full, and the rest counts as soaked.
                    dried = u16::from(std::mem::take(&mut left)).min(u16::MAX - texel.dry);
                }
                let gone = u64::from(texel.wet - left);
                self.ledger.wet -= gone;
                self.ledger.dried += u64::from(dried);
                self.ledger.soaked += gone - u64::from(dried);
                let dry = texel.dry + dried;
                *texel = match left {
                    0 => Texel {
                        dry,
                        ..Texel::default()
                    },
                    wet => Texel {
                        wet,
                        age: age as u16,
                        ..*texel
                    },
                };
                is_wet |= left > 0;
            }
            is_wet
        });
    }
}
