//! The liquid on one site.

use std::sync::{Arc, OnceLock};

use super::{TILE_WORDS, coverage::Layers, ground::Ground, key::*};
use crate::{
    Liquid,
    model::{Grid, Texel, flow::Downhill},
};

/// What a tile takes on the GPU, where a quarter more is kept in hand.
const GPU_BYTES: usize = 5 * TILE_WORDS;

/// What the allocator and the tables add to a tile.
const OVERHEAD_BYTES: usize = 512;

/// A film, the ways that it runs, and the links of its site and the sites round it.
const FILM_BYTES: usize = (4 + 2) * PLANE + 6000;

#[derive(Clone)]
pub(super) struct Tile {
    pub ground: Arc<Ground>,
    pub grid: Grid,
    pub downhill: Downhill,
    pub pool: Pool,
    /// The count of paints when liquid last came, by which the oldest fade first.
    pub touched: u64,
    /// The area of each pair of liquids, in square texels.
    pub cover: OnceLock<Vec<(Layers, f32)>>,
}

/// Liquid that stands deeper than a film. The planes are empty while there is none.
#[derive(Clone, Default)]
pub(super) struct Pool {
    amounts: Vec<u32>,
    liquids: Vec<u8>,
    pub total: u64,
    pub has_changed: bool,
}

impl Pool {
    #[inline]
    pub fn amount(&self, index: usize) -> u32 {
        self.amounts.get(index).copied().unwrap_or(0)
    }

    pub fn liquid(&self, index: usize) -> u8 {
        if self.amount(index) > 0 {
            self.liquids[index]
        } else {
            0
        }
    }

    /// The caller accounts for the difference.
    pub fn set(&mut self, index: usize, liquid: u8, amount: u32) {
        if self.amounts.is_empty() {
            (self.amounts, self.liquids) = (vec![0; PLANE], vec![0; PLANE]);
        }
        self.has_changed |= (self.amounts[index] > 0, self.liquids[index]) != (amount > 0, liquid);
        self.total = self.total - u64::from(self.amounts[index]) + u64::from(amount);
        (self.amounts[index], self.liquids[index]) = (amount, liquid);
    }

    /// Gives what it took, for the caller to account for.
    pub fn take(&mut self, index: usize, most: u32) -> u32 {
        let taken = most.min(self.amount(index));
        if taken > 0 {
            self.set(index, self.liquids[index], self.amounts[index] - taken);
        }
        taken
    }
}

impl Tile {
    pub fn new(ground: Arc<Ground>, touched: u64) -> Self {
        Self {
            ground,
            grid: Grid::default(),
            downhill: Downhill::default(),
            pool: Pool::default(),
            touched,
            cover: OnceLock::new(),
        }
    }

    pub fn wet(&self) -> u64 {
        self.grid.ledger.wet + self.pool.total
    }

    pub fn dried(&self) -> u64 {
        self.grid.ledger.dried
    }

    /// The number for a liquid, or `None` once 256 others have been on this tile.
    pub fn number_of(&mut self, liquid: Liquid) -> Option<u8> {
        // The grid would give away a number that the pool still uses.
        let is_safe = self.pool.total == 0
            || self.grid.palette.len() < 256
            || self.grid.palette.contains(&liquid);
        is_safe.then(|| self.grid.number_of(liquid))?
    }

    /// Gives back the planes that are blank.
    pub fn shed(&mut self) {
        if self.grid.ledger.wet == 0 {
            self.grid.shed_wet_layer();
            self.downhill = Downhill::default();
        }
        if self.pool.total == 0 {
            self.pool = Pool::default();
        }
    }

    /// It follows from the stains alone, so that a server and its clients fade the same ones.
    pub fn bytes(&self) -> u64 {
        let (film, pool) = (
            usize::from(self.grid.ledger.wet > 0),
            usize::from(self.pool.total > 0),
        );
        let own =
            size_of::<Self>() + OVERHEAD_BYTES + 3 * PLANE + film * FILM_BYTES + pool * 5 * PLANE;
        (own + self.ground.bytes() + GPU_BYTES) as u64
    }

    /// A puddle counts as a full film.
    pub fn texel(&self, index: usize) -> Texel {
        let mut texel = self.grid.texel(index);
        if self.pool.amount(index) > 0 {
            let pooled = self.grid.palette[usize::from(self.pool.liquid(index))];
            texel.liquid = texel.liquid.or(Some(pooled));
            texel.wet = self
                .pool
                .amount(index)
                .saturating_add(texel.wet.into())
                .min(255) as u8;
        }
        texel
    }

    /// Takes a share of every layer off a texel.
    pub fn clean(&mut self, index: usize, amount: u8) {
        self.grid.clean(index, amount);
        let share = (u64::from(self.pool.amount(index)) * u64::from(amount)).div_ceil(255);
        self.grid.ledger.washed += u64::from(self.pool.take(index, share as u32));
    }
}
