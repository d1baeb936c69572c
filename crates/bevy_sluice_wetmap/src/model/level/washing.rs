//! Rain and standing water wash a level's stains. Tiles take turns, so that few are looked at on a tick.

use bevy::prelude::*;

use super::{Level, key::*, sight::Sight};
use crate::model::{FlowConditions, ground_washing};

const TILES_A_TICK: usize = 8;

/// The fewest ticks between two washes of a tile.
const LEAST_PERIOD: usize = 32;

/// For each tile, the texels to wash and by how much.
pub(crate) struct Washes(Vec<(Key, Vec<(usize, u8)>)>);

impl Level {
    /// `rain` is in mm an hour.
    pub fn may_weather(&self, rain: f32) -> bool {
        !self.state.stains.tiles.is_empty() && (rain > 0.0 || !self.state.marks.is_empty())
    }

    /// `is_open` says whether the rain reaches a point of a face.
    pub fn washes(&self, rain: f32, is_open: impl Fn(Vec3, Vec3) -> bool) -> Washes {
        let (tiles, marks, density) = (
            &self.state.stains.tiles,
            &self.state.marks,
            self.scenery.density,
        );
        let period = (tiles.len() / TILES_A_TICK)
            .max(LEAST_PERIOD)
            .next_power_of_two() as u32;
        let [by_rain, by_water] = ground_washing(rain, self.state.clock, period);
        let due = tiles
            .iter()
            .filter(|(key, _)| key.is_due(self.state.clock, period));
        let washes = due.filter_map(|(&key, tile)| {
            let is_by_water = marks.may_reach(key.bounds(density));
            let place = |index: usize| {
                (
                    tile.ground.point(Cell::new(key, index)) / density,
                    tile.ground.normal(index),
                )
            };
            let mut sight = Sight::new(&tile.ground, |index| {
                let (point, normal) = place(index);
                is_open(point, normal)
            });
            let stained = (TEXELS.take_while(|_| is_by_water || by_rain > 0)).filter(|&index| {
                tile.grid.dry[index] > 0
                    || tile.grid.wet_at(index) > 0
                    || tile.pool.amount(index) > 0
            });
            let washes = stained.filter_map(|index| match place(index) {
                (point, normal) if is_by_water && marks.covers(point, normal) => {
                    Some((index, by_water))
                }
                _ => (by_rain > 0 && sight.is_open(index)).then_some((index, by_rain)),
            });
            Some((key, washes.collect::<Vec<_>>())).filter(|(_, washes)| !washes.is_empty())
        });
        Washes(washes.collect())
    }

    pub fn wash(&mut self, washes: Washes, conditions: &FlowConditions) {
        for (key, washes) in washes.0 {
            self.work(conditions).edit(key, |tile| {
                for (index, amount) in washes {
                    tile.grid.wash(index, amount);
                    tile.grid.ledger.washed +=
                        u64::from(tile.pool.take(index, 8 * u32::from(amount)));
                }
            });
        }
    }
}
