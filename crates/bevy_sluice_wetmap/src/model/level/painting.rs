//! Lays paints and prints on a level's tiles.

use std::{cell::Cell as Flag, sync::Arc};

use bevy::{platform::collections::HashSet, prelude::*};
use serde::{Deserialize, Serialize};

use super::{Piece, key::*, sight::Sight, stains::Work, tile::Tile};
use crate::{
    Paint,
    model::{
        JET_FILM, Press, Spot,
        brush::{Blot, Brush, Surfaces, Vicinity, share_below},
        geometry::Bounds,
    },
    paint::Shape,
};

/// A paint of up to this many bricks lands at once, and a larger one lays at least as many on each tick.
const LEAST_BRICKS: usize = 32;

/// The ticks that a large paint is spread over, unless that would take more than [`MOST_BRICKS`].
const TICKS: usize = 6;

/// The bricks that all large paints together lay on a tick.
const MOST_BRICKS: usize = 256;

/// At 100 texels a metre this is ten hectares.
const MAX_BRICKS: usize = 1 << 20;

/// The order in which a paint reaches bricks: by the bits of their distance from its middle.
type Turn = (u32, Key);

/// A paint that has yet to land in full.
#[derive(Serialize, Deserialize, Clone)]
pub(super) struct Job {
    pub paint: Paint,
    seed: u64,
    /// The last brick that it laid.
    done: Option<Turn>,
    #[serde(skip)]
    pub bricks: Option<Arc<[Turn]>>,
}

impl Job {
    fn left_of<'a>(&self, all: &'a [Turn]) -> &'a [Turn] {
        &all[all.partition_point(|&turn| Some(turn) <= self.done)..]
    }
}

#[cfg(feature = "render")]
impl super::Stains {
    /// About how many tiles the large paints will make in the next few ticks.
    pub fn tiles_to_come(&self) -> usize {
        let laying =
            (self.jobs.iter()).filter(|job| !matches!(job.paint.shape, Shape::Wipe { .. }));
        let bricks = laying.filter_map(|job| Some(job.left_of(job.bricks.as_ref()?).len()));
        bricks.sum::<usize>().min(TICKS * MOST_BRICKS)
    }
}

impl Work<'_> {
    pub fn paint(&mut self, paint: Paint) -> Result<(), &'static str> {
        self.stains.paints += 1;
        let job = Job {
            seed: paint.seed.unwrap_or(self.stains.paints),
            paint,
            done: None,
            bricks: None,
        };
        self.go_on_with(job, &mut 0)
    }

    pub fn go_on_painting(&mut self) {
        let mut allowance = MOST_BRICKS;
        for job in std::mem::take(&mut self.stains.jobs) {
            match allowance {
                0 => self.stains.jobs.push(job),
                // Its size was looked at when it came.
                _ => _ = self.go_on_with(job, &mut allowance),
            }
        }
    }

    fn go_on_with(&mut self, mut job: Job, allowance: &mut usize) -> Result<(), &'static str> {
        let (paint, seed) = (job.paint.clone(), job.seed);
        let mut brush = OnTiles {
            work: self,
            task: Task::Paint(&mut job, allowance),
            is_unfinished: false,
            fault: None,
        };
        brush.paint(&paint.shape, seed);
        let OnTiles {
            is_unfinished,
            fault,
            ..
        } = brush;
        self.stains.jobs.extend(is_unfinished.then_some(job));
        fault.map_or(Ok(()), Err)
    }

    pub fn press(&mut self, press: &mut Press) {
        let print = press.print;
        let mut brush = OnTiles {
            work: self,
            task: Task::Press(press),
            is_unfinished: false,
            fault: None,
        };
        brush.print(&print);
    }

    /// The bricks in which some faces pass through a box. `None` if they are too many.
    fn bricks_in(
        &self,
        bounds: Bounds,
        centre: Vec3,
        may_land_on: impl Fn(Vec3, Vec3) -> bool,
    ) -> Option<Arc<[Turn]>> {
        let (density, mut keys, is_too_large) =
            (self.scenery.density, HashSet::new(), Flag::new(false));
        self.scenery.surfaces().near(bounds, |_, _, placed| {
            placed.near(bounds, |triangle| {
                let (corners, normal) = (placed.corners(triangle), placed.normal(triangle));
                let part = Bounds::of(corners).intersection(bounds);
                if is_too_large.get()
                    || part.low.cmpgt(part.high).any()
                    || !may_land_on(corners[0], normal)
                {
                    return;
                }
                let facing = Facing::of(normal);
                let [low, high, anchor] = [part.low.into(), part.high.into(), corners[0]]
                    .map(|point: Vec3| facing.place_of(point * density) / SIDE as f32);
                let (slope, slack) = (facing.slope(normal), 0.01);
                let (first, last) = (low.floor().as_ivec3(), high.floor().as_ivec3());
                is_too_large.set(
                    keys.len() as f32 + ((high - low).xy() + 1.0).element_product()
                        > MAX_BRICKS as f32,
                );
                for v in (first.y..=last.y).take_while(|_| !is_too_large.get()) {
                    for u in first.x..=last.x {
                        let middle =
                            anchor.z + slope.dot(ivec2(u, v).as_vec2() + 0.5 - anchor.xy());
                        let spread = slope.abs().element_sum() / 2.0;
                        let depths = [
                            (middle - spread).max(low.z) - slack,
                            (middle + spread).min(high.z) + slack,
                        ];
                        let [near, far] = depths.map(|depth| depth.floor() as i32);
                        keys.extend((near..=far).filter_map(|w| Key::new(facing, ivec3(u, v, w))));
                    }
                }
            });
        });
        let turn = |key: Key| {
            let Bounds { low, high } = key.bounds(density);
            (
                centre
                    .distance(centre.clamp(low.into(), high.into()))
                    .to_bits(),
                key,
            )
        };
        (!is_too_large.get()).then(|| {
            let mut turns: Vec<Turn> = keys.into_iter().map(turn).collect();
            turns.sort_unstable();
            turns.into()
        })
    }

    /// Puts a paint on texels of one tile, each with its share.
    fn lay(&mut self, key: Key, paint: &Paint, shares: &[(usize, f32)]) {
        let (kind, paints) = (
            self.conditions.liquids.kind(paint.liquid),
            self.stains.paints,
        );
        let is_dry = paint.age >= self.conditions.rates.span_of(kind);
        let (up, mut overflow) = (-self.down(), (0, 0));
        self.edit(key, |tile| {
            let is_wipe = matches!(paint.shape, Shape::Wipe { .. });
            let liquid = (!is_wipe).then(|| tile.number_of(paint.liquid)).flatten();
            tile.touched = if is_wipe { tile.touched } else { paints };
            for &(index, share) in shares {
                let part_of = |whole: u8| (f32::from(whole) * share + 0.5) as u8;
                let amount = part_of(paint.amount);
                match (paint.shape.own(), liquid) {
                    (Shape::Wipe { .. }, _) => tile.clean(index, amount),
                    (_, None) => tile.grid.refuse(amount),
                    (Shape::Jet { .. }, Some(liquid)) => {
                        tile.clean(index, amount);
                        let film = part_of(JET_FILM).saturating_sub(tile.grid.wet[index]);
                        tile.grid.pour(index, liquid, film, 0);
                    }
                    (_, Some(liquid)) if is_dry => {
                        lay_dry(tile, index, (!kind.evaporates).then_some(liquid), amount)
                    }
                    (Shape::Drop { .. }, Some(liquid))
                        if tile.ground.normal(index).dot(up) > 0.0 =>
                    {
                        let film = amount.min(u8::MAX - tile.grid.wet[index]);
                        tile.grid.pour(index, liquid, film, paint.age);
                        if film < amount {
                            overflow = (index, overflow.1 + u64::from(amount - film));
                        }
                    }
                    (shape, Some(liquid)) => {
                        // In a game of territory, the last paint must be the one that shows.
                        let is_other = tile.grid.liquid[index] != liquid
                            && amount > u8::MAX - tile.grid.wet[index];
                        if is_other || matches!(shape, Shape::Dip { .. }) {
                            tile.grid.rinse(index, amount, share == 1.0 && !is_other);
                        }
                        tile.grid.pour(index, liquid, amount, paint.age);
                    }
                }
            }
        });
        if let Some(site) = (overflow.1 > 0).then(|| self.scenery.site(key)).flatten() {
            self.stains.ledger.painted += overflow.1;
            self.spring(&site, overflow.0, paint.liquid, overflow.1);
        }
    }
}

/// An old paint needs no film. With no liquid, it is one that has evaporated.
fn lay_dry(tile: &mut Tile, index: usize, liquid: Option<u8>, amount: u8) {
    tile.grid.ledger.painted += u64::from(amount);
    match liquid {
        Some(liquid) if amount > 0 => tile.grid.coat(index, liquid, amount),
        _ => tile.grid.ledger.evaporated += u64::from(amount),
    }
}

enum Task<'a> {
    /// With the bricks that large paints may still lay on this tick.
    Paint(&'a mut Job, &'a mut usize),
    Press(&'a mut Press),
}

struct OnTiles<'a, 'w> {
    work: &'a mut Work<'w>,
    task: Task<'a>,
    is_unfinished: bool,
    fault: Option<&'static str>,
}

impl OnTiles<'_, '_> {
    /// The bricks whose turn it is.
    fn due(&mut self, find: impl FnOnce(&Work) -> Option<Arc<[Turn]>>) -> Vec<Turn> {
        let known = match &self.task {
            Task::Paint(job, _) => job.bricks.clone(),
            Task::Press(_) => None,
        };
        let Some(all) = known.or_else(|| find(self.work)) else {
            self.fault = Some("it would cover more than a million tiles of a WetLevel");
            return Vec::new();
        };
        match &mut self.task {
            // A shower is many blots, and a job can keep its place in only one.
            Task::Paint(job, allowance)
                if (all.len() > LEAST_BRICKS || job.done.is_some())
                    && !matches!(job.paint.shape, Shape::Rain { .. }) =>
            {
                let rest = job.left_of(&all);
                let count = all
                    .len()
                    .div_ceil(TICKS)
                    .max(LEAST_BRICKS)
                    .min(**allowance)
                    .min(rest.len());
                **allowance -= count;
                job.done = rest[..count].last().copied().or(job.done);
                (self.is_unfinished, job.bricks) = (count < rest.len(), Some(all.clone()));
                rest[..count].to_vec()
            }
            _ => all.to_vec(),
        }
    }

    /// `share_at` takes a point in metres, its normal and the side of a texel. `sight_in` takes a brick's box, and
    /// gives a function for whether a point in it, with its normal, is reached.
    fn cover<InSight: Fn(Vec3, Vec3) -> bool>(
        &mut self,
        bricks: &[Turn],
        share_at: impl Fn(Vec3, Vec3, f32) -> f32,
        sight_in: impl Fn(Bounds) -> InSight,
    ) {
        let (scenery, mut shares) = (self.work.scenery, Vec::new());
        let texel = scenery.density.recip();
        let only_takes = match &self.task {
            Task::Paint(job, _) => matches!(job.paint.shape, Shape::Wipe { .. }),
            Task::Press(press) => !press.is_loaded(),
        };
        if !only_takes {
            scenery.survey_ahead(bricks.iter().map(|&(_, brick)| brick));
        }
        for &(_, brick) in bricks {
            let is_stained = |key: Key| self.work.stains.tiles.contains_key(&key);
            if only_takes && !(0..LAYERS).any(|layer| is_stained(brick.with_layer(layer))) {
                continue;
            }
            let is_in_sight = sight_in(brick.bounds(scenery.density));
            for site in scenery.layers(brick) {
                let ground = &site.ground;
                let mut sight = Sight::new(ground, |index| {
                    is_in_sight(site.point(index) * texel, ground.normal(index))
                });
                shares.clear();
                ground.for_each_point(site.key, |index, point| {
                    shares.push((index, share_at(point * texel, ground.normal(index), texel)));
                });
                shares.retain(|&(index, share)| share > 0.0 && sight.is_open(index));
                match &mut self.task {
                    _ if shares.is_empty() => {}
                    Task::Paint(job, _) => self.work.lay(site.key, &job.paint, &shares),
                    Task::Press(press) => {
                        _ = self.work.edit(site.key, |tile| {
                            tread_on(tile, press, &shares, texel * texel)
                        })
                    }
                }
            }
        }
    }
}

fn tread_on(tile: &mut Tile, press: &mut Press, shares: &[(usize, f32)], area: f32) {
    for &(index, share) in shares {
        let pooled = tile.pool.amount(index);
        if pooled == 0 {
            press.trade_film(&mut tile.grid, index, share, area);
        } else {
            let liquid = tile.grid.palette[usize::from(tile.pool.liquid(index))];
            let taken = press.pick_up(liquid, (pooled, 0), share, area);
            tile.grid.ledger.washed += u64::from(tile.pool.take(index, taken));
        }
    }
}

impl<'w> Brush<'w> for OnTiles<'_, 'w> {
    type Part = Piece;

    fn surfaces(&self) -> Surfaces<'w, Piece> {
        self.work.scenery.surfaces()
    }

    fn blot(&mut self, blot: Blot, share_at: impl Fn(Vec3, f32) -> f32) {
        let (surfaces, texel) = (self.surfaces(), self.work.scenery.density.recip());
        let (eyes, centre) = (blot.eyes(surfaces), blot.ends[0].midpoint(blot.ends[1]));
        let is_shielded = self.work.shields.within(blot.bounds());
        let farthest = blot.outer_reach() + centre.distance(blot.ends[0]) + 2.0 * texel;
        let bricks = self.due(|work| {
            let all = work.bricks_in(
                blot.bounds().grown(2.0 * texel),
                centre,
                |corner, normal| blot.may_land_on(eyes, corner, normal),
            )?;
            Some(all[..all.partition_point(|turn| f32::from_bits(turn.0) <= farthest)].into())
        });
        self.cover(
            &bricks,
            |point, _, texel| share_at(point, texel),
            |brick| {
                let bounds = brick.union(Bounds::of(eyes)).grown(2.0 * texel);
                let (vicinity, blot, is_shielded) =
                    (Vicinity::new(surfaces, bounds), &blot, &is_shielded);
                move |point, normal| {
                    let is_shielded = |eye: &Vec3| is_shielded(*eye, point + normal * texel);
                    blot.is_in_sight(&vicinity, eyes, (point, normal), texel)
                        && !eyes.iter().all(is_shielded)
                }
            },
        );
    }

    fn paint_uv(&mut self, _: Vec2, _: f32) {
        self.fault = Some("a WetLevel has no UVs");
    }

    fn paint_below(&mut self, point: Vec3, up: Vec3) {
        let mut bounds = self.work.scenery.bounds();
        if up == Vec3::Y {
            bounds.high.y = bounds.high.y.min(point.y);
        }
        let bricks = self.due(|work| work.bricks_in(bounds, point, |_, _| true));
        let share_at = |place: Vec3, normal: Vec3, texel: f32| {
            share_below((point - place).dot(up), normal.cross(up).length() * texel)
        };
        self.cover(&bricks, share_at, |_| |_, _| true);
    }

    fn pour(&mut self, origin: Vec3, volume: f32) {
        if let Task::Paint(job, _) = &self.task {
            self.work.pour(origin, job.paint.liquid, volume);
        }
    }

    /// What does not fit makes a puddle.
    fn is_full(&self, _: &Spot) -> bool {
        false
    }
}
