//! What is done to the water between its steps: filling, pouring, rain, and changes to the ground.

use std::sync::Arc;

use bevy::prelude::*;

use super::{
    Field, Ground, MOST_HEIGHT_M, STEPS_PER_M, Surveyor, WALL,
    tile::{CELLS, Tile, cell_at, locate},
    to_steps,
};

/// Rain falls, and water soaks away, this many steps at a time. A lake sleeps between the two.
const LEAST_SHOWER: f64 = 32.0;

/// The room that a cell has left.
fn room(bed: i32, depth: i32) -> i32 {
    (to_steps(MOST_HEIGHT_M) - bed - depth).max(0)
}

impl Field {
    /// Measures every tile, and fills each cell to a level in metres over the datum. One that is not finite leaves it dry.
    pub fn fill(&mut self, level: impl Fn(IVec2) -> f32, survey: Surveyor) {
        *self = Self::new(self.grid);
        let mut wet = Vec::new();
        for index in 0..self.tiles.len() {
            let tile = self.grid.tile_at(index);
            let ground = survey(tile);
            Arc::make_mut(&mut self.lowest)[index] = ground.lowest();
            let depths: [i32; CELLS] = std::array::from_fn(|index| {
                let level = Some(ground.bed[index])
                    .filter(|&bed| bed != WALL)
                    .map(|_| level(cell_at(tile, index)));
                level
                    .filter(|level| level.is_finite())
                    .map_or(0, |level| (to_steps(level) - ground.bed[index]).max(0))
            });
            if depths.iter().any(|&depth| depth > 0) {
                self.ledger.initial += depths.iter().copied().map(i64::from).sum::<i64>();
                let water = Arc::make_mut(&mut self.tiles[index].insert(Tile::dry(ground)).water);
                water.depth = depths;
                water.measure();
                wet.push(tile);
            }
        }
        wet.into_iter().for_each(|tile| self.disturb(tile, survey));
    }

    /// The steps of depth on one cell that make a cubic metre.
    pub fn steps_per_m3(&self) -> f64 {
        f64::from(STEPS_PER_M) / (f64::from(self.grid.cell) * f64::from(self.grid.cell))
    }

    /// Adds steps of depth evenly to the cells within a radius, or takes them by their depths. It gives how many it moved.
    pub fn pour(&mut self, centre: Vec2, radius: f32, amount: i64, survey: Surveyor) -> i64 {
        let (grid, radius) = (self.grid, radius / self.grid.cell);
        let bounds = Rect::from_center_half_size(centre, Vec2::splat(radius));
        let own = centre.floor().as_ivec2().clamp(IVec2::ZERO, grid.cells - 1);
        if amount > 0 {
            (grid.tiles_in(bounds)).for_each(|tile| _ = self.ensure(tile, survey));
        }
        let near = grid
            .cells_in(bounds)
            .filter(|&cell| cell != own && (cell.as_vec2() + 0.5).distance(centre) <= radius);
        let weight = |cell: IVec2| {
            let (tile, index) = locate(cell);
            let own = self
                .tile(tile)
                .filter(|tile| tile.ground.bed[index] != WALL)?;
            let weight = if amount > 0 {
                1
            } else {
                own.water.depth[index]
            };
            (weight > 0).then_some((tile, index, i128::from(weight)))
        };
        let mut cells: Vec<_> = near.chain([own]).filter_map(weight).collect();
        cells.sort_by_key(|&(tile, ..)| tile.to_array());

        let (mut weights, mut left) = (cells.iter().map(|cell| cell.2).sum::<i128>(), amount);
        for cells in cells
            .chunk_by(|one, other| one.0 == other.0)
            .filter(|_| amount != 0)
        {
            self.edit_water(cells[0].0, survey, |ground, water| {
                for &(_, index, weight) in cells {
                    let depth = &mut water.depth[index];
                    let share = (i128::from(left) * weight / weights)
                        .clamp(i128::from(-*depth), room(ground.bed[index], *depth).into());
                    *depth += share as i32;
                    (weights, left) = (weights - weight, left - share as i64);
                }
            });
        }
        let moved = amount - left;
        self.ledger.poured += moved.max(0);
        self.ledger.drained -= moved.min(0);
        self.is_untouched = false;
        moved
    }

    /// Adds metres of rain to every cell, or takes what soaks away.
    pub fn rain(&mut self, metres: f64, survey: Surveyor) {
        self.rain_due += metres * f64::from(STEPS_PER_M);
        if self.rain_due.abs() < LEAST_SHOWER {
            return;
        }
        let shower = self.rain_due as i32;
        self.rain_due -= f64::from(shower);
        let mut total = 0;
        for index in 0..self.tiles.len() {
            if shower > 0 || self.tiles[index].as_ref().is_some_and(Tile::has_water) {
                self.edit_water(self.grid.tile_at(index), survey, |ground, water| {
                    for (depth, &bed) in water.depth.iter_mut().zip(&ground.bed) {
                        let added = shower.clamp(-*depth, room(bed, *depth));
                        *depth += added;
                        total += i64::from(added);
                    }
                });
            }
        }
        self.ledger.rained += total.max(0);
        self.ledger.soaked -= total.min(0);
    }

    /// Takes a new survey of a tile. Each cell keeps its water, and keeps its bed where the terrain has gone.
    pub fn reshape(&mut self, tile: IVec2, surveyed: &Ground, survey: Surveyor) {
        let Some(slot) = self.grid.tile_index(tile) else {
            return;
        };
        let mut ground = surveyed.clone();
        if let Some(own) = &mut self.tiles[slot] {
            let old = own.ground.clone();
            for index in 0..CELLS {
                if old.has_terrain(index) && !ground.has_terrain(index) && ground.bed[index] != WALL
                {
                    ground.set(index, old.bed[index], true);
                }
            }
            if ground != *old {
                own.ground = Arc::new(ground.clone());
                let mut gained = 0;
                self.edit_water(tile, survey, |ground, water| {
                    for (index, depth) in water.depth.iter_mut().enumerate() {
                        // A bed that was only a guess must not lift a lake onto the hills that arrive in its place.
                        let is_first = *depth > 0 && !old.has_terrain(index);
                        let kept = if is_first {
                            old.bed[index] + *depth - ground.bed[index]
                        } else {
                            *depth
                        };
                        let kept = kept.clamp(0, room(ground.bed[index], 0));
                        gained += i64::from(kept - std::mem::replace(depth, kept));
                    }
                });
                self.ledger.reshaped += gained;
            }
        }
        if self.lowest[slot] != ground.lowest() {
            Arc::make_mut(&mut self.lowest)[slot] = ground.lowest();
        }
    }

    /// The tile is there, so its ground must follow the terrain.
    pub fn has_tile(&self, tile: IVec2) -> bool {
        self.tile(tile).is_some()
    }
}
