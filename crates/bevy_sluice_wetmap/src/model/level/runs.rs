//! Ticks the films of a level's tiles, and carries them from tile to tile.

use std::ops::Range;

use bevy::prelude::*;

use super::{Scenery, key::*, sites::Site, stains::Work, tile::Tile};
use crate::{
    Liquid,
    model::{
        Fall, FlowConditions, Grid,
        flow::{Beside, Departure, Grain, Incline, Surface, Surroundings, Way},
        frame::Frame,
        geometry::Facet,
    },
};

/// The ticks between two looks at a puddle as it dries.
const POOL_PERIOD: u32 = 32;

/// The ticks between two looks at the rim of a tile on which nothing moves.
const REST_PERIOD: u32 = 8;

/// Liquid that is ready to go to a texel that is not beside it in its tile.
struct Transfer {
    from: Cell,
    to: Cell,
    amount: u8,
    /// For a run, the amount from which it has reached a texel.
    front: Option<u8>,
}

impl Work<'_> {
    pub fn run_films(&mut self) {
        let (scenery, clock, conditions) = (self.scenery, self.clock, self.conditions);
        let (keys, mut transfers): (Vec<Key>, Vec<Transfer>) =
            (self.stains.wet.iter().copied().collect(), Vec::new());
        let mut falls = std::mem::take(self.falls);
        for key in keys {
            let tile = &self.stains.tiles[&key];
            let (has_film, is_pool_due) = (
                tile.grid.ledger.wet > 0,
                tile.pool.total > 0 && key.is_due(clock, POOL_PERIOD),
            );
            if is_pool_due {
                self.edit(key, |tile| drain(tile, clock, &conditions));
            }
            let Some(site) = has_film.then(|| scenery.site(key)).flatten() else {
                continue;
            };
            let conditions = FlowConditions {
                rates: conditions.rates.with_absorbency(site.ground.absorbency),
                ..conditions
            };
            let mut surface = OnSite {
                scenery,
                site: &site,
                transfers: &mut transfers,
                falls: &mut falls,
            };
            let has_moved = self.edit(key, |tile| {
                tile.grid.clock = clock;
                tile.grid
                    .tick(&mut tile.downhill, &mut surface, &conditions);
                tile.grid.needs_shading()
            });
            if has_moved == Some(true) || key.is_due(clock, REST_PERIOD) {
                self.find_spread(&site, &mut transfers);
            }
        }
        *self.falls = falls;
        transfers.sort_by_key(|transfer| (transfer.from.key, transfer.to.key));
        for batch in transfers.chunk_by(|a, b| (a.from.key, a.to.key) == (b.from.key, b.to.key)) {
            self.carry(batch);
        }
    }

    fn find_spread(&self, site: &Site, transfers: &mut Vec<Transfer>) {
        let rates = self.conditions.rates;
        let (Some(still), Some(tile)) = (rates.still(), self.stains.tiles.get(&site.key)) else {
            return;
        };
        let mut other = (site.key, Some(tile));
        for (number, &edge) in site.ground.rim.iter().enumerate() {
            let (from, held) = (
                Cell::new(site.key, (edge / 4).into()),
                tile.grid.wet_at((edge / 4).into()),
            );
            let Some(to) = (held > still)
                .then(|| self.scenery.beyond(site, number))
                .flatten()
            else {
                continue;
            };
            if to.key != other.0 {
                other = (to.key, self.stains.tiles.get(&to.key));
            }
            let amount = rates.carried(
                held.saturating_sub(other.1.map_or(0, |tile| tile.grid.wet_at(to.index()))),
            );
            if amount > 0 {
                transfers.push(Transfer {
                    from,
                    to,
                    amount,
                    front: None,
                });
            }
        }
    }

    /// All of them are between the same two tiles. A run that finds a floor full makes a puddle there.
    fn carry(&mut self, batch: &[Transfer]) {
        let (from, to) = (batch[0].from.key, batch[0].to.key);
        let Some(site) = self.scenery.site(to) else {
            return;
        };
        let (up, mut rooms) = (-self.down(), [u8::MAX; PLANE]);
        for transfer in batch {
            rooms[transfer.to.index()] = u8::MAX - self.stains.film_at(transfer.to);
        }
        let take = |tile: &mut Tile, transfer: &Transfer, room: &mut u8| {
            let (grid, index) = (&mut tile.grid, transfer.from.index());
            let can_pool =
                transfer.front.is_some() && site.ground.normal(transfer.to.index()).dot(up) > 0.99;
            let offered = transfer.amount.min(grid.wet[index]);
            let amount = offered.min(*room);
            let pooled = if can_pool { offered - amount } else { 0 };
            let held = u8::MAX - *room;
            *room -= amount;
            let has_reached = transfer
                .front
                .is_some_and(|front| held < front && held + amount >= front);
            let load = Load {
                to: transfer.to,
                liquid: *grid.palette.get(usize::from(grid.liquid[index]))?,
                age: grid.age[index],
                amount,
                pooled,
                has_head: has_reached
                    && !can_pool
                    && (grid.take_head(index) || tile.downhill.is_in_groove(index)),
            };
            (amount + pooled > 0).then(|| {
                grid.take(index, amount + pooled);
                grid.ledger.wet -= u64::from(amount + pooled);
                load
            })
        };
        let loads = self.edit(from, |tile| {
            (batch.iter())
                .filter_map(|transfer| take(tile, transfer, &mut rooms[transfer.to.index()]))
                .collect::<Vec<_>>()
        });
        let Some(loads) = loads.filter(|loads| !loads.is_empty()) else {
            return;
        };
        self.edit(to, |tile| {
            for load in &loads {
                let Some(liquid) = tile.number_of(load.liquid) else {
                    tile.grid.ledger.refused += u64::from(load.amount);
                    continue;
                };
                tile.grid
                    .join(load.to.index(), load.amount, liquid, load.age);
                tile.grid.ledger.wet += u64::from(load.amount);
                if load.has_head {
                    tile.grid.put_head(load.to.index(), FRAME);
                }
            }
        });
        for load in loads.iter().filter(|load| load.pooled > 0) {
            self.spring(&site, load.to.index(), load.liquid, load.pooled.into());
        }
    }
}

/// Liquid between two texels.
struct Load {
    to: Cell,
    liquid: Liquid,
    age: u16,
    amount: u8,
    pooled: u8,
    has_head: bool,
}

/// A puddle loses a film's worth in each span. The last film dries as any does.
fn drain(tile: &mut Tile, clock: u32, conditions: &FlowConditions) {
    let loss = |liquid: &Liquid| {
        let kind = conditions.liquids.kind(*liquid);
        let lost_by = |ticks: u64| ticks * 255 / u64::from(conditions.rates.span_of(kind));
        let now = u64::from(clock);
        (
            (lost_by(now + u64::from(POOL_PERIOD)) - lost_by(now)) as u32,
            kind.evaporates,
        )
    };
    let losses: Vec<(u32, bool)> = tile.grid.palette.iter().map(loss).collect();
    let Tile { grid, pool, .. } = tile;
    for index in TEXELS {
        let (amount, liquid) = (pool.amount(index), pool.liquid(index));
        if amount == 0 {
            continue;
        }
        let (due, evaporates) = losses[usize::from(liquid)];
        let lost = pool.take(index, due.min(amount.saturating_sub(255)));
        *if evaporates {
            &mut grid.ledger.evaporated
        } else {
            &mut grid.ledger.soaked
        } += u64::from(lost);
        if amount - lost <= 255 {
            let film = pool.take(index, (u8::MAX - grid.wet[index]).into());
            grid.join(index, film as u8, liquid, 0);
            grid.ledger.wet += u64::from(film);
        }
    }
}

/// A site, as the passes see it. Lengths are in texels.
struct OnSite<'a> {
    scenery: &'a Scenery,
    site: &'a Site,
    transfers: &'a mut Vec<Transfer>,
    falls: &'a mut Vec<Fall>,
}

impl Surface for OnSite<'_> {
    #[inline(always)]
    fn frame(&self) -> Frame {
        FRAME
    }

    #[inline(always)]
    fn joints(&self) -> &[u8] {
        &self.site.ground.sides
    }

    #[inline(always)]
    fn seams(&self, _: Range<usize>) -> impl Iterator<Item = [usize; 2]> {
        std::iter::empty()
    }

    fn across(&self, _: usize, _: usize) -> Option<usize> {
        None
    }

    fn turns(&mut self) -> u64 {
        0
    }

    fn ways(&self, conditions: &FlowConditions) -> impl FnMut(usize) -> Option<(Way, u8)> {
        let (site, down, facing) = (self.site, conditions.down, self.site.key.facing());
        let grain = Grain::new(conditions.grain, down, Vec3::ONE);
        let mut last: Option<(Vec3, Incline)> = None;
        move |index| {
            site.ground.depth(index).filter(|_| down != Vec3::ZERO)?;
            let normal = site.ground.normal(index);
            if last.as_ref().is_none_or(|last| last.0 != normal) {
                let [along_u, along_v] =
                    [0, 2].map(|side| facing.turn(site.ground.step(facing, index, side)));
                let facet = Facet::new(
                    [Vec3::ZERO, along_u, along_v],
                    [Vec2::ZERO, Vec2::X, Vec2::Y],
                );
                last = Some((normal, Incline::new(&facet, &facet, normal, down, &grain)));
            }
            let (_, incline) = last.as_ref().filter(|last| !last.1.is_level_floor())?;
            let around = Around {
                scenery: self.scenery,
                site,
                index,
                down,
            };
            let place = (
                Cell::new(site.key, index).column().as_vec2(),
                site.point(index),
            );
            incline.way_from(place, &grain, conditions, &around)
        }
    }

    fn leave(&mut self, grid: &Grid, falling: &mut [(usize, u8)], departures: &[Departure]) {
        let (site, density) = (self.site, self.scenery.density);
        self.transfers
            .extend(departures.iter().filter_map(|departure| {
                Some(Transfer {
                    from: Cell::new(site.key, departure.index),
                    to: self.scenery.next(site, departure.index, departure.side)?,
                    amount: departure.amount,
                    front: Some(departure.front),
                })
            }));
        Fall::gather(grid, FRAME, falling, self.falls, 0, |index| {
            Some((site.point(index) / density, 1.0 / (density * density)))
        });
    }

    fn stale(&self, clock: u32, period: usize) -> Range<usize> {
        if self.site.key.is_due(clock, period as u32) {
            TEXELS
        } else {
            0..0
        }
    }
}

struct Around<'a> {
    scenery: &'a Scenery,
    site: &'a Site,
    index: usize,
    down: Vec3,
}

impl Around<'_> {
    /// The point and the normal of the next texel.
    fn next(&self, side: usize) -> Option<(Vec3, Vec3)> {
        let cell = self.scenery.next(self.site, self.index, side)?;
        let read = |site: &Site| (site.point(cell.index()), site.ground.normal(cell.index()));
        match cell.key == self.site.key {
            true => Some(read(self.site)),
            false => self.scenery.site(cell.key).as_deref().map(read),
        }
    }
}

impl Surroundings for Around<'_> {
    #[inline]
    fn step(&self, side: usize) -> Option<[bool; 2]> {
        if self.site.ground.is_joined(self.index, side) {
            return Some([
                true,
                self.site
                    .ground
                    .is_same_face(self.index, FRAME.around(self.index)[side]),
            ]);
        }
        let ((point, normal), ground) = (self.next(side)?, &self.site.ground);
        let is_same_face =
            normal.dot(ground.normal(self.index)) > 0.9999 && point != self.site.point(self.index);
        Some([false, is_same_face])
    }

    fn beside(&self, side: usize) -> Option<Beside> {
        let (point, normal) = self.next(side)?;
        Some(Beside {
            offset: point - self.site.point(self.index),
            in_grain: point,
            overhang: normal.dot(self.down),
        })
    }
}
