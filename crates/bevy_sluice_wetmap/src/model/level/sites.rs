//! Surveyed tiles, and the way from each texel to the next.

use std::{
    collections::BTreeSet,
    sync::{Arc, MutexGuard, OnceLock, PoisonError},
};

use bevy::{
    platform::collections::HashMap,
    prelude::*,
    tasks::{ComputeTaskPool, ParallelSlice},
};

use super::{
    Scenery,
    ground::{CLEARANCE, Ground, survey},
    key::*,
};
use crate::model::{Search, Spot};

/// The bricks that are kept beside those round wet tiles.
const SPARE_BRICKS: usize = 256;

/// The new bricks from which threads save more than they cost.
const BRICKS_WORTH_THREADS: usize = 32;

/// A place for a tile. It follows from the scenery alone, so it can be forgotten at any time.
pub(super) struct Site {
    pub key: Key,
    pub ground: Arc<Ground>,
    /// The texel beyond each side of the ground's rim.
    links: OnceLock<Box<[OnceLock<Option<Cell>>]>>,
}

impl Site {
    pub fn point(&self, index: usize) -> Vec3 {
        self.ground.point(Cell::new(self.key, index))
    }
}

#[derive(Default)]
pub(super) struct Sites {
    bricks: HashMap<Key, Vec<Arc<Site>>>,
    /// By facing, depth and the bits of the absorbency.
    plain: HashMap<(Facing, u16, Option<u32>), Arc<Ground>>,
}

impl Sites {
    fn insert(&mut self, brick: Key, grounds: Vec<Ground>) -> &Vec<Arc<Site>> {
        let site = |(layer, ground): (usize, Ground)| {
            let likeness = (
                brick.facing(),
                ground.depths[TEXELS.start],
                ground.absorbency.map(f32::to_bits),
            );
            Arc::new(Site {
                key: brick.with_layer(layer),
                ground: match ground.is_plain {
                    true => (self.plain.entry(likeness))
                        .or_insert_with(|| Arc::new(ground.joined(brick.facing())))
                        .clone(),
                    false => Arc::new(ground),
                },
                links: OnceLock::new(),
            })
        };
        let layers = grounds.into_iter().enumerate().map(site).collect();
        self.bricks.entry(brick).or_insert(layers)
    }

    pub fn retain(&mut self, is_kept: impl Fn(Key) -> bool) {
        self.bricks.retain(|&key, _| is_kept(key));
        self.bricks.shrink_to_fit();
        self.plain.retain(|_, ground| Arc::strong_count(ground) > 1);
    }
}

impl Scenery {
    pub(super) fn sites(&self) -> MutexGuard<'_, Sites> {
        self.sites.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn forget_sites(&self, wet: &BTreeSet<Key>) {
        let mut sites = self.sites();
        if sites.bricks.len()
            > if wet.is_empty() {
                0
            } else {
                SPARE_BRICKS + 4 * wet.len()
            }
        {
            sites.retain(|key| wet.range(key..=key.with_layer(LAYERS - 1)).next().is_some());
        }
    }

    pub(super) fn site(&self, key: Key) -> Option<Arc<Site>> {
        let (mut sites, brick) = (self.sites(), key.with_layer(0));
        let layers = match sites.bricks.get(&brick) {
            Some(layers) => layers,
            None => sites.insert(brick, survey(self, brick)),
        };
        layers.get(key.layer()).cloned()
    }

    /// Surveys bricks that are about to be needed on all threads, if they are many.
    pub(super) fn survey_ahead(&self, bricks: impl ExactSizeIterator<Item = Key>) {
        let Some(pool) = ComputeTaskPool::try_get()
            .filter(|pool| pool.thread_num() > 1 && bricks.len() >= BRICKS_WORTH_THREADS)
        else {
            return;
        };
        let mut new: Vec<Key> = bricks.collect();
        let sites = self.sites();
        new.retain(|brick| !sites.bricks.contains_key(brick));
        drop(sites);
        let surveyed = new.par_chunk_map(pool, 4, |_, bricks| {
            Vec::from_iter(bricks.iter().map(|&brick| survey(self, brick)))
        });
        let mut sites = self.sites();
        for (&brick, grounds) in new.iter().zip(surveyed.into_iter().flatten()) {
            sites.insert(brick, grounds);
        }
    }

    /// The sites of a brick, front first.
    pub(super) fn layers(&self, key: Key) -> impl Iterator<Item = Arc<Site>> {
        (0..LAYERS).map_while(move |layer| self.site(key.with_layer(layer)))
    }

    fn in_column(&self, facing: Facing, column: IVec2, depth: f32) -> Option<Cell> {
        find_in_column(facing, column, depth, |cell| {
            self.site(cell.key)?.ground.depth(cell.index())
        })
    }

    /// The texel nearest to a point of a face. The point is in texels.
    pub(super) fn locate(&self, point: Vec3, normal: Vec3) -> Option<Cell> {
        let facing = Facing::of(normal);
        (columns_round(facing, point, normal).into_iter())
            .find_map(|(column, depth)| self.in_column(facing, column, depth))
    }

    /// The texel on one side of another. It is `None` at an open edge, and the texel itself at a dead end.
    #[inline]
    pub(super) fn next(&self, site: &Site, index: usize, side: usize) -> Option<Cell> {
        if site.ground.is_joined(index, side) {
            return Some(Cell::new(site.key, FRAME.around(index)[side]));
        }
        self.beyond(
            site,
            site.ground
                .rim
                .binary_search(&((4 * index + side) as u16))
                .ok()?,
        )
    }

    /// The same, for a side by its place in the rim.
    pub(super) fn beyond(&self, site: &Site, number: usize) -> Option<Cell> {
        let rim = &site.ground.rim;
        let links = site
            .links
            .get_or_init(|| rim.iter().map(|_| OnceLock::new()).collect());
        *links[number].get_or_init(|| {
            self.crawl(
                site,
                usize::from(rim[number] / 4),
                usize::from(rim[number] % 4),
            )
        })
    }

    /// Feels its way as an ant would: ahead for a wall, then down for a floor, then back for the side of an edge.
    fn crawl(&self, site: &Site, index: usize, side: usize) -> Option<Cell> {
        let (facing, ground, own) = (site.key.facing(), &site.ground, Cell::new(site.key, index));
        let (point, normal) = (site.point(index), ground.normal(index));
        let step = facing.turn(ground.step(facing, index, side));
        let (ahead, length) = step.normalize_and_length();
        let straight = || {
            self.in_column(
                facing,
                own.column() + STEPS[side],
                facing.place_of(point + step).z,
            )
        };
        let feel = |from: Vec3, toward: Vec3, reach: f32| {
            self.surfaces().find(
                Search::Ray(from / self.density, toward),
                reach / self.density,
            )
        };
        // The texel is looked for a little further on, where the new face has texels of its own. It must be in sight, since
        // a face may go on inside another mesh.
        let land = |eye: Vec3, spot: Spot, onward: Vec3| {
            let point = spot.point * self.density
                + onward
                    .reject_from_normalized(spot.normal)
                    .normalize_or_zero()
                    * 0.5;
            let facing = Facing::of(spot.normal);
            let is_seen = |cell: &Cell| {
                self.site(cell.key).is_some_and(|site| {
                    let (toward, distance) = (site.point(cell.index())
                        + CLEARANCE * site.ground.normal(cell.index())
                        - eye)
                        .normalize_and_length();
                    feel(eye, toward, distance).is_none()
                })
            };
            (columns_round(facing, point, spot.normal)
                .into_iter()
                .take_while(|_| !spot.is_from_behind))
            .find_map(|(column, depth)| self.in_column(facing, column, depth).filter(is_seen))
        };
        let probe = |from: Vec3, toward: Vec3, reach: f32, onward: Vec3| {
            land(from, feel(from, toward, reach)?, onward)
        };
        if ground.is_cut(index, side) {
            // A ledge that is too low to have texels is stepped over.
            let over = || {
                let is_clear = feel(point + normal * CLEARANCE, normal, 1.5)
                    .or_else(|| feel(point + normal * 1.5, ahead, length))
                    .is_none();
                is_clear.then(|| probe(point + step + normal * 1.5, -normal, 1.5, Vec3::ZERO))?
            };
            return probe(point + normal * CLEARANCE, ahead, 1.01 * length, normal)
                .or_else(over)
                .or(Some(own));
        }
        let below = |reach: f32| {
            probe(
                point + step + normal * CLEARANCE,
                -normal,
                reach,
                Vec3::ZERO,
            )
        };
        let round_edge = || {
            probe(
                point + 1.1 * step - normal * 0.4,
                -ahead,
                2.0 * length,
                -normal,
            )
        };
        straight()
            .or_else(|| below(1.5))
            .or_else(round_edge)
            .or_else(|| below(3.0))
    }
}
