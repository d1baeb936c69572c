//! Frames of a chosen length and on chosen threads, to show that neither changes the simulation.

use std::time::Duration;

use bevy::{
    ecs::schedule::{Schedules, SingleThreadedExecutor},
    prelude::*,
    tasks::{ComputeTaskPool, TaskPoolBuilder},
    time::TimeUpdateStrategy,
};
use bevy_sluice::prelude::*;

use crate::Studio;

/// Longer than Bevy lets a frame count for.
const STALL: Duration = Duration::from_millis(400);
const FRAMES_BETWEEN_STALLS: u64 = 97;

/// Some frames are drawn, so that the tier has its chance to change something.
const TICKS_BETWEEN_DRAWINGS: u64 = 300;

/// How a capture's ticks are run.
#[derive(clap::Args, Clone, Copy, Debug)]
pub struct Pacing {
    /// Run a capture's ticks in frames of this rate, and draw a few of those
    #[arg(long, value_name = "N", requires = "capture", value_parser = clap::value_parser!(u32).range(1..=1000))]
    fps: Option<u32>,
    /// With --fps, hang for 0.4 s of game time now and then
    #[arg(long, requires = "fps")]
    stalls: bool,
    /// Run a capture's systems on this many threads
    #[arg(long, value_name = "N", requires = "capture", value_parser = clap::value_parser!(u8).range(1..))]
    threads: Option<u8>,
}

impl Pacing {
    /// Before any app is made, since a process has one pool.
    pub(crate) fn make_threads(self) {
        if let Some(threads) = self.threads {
            ComputeTaskPool::get_or_init(|| {
                TaskPoolBuilder::new().num_threads(threads.into()).build()
            });
        }
    }

    /// Runs until so many ticks have run in all.
    pub(crate) fn run_to(self, studio: &mut Studio, ticks: u32) -> Result<(), String> {
        if self.threads == Some(1) {
            for (_, schedule) in studio.world_mut().resource_mut::<Schedules>().iter_mut() {
                schedule.set_executor(SingleThreadedExecutor::new());
            }
        }
        let Some(fps) = self.fps else {
            let done = studio.world().resource::<SluiceTick>().0 as u32;
            return studio.run_ticks(ticks.saturating_sub(done));
        };
        let mut next_drawing = 0;
        for frame in 1.. {
            let tick = studio.world().resource::<SluiceTick>().0;
            let clock = studio.world().resource::<Time<Fixed>>();
            let left = clock.timestep() * ticks.saturating_sub(tick as u32);
            if left.is_zero() {
                break;
            }
            let length = match self.stalls && frame % FRAMES_BETWEEN_STALLS == 0 {
                true => STALL,
                false => Duration::from_secs(1) / fps,
            };
            let length = length.min(left.saturating_sub(clock.overstep()));
            let is_drawn = tick >= next_drawing;
            next_drawing += u64::from(is_drawn) * TICKS_BETWEEN_DRAWINGS;
            studio.frame_of(TimeUpdateStrategy::ManualDuration(length), is_drawn)?;
        }
        Ok(())
    }
}
