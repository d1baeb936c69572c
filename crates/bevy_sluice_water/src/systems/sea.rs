//! Advances the sea on the tick.

use bevy::prelude::*;
use bevy_sluice_core::{Loading, SluiceTick, Timeline, tick_rate};
use serde::{Deserialize, Serialize};

use crate::{WaterWind, model::Sea};

#[derive(Resource, Serialize, Deserialize, Clone, Deref)]
pub(crate) struct SeaState {
    #[deref]
    sea: Sea,
    /// Until a tick has run with every file in, a wind holds at once: a level starts in its own weather.
    is_running: bool,
}

impl Default for SeaState {
    fn default() -> Self {
        Self {
            sea: Sea::settled(default(), 0.0),
            is_running: false,
        }
    }
}

pub(super) fn settle(mut state: ResMut<SeaState>, wind: Res<WaterWind>) {
    if !state.is_running {
        state.sea = Sea::settled(wind.clamped(), state.seconds);
    }
}

pub(super) fn advance(
    mut state: ResMut<SeaState>,
    mut wind: ResMut<WaterWind>,
    tick: Res<SluiceTick>,
    (time, timeline): (Res<Time<Fixed>>, Res<Timeline>),
    loading: Loading,
    mut has_warned: Local<bool>,
) {
    let clamped = wind.clamped();
    if wind.set_if_neq(clamped) && !std::mem::replace(&mut *has_warned, true) {
        warn!("WaterWind was clamped: its speed is from 0 to 30 m/s, and its direction finite");
    }
    let rate = tick_rate(&time);
    state.sea.advance(
        clamped,
        timeline.offset() + (tick.0 + 1) as f64 / rate,
        rate.recip() as f32,
    );
    state.is_running |= loading.is_done();
}
