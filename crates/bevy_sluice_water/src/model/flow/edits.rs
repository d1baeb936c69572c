//! What is done to the water between its steps: filling, pouring and rain.

use std::sync::Arc;

use bevy::prelude::*;

use super::{
    FILM, Field, MOST_HEIGHT_M, STEPS_PER_M, Surveyor, WALL,
    tile::{CELLS, Tile, cell_at, locate},
    to_steps,
};

/// Rain falls, and water soaks away, this many steps at a time. A lake sleeps between the two.
const LEAST_SHOWER: f64 = 32.0;

/// The room that a cell has left.
pub(super) fn room(bed: i32, depth: i32) -> i32 {
    (to_steps(MOST_HEIGHT_M) - bed - depth).max(0)
}

/// A level that is not finite leaves a cell dry.
pub(super) fn depth_under(level: f32, bed: i32) -> i32 {
    if level.is_finite() {
        (to_steps(level) - bed).max(0)
    } else {
        0
    }
}

impl Field {
    /// Measures every tile, and fills each cell to a level in metres over the datum.
    pub fn fill(&mut self, level: impl Fn(IVec2) -> f32, survey: Surveyor) {
        *self = Self {
            is_streamed: self.is_streamed,
            ..Self::new(self.grid)
        };
        let mut wet = Vec::new();
        for index in 0..self.tiles.len() {
            let tile = self.grid.tile_at(index);
            let surveyed = survey(tile);
            self.note_ground(index, &surveyed);
            let ground = self.bed_from(index, surveyed);
            let depths: [i32; CELLS] = std::array::from_fn(|index| match ground.bed[index] {
                WALL => 0,
                bed => depth_under(level(cell_at(tile, index)), bed),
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
    ///
    /// Tiles with running water get theirs together, so that a lake stays level. The rest take turns, so that no tick is long.
    pub fn rain(&mut self, metres: f64, survey: Surveyor) {
        let (before, after) = (
            self.rain_due,
            self.rain_due + metres * f64::from(STEPS_PER_M),
        );
        self.rain_due = after.rem_euclid(LEAST_SHOWER);
        let showers = |turn: f64| {
            ((after + turn) / LEAST_SHOWER).floor() - ((before + turn) / LEAST_SHOWER).floor()
        };
        let mut total = 0;
        for slot in (0..self.tiles.len()).take_while(|_| metres != 0.0) {
            let deepest = self.tiles[slot].as_ref().map_or(0, |own| own.water.deepest);
            let turn = if deepest > FILM {
                0.0
            } else {
                slot as f64 / self.tiles.len() as f64 * LEAST_SHOWER
            };
            let (tile, shower) = (
                self.grid.tile_at(slot),
                (showers(turn) * LEAST_SHOWER) as i32,
            );
            if shower == 0 || (shower < 0 && deepest == 0) {
                continue;
            }
            let Some(Tile { ground, water, .. }) = self.ensure(tile, survey) else {
                continue;
            };
            let water = Arc::make_mut(water);
            for (depth, &bed) in water.depth.iter_mut().zip(&ground.bed) {
                let added = shower.clamp(-*depth, room(bed, *depth));
                *depth += added;
                total += i64::from(added);
            }
            water.measure();
            // A film does not move.
            if deepest > FILM || !(1..=FILM).contains(&water.deepest) {
                self.disturb(tile, survey);
            }
        }
        self.ledger.rained += total.max(0);
        self.ledger.soaked -= total.min(0);
    }

    #[cfg(feature = "render")]
    pub fn has_tile(&self, tile: IVec2) -> bool {
        self.tile(tile).is_some()
    }
}
