//! How ticks follow each other: through changes of rate, rollbacks and loaded saves.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{SluiceTick, tick_rate};
use crate::{
    file::Problem,
    snapshot::{SnapshotPart, from_text, to_text},
};

/// A run condition: true during a tick that has run before, and runs again after a [`Checkpoint`](crate::Checkpoint) was restored.
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice_core::*};
/// fn play_footsteps() {}
///
/// App::new().add_systems(FixedUpdate, play_footsteps.run_if(not(sluice_replaying)));
/// ```
pub fn sluice_replaying(timeline: Res<Timeline>, tick: Res<SluiceTick>) -> bool {
    tick.0 < timeline.replay_until
}

/// What turns a tick's number into seconds.
#[derive(Serialize, Deserialize, Clone, Copy, Default)]
pub(crate) struct Epoch {
    /// The seconds at tick 0, had the present rate always held.
    offset: f64,
    /// The rate of the last tick.
    rate: Option<f64>,
}

/// What the plugins know of the running tick, apart from its number.
#[derive(Resource, Default)]
pub struct Timeline {
    pub(crate) epoch: Epoch,
    /// The first tick that has not run yet, while earlier ones run again.
    replay_until: u64,
    is_replay: bool,
    is_resuming: bool,
    pub(crate) is_ticking: bool,
    /// Counts the ticks that have begun, replays included.
    pub(super) runs: u64,
    /// Counts the restarts and the loaded saves.
    pub(super) era: u64,
    /// Whether a checkpoint has ever been taken, without which nothing is replayed.
    pub(crate) has_checkpoints: bool,
}

impl Timeline {
    /// Netcode goes back less far than this many ticks. Going further is a restart, whose events are new to the player.
    pub const LONGEST_REPLAY: u64 = 120;

    /// It changes with each restart and each loaded save.
    pub fn era(&self) -> u64 {
        self.era
    }

    /// The seconds to add to a tick's number over the rate, so that time does not jump where the rate changed.
    pub fn offset(&self) -> f64 {
        self.epoch.offset
    }

    /// Whether a tick is running.
    pub fn is_ticking(&self) -> bool {
        self.is_ticking
    }

    /// Whether the running tick has run before.
    pub fn is_replay(&self) -> bool {
        self.is_replay
    }

    /// Whether this is the first tick after a snapshot was restored. What a snapshot does not hold must then be
    /// forgotten, so that every app goes on alike.
    pub fn is_resuming(&self) -> bool {
        self.is_resuming
    }

    pub(crate) fn roll_back(&mut self, from: u64, to: u64, is_resuming: bool) {
        self.is_resuming = is_resuming;
        self.replay_until = self.replay_until.max(from);
        if self.replay_until.saturating_sub(to) > Self::LONGEST_REPLAY {
            (self.replay_until, self.era) = (0, self.era + 1);
        }
    }

    pub(crate) fn resume(&mut self) {
        (self.epoch, self.is_resuming) = (default(), true);
        (self.replay_until, self.era) = (0, self.era + 1);
    }
}

pub(super) fn begin_tick(
    mut timeline: ResMut<Timeline>,
    tick: Res<SluiceTick>,
    time: Res<Time<Fixed>>,
) {
    let rate = tick_rate(&time);
    if let Some(old) = timeline.epoch.rate.replace(rate) {
        timeline.epoch.offset += tick.0 as f64 / old - tick.0 as f64 / rate;
    }
    timeline.is_replay = tick.0 < timeline.replay_until;
    if !timeline.is_replay {
        timeline.replay_until = 0;
    }
    if std::mem::replace(&mut timeline.is_ticking, true) {
        warn_once!(
            "a tick was not counted, because `FixedLast` did not follow it: to run a tick by hand, run `FixedMain` and not `FixedUpdate`"
        );
    }
    timeline.runs += 1;
}

pub(super) fn end_tick(mut timeline: ResMut<Timeline>, mut tick: ResMut<SluiceTick>) {
    if std::mem::take(&mut timeline.is_ticking) {
        (timeline.is_replay, timeline.is_resuming) = (false, false);
        tick.0 += 1;
    }
}

impl SnapshotPart for Epoch {
    const NAME: &'static str = "sluice-clock";

    fn capture(world: &mut World) -> Result<Vec<u8>, Problem> {
        to_text(&world.resource::<Timeline>().epoch)
    }

    fn read(bytes: &[u8]) -> Result<Self, Problem> {
        let epoch: Self = from_text(bytes)?;
        let is_sound = epoch.offset.is_finite()
            && epoch
                .rate
                .is_none_or(|rate| rate.is_finite() && rate > 1e-9);
        is_sound
            .then_some(epoch)
            .ok_or_else(|| Problem::new("the clock is out of range"))
    }

    fn restore(self, world: &mut World) {
        world.resource_mut::<Timeline>().epoch = self;
    }
}
