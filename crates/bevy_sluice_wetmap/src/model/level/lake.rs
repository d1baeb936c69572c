//! Lays liquid where it comes to rest. A lake takes in the lowest texel on its shore, again and again, and rises as it must.
//!
//! A dry texel is taken in only once the liquid would stand its own depth on it. So on level ground a lake is a
//! puddle of that depth.

use std::{cmp::Reverse, collections::BinaryHeap, sync::Arc};

use bevy::{platform::collections::HashMap, prelude::*};

use super::{key::*, sites::Site, springs::Spring, stains::Work};
use crate::model::{FILM_METRES, brush::lumps};

/// The dry texels that a small lake takes in on one tick, so that it is seen to spread.
const GROWTH: usize = 300;

/// A puddle whose shore is more texels away than this grows there, in a lobe of up to so many, and is not visited whole.
const WIDE: usize = 100;
const LOBE_TEXELS: usize = 4000;

/// The ways in which that shore is looked for, and how many texels far.
const BEARINGS: u32 = 8;
const FARTHEST: usize = 4000;

/// Of two shores of about one height the nearer is first. At this many metres half of that preference is spent.
const ROUNDING: f32 = 0.5;

/// No floor is quite even, so a shore lies nearer or further by up to this share, in lobes of about so many metres.
const UNEVENNESS: f32 = 0.11;
const LOBE: f32 = 0.19;

/// The cosine of the steepest slope that a lake lies on. It only passes over anything steeper.
const HOLDS: f32 = 0.6;

/// Where liquid goes next.
pub(super) enum Outlet {
    Nowhere,
    /// The next texel, and the side that leads to it.
    To(Cell, usize),
    /// Over an edge at this point, in texels.
    Off(Vec3),
}

/// A tile that the lake has come to.
struct Patch {
    site: Arc<Site>,
    is_seen: [bool; PLANE],
}

/// A texel on the shore. Heights are in amounts, and they are visited in the order of these fields.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Shore {
    order: i64,
    cell: Cell,
    patch: u32,
    height: i64,
}

/// What a lake has taken in. Heights are in amounts.
struct Lake {
    /// Each texel, with its height and that of its liquid if nothing raised it.
    members: Vec<(Cell, [i64; 2])>,
    level: i64,
    /// What each texel gets on top.
    extra: i64,
    visited: usize,
    outlet: Outlet,
}

impl Work<'_> {
    /// Says where the rest of the spring goes.
    pub fn fill_lake(&mut self, start: Cell, spring: &mut Spring) -> Outlet {
        let (depth, poured) = (self.depth_of(spring.liquid), spring.amount);
        let (start, growth) = self
            .far_shore(start, depth)
            .map_or((start, GROWTH), |shore| (shore, LOBE_TEXELS));
        let lake = self.flood(start, depth.into(), poured, growth);
        self.stains.debt = self.stains.debt.saturating_add(lake.visited as u32);
        // The new liquid pushes the old away from where it comes in.
        let renamed = poured.div_ceil(depth.into()) as usize;
        let mut members: Vec<(Cell, i64, bool)> = (lake.members.iter().enumerate())
            .map(|(number, &(cell, [height, stand]))| {
                (
                    cell,
                    stand.max(lake.level) + lake.extra - height,
                    number < renamed,
                )
            })
            .collect();
        let last = members.last().map(|member| member.0);
        members.sort_unstable_by_key(|member| (Some(member.0) == last, member.0));
        let paints = self.stains.paints;
        for members in members.chunk_by(|a, b| a.0.key == b.0.key) {
            self.edit(members[0].0.key, |tile| {
                let Some(own) = tile.number_of(spring.liquid) else {
                    tile.grid.ledger.refused += std::mem::take(&mut spring.amount);
                    return;
                };
                tile.touched = paints;
                for &(cell, wanted, is_renamed) in members {
                    let (index, held) = (cell.index(), tile.pool.amount(cell.index()));
                    let lack = (wanted - i64::from(held))
                        .clamp(0, (u32::MAX / 2).saturating_sub(held).into());
                    let added = spring.amount.min(lack as u64);
                    spring.amount -= added;
                    let liquid = if is_renamed || held == 0 {
                        own
                    } else {
                        tile.pool.liquid(index)
                    };
                    // A film that the lake comes over goes into it.
                    let film = if held == 0 && added > 0 {
                        tile.grid.wet[index]
                    } else {
                        0
                    };
                    if film > 0 {
                        tile.grid.take(index, film);
                        tile.grid.ledger.wet -= u64::from(film);
                    }
                    tile.pool
                        .set(index, liquid, held + added as u32 + u32::from(film));
                }
            });
        }
        if members.is_empty() && matches!(lake.outlet, Outlet::Nowhere) {
            // It is shut in where nothing can hold it.
            self.stains.ledger.soaked += std::mem::take(&mut spring.amount);
        }
        lake.outlet
    }

    /// The nearest shore of a wide, level puddle, along a few straight lines.
    fn far_shore(&self, start: Cell, depth: u32) -> Option<Cell> {
        let (scenery, up) = (self.scenery, -self.down());
        let pooled = |cell: Cell| self.stains.pool_at(cell);
        let first = scenery
            .site(start.key)
            .filter(|_| (1..2 * depth + 255).contains(&pooled(start)))?;
        let (origin, slack) = (
            first.point(start.index()),
            depth as f32 / 255.0 * FILM_METRES * scenery.density / 2.0,
        );
        let mut nearest = (FARTHEST, None);
        for bearing in 0..BEARINGS {
            // They turn by the golden ratio on each tick, so that every side has its turn.
            let turn = (bearing as f32 + (self.clock % 987) as f32 * 0.618_034) / BEARINGS as f32;
            let way = Vec2::from(ops::sin_cos(turn * std::f32::consts::TAU));
            let (mut cell, mut site, mut gone) = (start, first.clone(), Vec2::ZERO);
            while gone.length_squared() < (nearest.0 * nearest.0) as f32 {
                let axis = usize::from(gone.y * way.x.abs() < gone.x * way.y.abs());
                gone[axis] += 1.0;
                let next =
                    scenery.next(&site, cell.index(), 2 * axis + usize::from(way[axis] < 0.0));
                if let Some(next) = next.filter(|next| next.key != site.key) {
                    site = scenery.site(next.key)?;
                }
                let rise =
                    next.map_or(f32::MIN, |next| (site.point(next.index()) - origin).dot(up));
                if next == Some(cell) || rise > slack {
                    break;
                }
                match next.filter(|&next| rise > -slack && pooled(next) > 0) {
                    Some(next) => cell = next,
                    None => nearest = (gone.length() as usize, Some(cell)),
                }
            }
        }
        nearest.1.filter(|_| nearest.0 > WIDE)
    }

    fn flood(&self, start: Cell, depth: i64, amount: u64, growth: usize) -> Lake {
        let (scenery, up) = (self.scenery, -self.down());
        let per_texel = f64::from(255.0 / FILM_METRES / scenery.density);
        // Heights that differ by less count as one, so that a bump or a film on a floor neither raises a lake nor drains it.
        let slack = depth / 2 + 255;
        let (mut patches, mut numbers) = (Vec::<Patch>::new(), HashMap::<Key, u32>::new());
        let mut shores = BinaryHeap::new();
        let mut centre = None;
        let mut reach = |cell: Cell,
                         from: Option<u32>,
                         patches: &mut Vec<Patch>,
                         shores: &mut BinaryHeap<_>| {
            let same = from.filter(|&from| patches[from as usize].site.key == cell.key);
            let number = match same.or_else(|| numbers.get(&cell.key).copied()) {
                Some(number) => number,
                None => {
                    patches.push(Patch {
                        site: scenery.site(cell.key)?,
                        is_seen: [false; PLANE],
                    });
                    *numbers.entry(cell.key).or_insert(patches.len() as u32 - 1)
                }
            };
            let patch = &mut patches[number as usize];
            if !std::mem::replace(&mut patch.is_seen[cell.index()], true) {
                let point = patch.site.point(cell.index());
                let offset = point - *centre.get_or_insert(point);
                let (height, distance) = (
                    (f64::from(offset.dot(up)) * per_texel).round() as i64,
                    offset.length() / scenery.density,
                );
                let pooled = self.stains.pool_at(cell);
                let lobe = 2.0 * lumps(point.xz() / scenery.density / LOBE) - 1.0;
                let distance = distance + UNEVENNESS * distance.min(3.0 * LOBE) * lobe;
                let farness = f64::from(distance) / f64::from(distance + ROUNDING);
                shores.push(Reverse(Shore {
                    order: ((height + depth.max(pooled.into())) << 16)
                        + ((slack << 16) as f64 * farness) as i64,
                    cell,
                    patch: number,
                    height,
                }));
            }
            Some(())
        };
        reach(start, None, &mut patches, &mut shores);

        let mut lake = Lake {
            members: Vec::new(),
            level: i64::MIN,
            extra: 0,
            visited: 0,
            outlet: Outlet::Nowhere,
        };
        let (mut left, mut taken_in) = (amount as i64, 0);
        while let Some(Reverse(Shore {
            cell,
            patch,
            height,
            ..
        })) = shores.pop()
        {
            let (index, count) = (cell.index(), lake.members.len() as i64);
            let pooled = i64::from(self.stains.pool_at(cell));
            let (site, stand) = (
                patches[patch as usize].site.clone(),
                height + depth.max(pooled),
            );
            if count > 0 && stand < lake.level - slack / 2 {
                lake.outlet = Outlet::To(cell, 0);
                return lake;
            }
            if count == 0 {
                lake.level = stand - slack;
            } else if stand - slack > lake.level {
                let cost = (stand - slack - lake.level).saturating_mul(count);
                if cost >= left {
                    break;
                }
                (lake.level, left) = (stand - slack, left - cost);
            }
            lake.visited += 1;
            if site.ground.normal(index).dot(up) > HOLDS {
                lake.members.push((cell, [height, stand]));
                left -= stand.max(lake.level) - height - pooled;
                taken_in += usize::from(pooled == 0);
            }
            if left <= 0 || (count == 0 && lake.visited > GROWTH) {
                return lake;
            }
            // A large lake is visited seldom, so it grows by more each time.
            let old = lake.visited - taken_in;
            if taken_in >= growth.max(old / 8) {
                return lake;
            }
            for side in 0..4 {
                let Some(next) = scenery.next(&site, index, side) else {
                    let facing = cell.key.facing();
                    lake.outlet = Outlet::Off(
                        site.point(index) + facing.turn(site.ground.step(facing, index, side)),
                    );
                    return lake;
                };
                reach(next, Some(patch), &mut patches, &mut shores);
            }
        }
        // What is left cannot reach the next shore, and is shared by all.
        if !lake.members.is_empty() {
            lake.extra = (left as u64).div_ceil(lake.members.len() as u64) as i64;
        }
        lake
    }
}
