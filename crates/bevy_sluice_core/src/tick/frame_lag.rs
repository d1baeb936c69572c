//! The instant that a frame shows, which lies between the last two ticks.

use bevy::prelude::*;

use super::Timeline;

/// How far the picture is behind the last tick.
#[derive(Resource, Default)]
pub struct FrameLag {
    /// The seconds since the last tick was due.
    since_tick: f64,
    /// The length of a tick, in seconds.
    step: f64,
    is_paused: bool,
}

impl FrameLag {
    /// How many seconds before the last tick the frame shows.
    pub fn seconds(&self) -> f64 {
        self.step - self.since_tick.clamp(0.0, self.step)
    }

    /// Where the frame lies, from 0 at the tick before the last to 1 at the last.
    pub fn fraction(&self) -> f32 {
        match self.step > 0.0 {
            true => (self.since_tick / self.step).clamp(0.0, 1.0) as f32,
            false => 1.0,
        }
    }
}

pub(super) fn note_pause(mut lag: ResMut<FrameLag>, timeline: Res<Timeline>) {
    lag.is_paused = !timeline.is_ticking;
}

/// Bevy's fixed clock runs on while a run condition holds the tick, and the picture must not follow it back and forth.
pub(super) fn follow_fixed_time(mut lag: ResMut<FrameLag>, time: Res<Time<Fixed>>) {
    lag.step = time.timestep().as_secs_f64();
    lag.since_tick = if lag.is_paused {
        lag.step
    } else {
        time.overstep().as_secs_f64()
    };
}

/// A game's schedule has a clock that we cannot read. This one falls into step with it, by being held within one tick.
pub(super) fn note_frame(
    mut lag: ResMut<FrameLag>,
    fixed: Res<Time<Fixed>>,
    time: Res<Time<Virtual>>,
) {
    lag.step = fixed.timestep().as_secs_f64();
    lag.since_tick = lag.since_tick.clamp(0.0, lag.step) + time.delta_secs_f64();
}

pub(super) fn note_tick(mut lag: ResMut<FrameLag>, timeline: Res<Timeline>) {
    if !timeline.is_replay() {
        lag.since_tick -= lag.step;
    }
}
