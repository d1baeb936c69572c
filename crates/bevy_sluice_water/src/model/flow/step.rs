//! Cuts a tick into steps, and shares each step's tiles among the threads.

use std::sync::{Arc, Mutex};

use bevy::{math::IVec2, tasks::ComputeTaskPool};
use fearless_simd::{Level, dispatch};

use super::{
    Field, GRAVITY, ROUND, Surveyor,
    kernel::{MOST_COURANT, Outcome, Scratch, Step},
    tile::{DRY, Tile, Water},
    to_metres,
};

/// Water that would need more steps than this in a tick is slowed.
const MOST_STEPS: u32 = 16;

/// The share of a cell that a wave may cross in a step. Beyond 0.61 the scheme is unstable.
const WAVE_COURANT: f32 = 0.58;

/// The level leads by the time that the fastest wave takes for this share of a cell.
const LEAD: f32 = 0.1;

/// A thread takes this many tiles at a time, and is not woken for fewer than twice as many.
const BATCH: usize = 8;

/// What holds the water back.
#[derive(Clone, Copy)]
pub(crate) struct Liquid {
    /// Manning's n.
    pub roughness: f32,
    /// In m²/s.
    pub viscosity: f32,
}

struct Job {
    tile: IVec2,
    next: Arc<Water>,
    outcome: Outcome,
}

/// Room to work in, which is no part of the state.
pub(crate) struct Workers {
    pub most_threads: usize,
    pub(super) simd: Level,
    scratches: Vec<Box<Scratch>>,
    jobs: Vec<Job>,
    /// Buffers that nothing else holds.
    spares: Vec<Arc<Water>>,
}

impl Default for Workers {
    fn default() -> Self {
        Self {
            most_threads: usize::MAX,
            simd: Level::new(),
            scratches: Vec::new(),
            jobs: Vec::new(),
            spares: Vec::new(),
        }
    }
}

impl Workers {
    /// Gives back memory a little at a time, once a tick. What is in use is soon made again.
    pub fn trim(&mut self) {
        self.spares.pop();
    }

    fn run(&mut self, field: &Field, step: &Step) {
        let pool = ComputeTaskPool::try_get();
        let threads = pool.map_or(1, |pool| pool.thread_num() + 1);
        let threads = threads
            .min(self.most_threads)
            .min(self.jobs.len() / (2 * BATCH))
            .max(1);
        if self.scratches.len() < threads {
            self.scratches.resize_with(threads, Scratch::new);
        }
        let (level, batches) = (self.simd, Mutex::new(self.jobs.chunks_mut(BATCH)));
        // Half of the threads take from each end, so that a tile mostly stays in one core's cache.
        let work = |scratch: &mut Scratch, is_from_the_end: bool| {
            let take = || {
                let mut batches = batches.lock().ok()?;
                if is_from_the_end {
                    batches.next_back()
                } else {
                    batches.next()
                }
            };
            for job in std::iter::from_fn(take).flatten() {
                let next = Arc::make_mut(&mut job.next);
                job.outcome =
                    dispatch!(level, simd => scratch.step(simd, field, job.tile, step, next));
            }
        };
        let (own, others) = self.scratches[..threads].split_at_mut(1);
        match pool.filter(|_| threads > 1) {
            // This scope runs the pool's tasks while it waits, since the caller may be the pool's only thread.
            Some(pool) => drop(pool.scope(|scope| {
                for (number, scratch) in others.iter_mut().enumerate() {
                    let work = &work;
                    scope.spawn(async move { work(scratch, number % 2 == 0) });
                }
                work(&mut own[0], false);
            })),
            None => work(&mut own[0], false),
        }
    }
}

impl Field {
    /// Runs for one tick of this length.
    pub fn advance(
        &mut self,
        seconds: f32,
        liquid: Liquid,
        workers: &mut Workers,
        survey: Surveyor,
    ) {
        self.is_untouched = false;
        let (mut left, mut steps_left) = (seconds, MOST_STEPS);
        while left > 0.0 && !self.awake.is_empty() {
            self.awake.sort_unstable();
            self.awake.dedup();
            let (length, step) = self.next_step(left, steps_left, liquid);
            self.take_step(&step, workers, survey);
            (left, steps_left) = (left - length, steps_left - 1);
        }
    }

    /// The seconds of the next step, and its constants.
    fn next_step(&self, seconds: f32, most_steps: u32, liquid: Liquid) -> (f32, Step) {
        let (mut fastest_wave, mut pace) = (0.1_f32, 0.0_f32);
        for tile in self
            .awake
            .iter()
            .flat_map(|&index| &self.tiles[index as usize])
        {
            let (wave, speed) = (
                (GRAVITY * to_metres(tile.water.deepest)).sqrt(),
                tile.water.fastest,
            );
            fastest_wave = fastest_wave.max(wave);
            // The first term leaves the water room to speed up before it meets its cap.
            pace = pace.max((1.1 * speed / MOST_COURANT).max(wave / WAVE_COURANT + 1.2 * speed));
        }
        let cell = self.grid.cell;
        let length = seconds / (pace * seconds / cell).ceil().clamp(1.0, most_steps as f32);
        let crossed = fastest_wave * length / cell;
        // Weaker gravity slows the waves that are too fast for any step.
        let slowed = (WAVE_COURANT / crossed).min(1.0);
        let lead = (LEAD / (crossed * slowed)).min(4.0);
        (
            length,
            Step::new(length, cell, liquid, GRAVITY * slowed * slowed, lead),
        )
    }

    fn take_step(&mut self, step: &Step, workers: &mut Workers, survey: Surveyor) {
        for index in self.awake.drain(..) {
            if self.tiles[index as usize].is_some() {
                workers.jobs.push(Job {
                    tile: self.grid.tile_at(index as usize),
                    next: workers
                        .spares
                        .pop()
                        .unwrap_or_else(|| Arc::new(DRY.clone())),
                    outcome: Outcome::default(),
                });
            }
        }
        workers.run(self, step);

        let mut dried = Vec::new();
        for Job {
            tile,
            mut next,
            outcome,
        } in workers.jobs.drain(..)
        {
            self.ledger.entered += outcome.crossed[0];
            self.ledger.left += outcome.crossed[1];
            let Some(own) = self.ensure(tile, survey) else {
                continue;
            };
            if outcome.is_moving || own.water.fastest > 0.0 {
                std::mem::swap(&mut own.water, &mut next);
            }
            if outcome.is_moving {
                self.wake(tile, outcome.sides, survey);
            } else if !own.has_water() {
                dried.push(tile);
            }
            if Arc::strong_count(&next) == 1 {
                workers.spares.push(next);
            }
        }
        dried
            .into_iter()
            .for_each(|tile| self.forget_dry_ground(tile));
    }

    /// Drops the tiles round a dry one that no water is near.
    fn forget_dry_ground(&mut self, middle: IVec2) {
        let round = |tile: IVec2| ROUND.into_iter().map(move |way| tile + way);
        for tile in round(middle) {
            let Some(index) = self.grid.tile_index(tile) else {
                continue;
            };
            let is_needed = self.is_on_an_open_edge(tile)
                || round(tile).any(|other| self.tile(other).is_some_and(Tile::has_water));
            match &mut self.tiles[index] {
                slot if !is_needed => *slot = None,
                Some(own) if !own.has_water() && own.water.fastest == 0.0 => {
                    *own = Tile::dry(own.ground.clone());
                }
                _ => {}
            }
        }
    }
}
