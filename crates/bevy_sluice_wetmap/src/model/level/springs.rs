//! Poured liquid on its way to rest. It runs downhill as a stream, falls off edges, and ends in a lake.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{key::*, lake::Outlet, sites::Site, stains::Work};
use crate::{
    Liquid,
    model::{FILM_METRES, Fall, Search},
};

/// The texels that a stream runs in a tick.
const PACE: usize = 3;

/// The sine of the slope that a stream needs: about a third of a degree.
const LEVEL: f32 = 0.005;

/// The sine of the slope from which a stream leaves only a film.
const STEEP: f32 = 0.06;

/// The film that a stream leaves. It is enough to go on running.
const TRAIL: u8 = 150;

/// The most texels that a stream wets on either side.
const WIDEST: usize = 12;

/// The texels that lakes may visit in a tick, on average.
const ALLOWANCE: u32 = 10_000;

/// Springs at rest that are this many texels apart are one.
const NEAR: f32 = 12.0;

/// Liquid that has yet to be laid. The ledger counts it as wet.
#[derive(Serialize, Deserialize, Clone, Copy)]
pub(super) struct Spring {
    /// In texels.
    pub point: Vec3,
    pub normal: Vec3,
    pub liquid: Liquid,
    pub amount: u64,
    pub is_at_rest: bool,
}

impl Work<'_> {
    /// Starts a spring with liquid that the ledger does not count as wet.
    pub fn spring(&mut self, site: &Site, index: usize, liquid: Liquid, amount: u64) {
        self.stains.ledger.wet += amount;
        self.queue(Spring {
            point: site.point(index),
            normal: site.ground.normal(index),
            liquid,
            amount,
            is_at_rest: false,
        });
    }

    fn queue(&mut self, spring: Spring) {
        // Only the last few are looked at, so that many springs do not cost their square.
        const LOOKED_AT: usize = 64;
        let reach = if spring.is_at_rest { NEAR } else { 1.5 };
        let is_twin = |other: &&mut Spring| {
            (other.liquid, other.is_at_rest) == (spring.liquid, spring.is_at_rest)
                && other.point.distance(spring.point) < reach
                && (other.point - spring.point).dot(spring.normal).abs() < 0.2
                && other.normal.dot(spring.normal) > 0.9
        };
        match self
            .stains
            .springs
            .iter_mut()
            .rev()
            .take(LOOKED_AT)
            .find(is_twin)
        {
            Some(twin) => twin.amount += spring.amount,
            None => self.stains.springs.push(spring),
        }
    }

    /// Lets so many cubic metres fall from a point. What finds no ground was never on the level.
    pub fn pour(&mut self, origin: Vec3, liquid: Liquid, volume: f32) {
        let density = f64::from(self.scenery.density);
        let amount = (f64::from(volume / FILM_METRES) * density * density * 255.0).round() as u64;
        if let Some(cell) = self.landing(Search::poured(origin, self.down()))
            && let Some(site) = self.scenery.site(cell.key)
        {
            self.stains.ledger.painted += amount;
            self.spring(&site, cell.index(), liquid, amount);
        }
    }

    fn landing(&self, search: Search) -> Option<Cell> {
        let spot = self.scenery.surfaces().find(search, f32::MAX)?;
        self.scenery
            .locate(spot.point * self.scenery.density, spot.normal)
    }

    pub fn run_springs(&mut self) {
        self.stains.debt = self.stains.debt.saturating_sub(ALLOWANCE);
        let mut served = Vec::new();
        for mut spring in std::mem::take(&mut self.stains.springs) {
            if spring.is_at_rest && self.stains.debt >= ALLOWANCE {
                self.queue(spring);
                continue;
            }
            // While it is in hand, each texel accounts for what it takes.
            self.stains.ledger.wet -= spring.amount;
            self.advance(&mut spring);
            self.stains.ledger.wet += spring.amount;
            served.extend((spring.amount > 0).then_some(spring));
        }
        // Those that had to wait come first next time.
        served.into_iter().for_each(|spring| self.queue(spring));
    }

    fn advance(&mut self, spring: &mut Spring) {
        for _ in 0..PACE {
            let found = self.scenery.locate(spring.point, spring.normal);
            let Some((cell, site)) =
                found.and_then(|cell| Some((cell, self.scenery.site(cell.key)?)))
            else {
                return self.fall(spring, spring.point);
            };
            let mut outlet = self.way_down(&site, cell, spring.liquid);
            spring.is_at_rest = matches!(outlet, Outlet::Nowhere);
            match outlet {
                Outlet::Nowhere if self.stains.debt >= ALLOWANCE => return,
                Outlet::Nowhere => outlet = self.fill_lake(cell, spring),
                Outlet::To(_, side) => self.leave_trail(cell, side, spring),
                Outlet::Off(_) => {}
            }
            match outlet {
                _ if spring.amount == 0 => return,
                Outlet::Nowhere => return,
                Outlet::To(next, _) => self.put(spring, next),
                Outlet::Off(point) => return self.fall(spring, point),
            }
        }
    }

    fn put(&self, spring: &mut Spring, cell: Cell) {
        if let Some(site) = self.scenery.site(cell.key) {
            (spring.point, spring.normal) =
                (site.point(cell.index()), site.ground.normal(cell.index()));
            spring.is_at_rest = false;
        }
    }

    /// The point is in texels.
    fn fall(&mut self, spring: &mut Spring, from: Vec3) {
        let (density, down) = (self.scenery.density, self.down());
        // It starts clear of the wall that it leaves, or it might fall inside that.
        let position =
            (from + 0.1 * down + 0.5 * spring.normal.reject_from_normalized(down)) / density;
        if let Some(cell) = self.landing(Search::Fall(position, down)) {
            return self.put(spring, cell);
        }
        let amount = std::mem::take(&mut spring.amount);
        self.stains.ledger.dripped += amount;
        self.falls.push(Fall {
            id: 0,
            position,
            age: 0,
            liquid: spring.liquid,
            amount: amount.min(u32::MAX.into()) as u32,
            area: amount as f32 / 255.0 / (density * density),
        });
    }

    /// The amount of a puddle's own depth.
    pub fn depth_of(&self, liquid: Liquid) -> u32 {
        ((self.conditions.liquids.kind(liquid).depth / 1000.0 / FILM_METRES * 255.0).round() as u32)
            .max(1)
    }

    fn way_down(&self, site: &Site, cell: Cell, liquid: Liquid) -> Outlet {
        let (index, facing, down) = (cell.index(), cell.key.facing(), self.down());
        let (point, normal) = (site.point(index), site.ground.normal(index));
        let pooled = self.stains.pool_at(cell);
        if pooled > self.depth_of(liquid) * 3 / 2 {
            return Outlet::Nowhere;
        }
        let steps = [0, 1, 2, 3].map(|side| facing.turn(site.ground.step(facing, index, side)));
        let falls = steps.map(|step| step.dot(down));
        // Choosing between the two lower sides by their falls traces the line of steepest descent.
        let (along_u, along_v) = (usize::from(falls[1] > 0.0), 2 + usize::from(falls[3] > 0.0));
        let column = cell.column() * ivec2(1 - 2 * along_u as i32, 5 - 2 * along_v as i32);
        let draw =
            ((column.x + column.y) as u32).wrapping_mul(0x9e37_79b9) as f32 / u32::MAX as f32;
        let sides = match draw * (falls[along_u] + falls[along_v]) < falls[along_u] {
            true => [along_u, along_v],
            false => [along_v, along_u],
        };
        for side in sides
            .into_iter()
            .filter(|&side| falls[side] > 0.0 && normal.cross(down).length() > LEVEL)
        {
            let Some(next) = self.scenery.next(site, index, side) else {
                return Outlet::Off(point + steps[side]);
            };
            let there = self
                .scenery
                .site(next.key)
                .map(|site| site.point(next.index()));
            if there.is_some_and(|there| (there - point).dot(down) > 0.0) {
                return Outlet::To(next, side);
            }
        }
        if normal.dot(down) > 0.2 {
            Outlet::Off(point)
        } else {
            Outlet::Nowhere
        }
    }

    /// Tops up a line of texels across the stream. More liquid makes it wider, and a gentler slope deeper.
    fn leave_trail(&mut self, cell: Cell, side: usize, spring: &mut Spring) {
        let (scenery, depth, up) = (self.scenery, self.depth_of(spring.liquid), -self.down());
        let width =
            ((0.1 * (spring.amount as f32 / depth as f32).sqrt()) as usize).clamp(1, WIDEST);
        let across = |side: usize| {
            let next = move |from: &Cell| {
                let next = scenery.next(&*scenery.site(from.key)?, from.index(), side)?;
                (next != *from && next.key.facing() == cell.key.facing()).then_some(next)
            };
            std::iter::successors(Some(cell), next).take(width + 1)
        };
        let line: Vec<Cell> = across(side ^ 2).chain(across(side ^ 3).skip(1)).collect();
        for cells in line.chunk_by(|a, b| a.key == b.key) {
            self.edit(cells[0].key, |tile| {
                let Some(liquid) = tile.number_of(spring.liquid) else {
                    return;
                };
                for index in cells.iter().map(|cell| cell.index()) {
                    // The stream has overtaken any run that was here.
                    tile.grid.take_head(index);
                    let normal = tile.ground.normal(index);
                    let share = if normal.dot(up) > 0.0 {
                        1.0 - normal.cross(up).length() / STEEP
                    } else {
                        0.0
                    };
                    let (wanted, pooled) = ((depth as f32 * share) as u32, tile.pool.amount(index));
                    let mut draw = |lack: u32| {
                        let drawn = spring.amount.min(lack.into());
                        spring.amount -= drawn;
                        drawn as u32
                    };
                    if wanted > 255 {
                        tile.pool
                            .set(index, liquid, pooled + draw(wanted.saturating_sub(pooled)));
                    } else if pooled == 0 {
                        let film = draw(TRAIL.saturating_sub(tile.grid.wet[index]).into());
                        tile.grid.join(index, film as u8, liquid, 0);
                        tile.grid.ledger.wet += u64::from(film);
                    }
                }
            });
        }
    }
}
