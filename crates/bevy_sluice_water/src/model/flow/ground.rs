//! Ground that arrives, changes and streams out under the water.
//!
//! A cell with no terrain has the profile's depth. But where terrain is known to belong, it is a wall until that comes.

use std::sync::Arc;

use bevy::math::IVec2;

use super::{
    Field, Ground, Surveyor, WALL,
    edits::{depth_under, room},
    tile::{CELLS, Tile, WALLS, cell_at},
};

impl Ground {
    /// Whether every cell of the body here has terrain.
    pub(super) fn is_covered(&self) -> bool {
        (0..CELLS).all(|index| self.has_terrain(index) || self.bed[index] == WALL)
    }
}

impl Field {
    fn expects_terrain(&self, slot: usize) -> bool {
        self.is_streamed || self.covered[slot]
    }

    /// The ground that a new tile gets from a survey.
    pub(super) fn bed_from(&self, slot: usize, mut surveyed: Arc<Ground>) -> Arc<Ground> {
        if self.expects_terrain(slot) && !surveyed.is_covered() {
            let ground = Arc::make_mut(&mut surveyed);
            for index in 0..CELLS {
                if !ground.has_terrain(index) {
                    ground.bed[index] = WALL;
                }
            }
        }
        surveyed
    }

    /// Notes what must be known of a tile even while it is not there.
    pub(super) fn note_ground(&mut self, slot: usize, surveyed: &Ground) {
        let is_covered = surveyed.is_covered();
        if (is_covered || !self.covered[slot]) && self.lowest[slot] != surveyed.lowest() {
            Arc::make_mut(&mut self.lowest)[slot] = surveyed.lowest();
        }
        if is_covered && !self.covered[slot] {
            Arc::make_mut(&mut self.covered)[slot] = true;
        }
    }

    /// Whether a change to the terrain there matters: it has water near, or has yet to get its first terrain.
    pub fn follows_terrain(&self, tile: IVec2) -> bool {
        self.grid
            .tile_index(tile)
            .is_some_and(|slot| self.tiles[slot].is_some() || !self.covered[slot])
    }

    /// Takes new surveys of tiles. Each cell keeps its water, but for one that gets its first terrain.
    ///
    /// That keeps its level, or if it was dry it is filled to `level`, as it would have been at the start.
    pub fn reshape(
        &mut self,
        surveyed: &[(IVec2, Arc<Ground>)],
        level: impl Fn(IVec2) -> f32,
        survey: Surveyor,
    ) {
        // Waking a tile makes its neighbours, so that comes last.
        let changed: Vec<_> = surveyed
            .iter()
            .filter(|(tile, ground)| self.reshape_tile(*tile, ground, &level))
            .collect();
        changed
            .into_iter()
            .for_each(|&(tile, _)| self.disturb(tile, survey));
    }

    /// It says whether the tile has changed.
    fn reshape_tile(
        &mut self,
        tile: IVec2,
        surveyed: &Ground,
        level: impl Fn(IVec2) -> f32,
    ) -> bool {
        let Some(slot) = self.grid.tile_index(tile) else {
            return false;
        };
        let (was_covered, keeps_its_bed) = (self.covered[slot], self.expects_terrain(slot));
        self.note_ground(slot, surveyed);
        let old = self.tiles[slot].as_ref().map(|own| own.ground.clone());
        let old = old.as_deref().unwrap_or(&WALLS);
        let is_first =
            |index: usize| !was_covered && surveyed.has_terrain(index) && !old.has_terrain(index);
        let start = |index: usize| depth_under(level(cell_at(tile, index)), surveyed.bed[index]);
        let mut ground = surveyed.clone();
        for index in (0..CELLS).filter(|&index| {
            keeps_its_bed && !surveyed.has_terrain(index) && surveyed.bed[index] != WALL
        }) {
            ground.set(index, old.bed[index], old.has_terrain(index));
        }
        let is_needed = self.tiles[slot].is_some()
            || (0..CELLS).any(|index| is_first(index) && start(index) > 0);
        if !is_needed || ground == *old {
            return false;
        }
        let ground = Arc::new(ground);
        let own = self.tiles[slot].get_or_insert_with(|| Tile::dry(ground.clone()));
        let water = Arc::make_mut(&mut own.water);
        for (index, depth) in water.depth.iter_mut().enumerate() {
            let kept = match *depth {
                kept if !is_first(index) => kept,
                0 => start(index),
                kept => old.bed[index] + kept - ground.bed[index],
            };
            let kept = kept.clamp(0, room(ground.bed[index], 0));
            self.ledger.reshaped += i64::from(kept - std::mem::replace(depth, kept));
        }
        water.measure();
        own.ground = ground;
        true
    }
}
