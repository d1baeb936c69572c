//! Keeps a level's stains within their memory.

use super::{Stains, key::*, stains::Work};

/// The ticks between two steps of a fade.
const FADE_PERIOD: u32 = 8;

/// The oldest dry stains start to fade here.
fn nearly(budget: u64) -> u64 {
    budget - budget / 10
}

impl Stains {
    pub(super) fn is_nearly_full(&self, budget: u64) -> bool {
        self.bytes > nearly(budget)
    }

    /// The oldest tiles that take so many bytes, dry before wet. Each says whether it is wet, and whether it is parked.
    fn oldest(&self, mut bytes: u64) -> impl Iterator<Item = (Key, bool, bool)> + use<> {
        let laid = (self.tiles.iter())
            .map(|(&key, tile)| (tile.wet() > 0, tile.touched, key, false, tile.bytes()));
        let parked = self.parked.iter().map(|(&key, saved)| {
            let touched = saved.iter().map(|saved| saved.touched).max().unwrap_or(0);
            (
                false,
                touched,
                key,
                true,
                saved.iter().map(|saved| saved.bytes()).sum(),
            )
        });
        let mut all: Vec<_> = laid.chain(parked).collect();
        all.sort_unstable();
        all.into_iter()
            .map_while(move |(is_wet, _, key, is_parked, size)| {
                let is_needed = bytes > 0;
                bytes = bytes.saturating_sub(size);
                is_needed.then_some((key, is_wet, is_parked))
            })
    }

    fn write_off(&mut self, [wet, dried]: [u64; 2]) {
        self.ledger.wet -= wet;
        self.ledger.dried -= dried;
        self.ledger.cleared += wet + dried;
        self.faded += wet + dried;
    }

    fn drop_parked(&mut self, key: Key) {
        for saved in self.parked.remove(&key).into_iter().flatten() {
            self.bytes -= saved.bytes();
            self.write_off(saved.amounts());
        }
    }
}

impl Work<'_> {
    /// Thins the oldest dry stains, so that they are gone before the budget is reached.
    pub fn fade(&mut self, budget: u64) {
        if !self.stains.is_nearly_full(budget) || !self.clock.is_multiple_of(FADE_PERIOD) {
            return;
        }
        for (key, is_wet, is_parked) in self.stains.oldest(self.stains.bytes - nearly(budget)) {
            if is_parked {
                self.stains.drop_parked(key);
            } else if !is_wet {
                let lost = self.edit(key, |tile| {
                    for index in TEXELS {
                        let held = tile.grid.dry[index];
                        tile.grid
                            .wash_dry(index, held - (held.min(255) * 2 / 3).saturating_sub(2));
                    }
                    tile.grid.ledger.cleared = std::mem::take(&mut tile.grid.ledger.washed);
                    tile.grid.ledger.cleared
                });
                self.stains.faded += lost.unwrap_or(0);
            }
        }
    }

    /// Removes stains at once, if paint has come faster than they fade.
    pub fn make_room(&mut self, budget: u64) {
        if self.stains.bytes <= budget {
            return;
        }
        for (key, _, is_parked) in self.stains.oldest(self.stains.bytes - nearly(budget)) {
            if is_parked {
                self.stains.drop_parked(key);
            } else if let Some(tile) = self.stains.lift(key) {
                self.stains.write_off([tile.wet(), tile.dried()]);
                self.changes.insert(key);
            }
        }
        self.scenery.forget_sites(&self.stains.wet);
    }
}
