//! Every tile of a level, and their account.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use bevy::{platform::collections::HashMap, prelude::*};

use super::{
    Changes, Scenery, Shields, key::*, painting::Job, saved::SavedTile, scenery::Revision,
    springs::Spring, tile::Tile,
};
use crate::model::{Fall, FlowConditions, Ledger, Texel};

#[derive(Clone, Default)]
pub(crate) struct Stains {
    pub(super) tiles: HashMap<Key, Arc<Tile>>,
    /// The tiles with anything wet, in the order of their ticks.
    pub(super) wet: BTreeSet<Key>,
    /// Stains whose surface is not there, by brick. They wait for it, and do not dry.
    pub(super) parked: BTreeMap<Key, Vec<Arc<SavedTile>>>,
    pub(super) springs: Vec<Spring>,
    pub(super) jobs: Vec<Job>,
    pub(super) ledger: Ledger,
    pub bytes: u64,
    /// The part of the ledger's `cleared` that the budget took.
    pub faded: u64,
    pub(super) paints: u64,
    /// The texels that puddles have visited beyond their allowance.
    pub(super) debt: u32,
    /// The scenery that the tiles were laid on.
    pub(super) seen: Revision,
}

impl Stains {
    pub(super) fn is_busy(&self, budget: u64) -> bool {
        !(self.wet.is_empty() && self.springs.is_empty() && self.jobs.is_empty())
            || self.debt > 0
            || self.is_nearly_full(budget)
    }

    pub fn is_painting(&self) -> bool {
        !self.jobs.is_empty()
    }

    /// The point is in texels.
    pub(super) fn texel_at(&self, point: Vec3, normal: Vec3) -> Texel {
        let facing = Facing::of(normal);
        let depth_of = |cell: Cell| self.tiles.get(&cell.key)?.ground.depth(cell.index());
        let columns = columns_round(facing, point, normal);
        let cell = (columns.into_iter())
            .find_map(|(column, depth)| find_in_column(facing, column, depth, depth_of));
        cell.map(|cell| self.tiles[&cell.key].texel(cell.index()))
            .unwrap_or_default()
    }

    pub(super) fn pool_at(&self, cell: Cell) -> u32 {
        self.tiles
            .get(&cell.key)
            .map_or(0, |tile| tile.pool.amount(cell.index()))
    }

    pub(super) fn film_at(&self, cell: Cell) -> u8 {
        self.tiles
            .get(&cell.key)
            .map_or(0, |tile| tile.grid.wet_at(cell.index()))
    }

    /// The square metres that hold any wet liquid.
    pub fn wet_area(&self, density: f32) -> f32 {
        let areas = self.wet.iter().map(|key| {
            let tile = &self.tiles[key];
            let wet =
                TEXELS.filter(|&index| tile.grid.wet_at(index) > 0 || tile.pool.amount(index) > 0);
            f64::from(wet.map(|index| tile.area(*key, index)).sum::<f32>())
        });
        areas.fold(0.0, |sum, area| sum + area) as f32 / (density * density)
    }

    /// Takes a tile out, and leaves the ledger as it is.
    pub(super) fn lift(&mut self, key: Key) -> Option<Arc<Tile>> {
        let tile = self.tiles.remove(&key)?;
        self.wet.remove(&key);
        self.bytes -= tile.bytes();
        Some(tile)
    }
}

/// A level while it changes.
pub(super) struct Work<'a> {
    pub stains: &'a mut Stains,
    pub scenery: &'a Scenery,
    pub changes: &'a mut Changes,
    pub falls: &'a mut Vec<Fall>,
    pub clock: u32,
    pub shields: Shields<'a>,
    pub conditions: FlowConditions<'a>,
}

impl Work<'_> {
    /// Changes a tile, which is made first if need be, and given back if it is left clean. Its account goes into the level's.
    ///
    /// It is `None` if the tile has no site.
    pub fn edit<T>(&mut self, key: Key, change: impl FnOnce(&mut Tile) -> T) -> Option<T> {
        let stains = &mut *self.stains;
        let tile = match stains.tiles.get_mut(&key) {
            Some(tile) => {
                stains.bytes -= tile.bytes();
                tile
            }
            None => {
                let tile = Tile::new(self.scenery.site(key)?.ground.clone(), stains.paints);
                stains.tiles.entry(key).or_insert(Arc::new(tile))
            }
        };
        let tile = Arc::make_mut(tile);
        let (was_wet, was_dried) = (tile.wet(), tile.dried());
        tile.grid.allocate(FRAME);
        let outcome = change(tile);

        let Ledger { wet, dried, .. } = tile.grid.ledger;
        let flows = std::mem::replace(
            &mut tile.grid.ledger,
            Ledger {
                wet,
                dried,
                ..default()
            },
        );
        stains.ledger = stains.ledger
            + Ledger {
                wet: tile.wet(),
                ..flows
            };
        stains.ledger.wet -= was_wet;
        stains.ledger.dried -= was_dried;
        if std::mem::take(&mut tile.pool.has_changed) || tile.grid.needs_shading() {
            tile.grid.unshaded.clear();
            tile.cover.take();
            self.changes.insert(key);
        }
        tile.shed();
        match (was_wet > 0, tile.wet() > 0) {
            (false, true) => _ = stains.wet.insert(key),
            (true, false) => _ = stains.wet.remove(&key),
            _ => {}
        }
        if tile.wet() + tile.dried() == 0 {
            stains.tiles.remove(&key);
        } else {
            stains.bytes += tile.bytes();
        }
        Some(outcome)
    }

    /// The way down, of length 1. Puddles lie as they would on Earth if there is none.
    pub fn down(&self) -> Vec3 {
        self.conditions.down.normalize_or(Vec3::NEG_Y)
    }
}
