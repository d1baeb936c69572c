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

/// A shore that lies this many amounts under the lake's level drains it. That is half a millimetre.
const SPILL: i64 = 510;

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

/// What a lake has taken in, as each texel and its height, and the height of its top.
struct Lake {
    members: Vec<(Cell, i64)>,
    level: i64,
    visited: usize,
    outlet: Outlet,
}

impl Work<'_> {
    /// Says where the rest of the spring goes.
    pub fn fill_lake(&mut self, start: Cell, spring: &mut Spring) -> Outlet {
        let (depth, poured) = (self.depth_of(spring.liquid), spring.amount);
        let Lake {
            members,
            level,
            visited,
            outlet,
        } = self.flood(start, depth.into(), poured);
        self.stains.debt = self.stains.debt.saturating_add(visited as u32);
        // The new liquid pushes the old away from where it comes in.
        let renamed = poured.div_ceil(depth.into()) as usize;
        let mut members: Vec<(Cell, i64, bool)> = (members.into_iter().enumerate())
            .map(|(number, (cell, height))| (cell, height, number < renamed))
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
                for &(cell, height, is_renamed) in members {
                    let (index, held) = (cell.index(), tile.pool.amount(cell.index()));
                    let lack = (level - height - i64::from(held))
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
        if members.is_empty() && matches!(outlet, Outlet::Nowhere) {
            // It is shut in where nothing can hold it.
            self.stains.ledger.soaked += std::mem::take(&mut spring.amount);
        }
        outlet
    }

    fn flood(&self, start: Cell, depth: i64, amount: u64) -> Lake {
        let (scenery, up) = (self.scenery, -self.down());
        let per_texel = f64::from(255.0 / FILM_METRES / scenery.density);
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
                let pooled = self
                    .stains
                    .tiles
                    .get(&cell.key)
                    .map_or(0, |tile| tile.pool.amount(cell.index()));
                let distance = distance * (1.0 + UNEVENNESS * (2.0 * lumps(point.xz() / scenery.density / LOBE) - 1.0));
                let farness = f64::from(distance) / f64::from(distance + ROUNDING);
                shores.push(Reverse(Shore {
                    order: ((height + depth.max(pooled.into())) << 16)
                        + ((depth << 16) as f64 * farness) as i64,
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
            let pooled = i64::from(
                self.stains
                    .tiles
                    .get(&cell.key)
                    .map_or(0, |tile| tile.pool.amount(index)),
            );
            let (site, stand) = (
                patches[patch as usize].site.clone(),
                height + depth.max(pooled),
            );
            if count > 0 && stand < lake.level - SPILL {
                lake.outlet = Outlet::To(cell, 0);
                return lake;
            }
            if count == 0 {
                lake.level = stand;
            } else if stand > lake.level {
                let Some(rest) =
                    Some(left.saturating_sub((stand - lake.level).saturating_mul(count)))
                        .filter(|&rest| rest > 0)
                else {
                    break;
                };
                (lake.level, left) = (stand, rest);
            }
            lake.visited += 1;
            if site.ground.normal(index).dot(up) > HOLDS {
                lake.members.push((cell, height));
                left -= lake.level - height - pooled;
                taken_in += usize::from(pooled == 0);
            }
            // A large lake is visited seldom, so it grows by more each time.
            let old = lake.visited - taken_in;
            if left <= 0
                || taken_in >= GROWTH.max(old / 8 * (1 + old / 4000))
                || (count == 0 && lake.visited > GROWTH)
            {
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
            lake.level += (left as u64).div_ceil(lake.members.len() as u64) as i64;
        }
        lake
    }
}
