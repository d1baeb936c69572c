//! Advances the sea on the tick.

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_sluice_core::{Loading, SluiceTick, Timeline, tick_rate};
use serde::{Deserialize, Serialize};

use crate::{
    WaterSwells, WaterWeather, WaterWind,
    model::{Sea, Wanted},
};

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

impl SeaState {
    pub fn is_running(&self) -> bool {
        self.is_running
    }
}

/// What the game has set.
#[derive(SystemParam)]
pub(super) struct Weather<'w> {
    wind: Res<'w, WaterWind>,
    swells: Res<'w, WaterSwells>,
    weather: Res<'w, WaterWeather>,
}

impl Weather<'_> {
    fn wanted(&self) -> Wanted {
        Wanted {
            wind: self.wind.clamped(),
            swells: self.swells.usable(),
            weather: Some(*self.weather)
                .filter(|weather| weather.check().is_ok())
                .unwrap_or_default(),
        }
    }
}

pub(super) fn settle(mut state: ResMut<SeaState>, weather: Weather) {
    if !state.is_running {
        state.sea = Sea::settled(weather.wanted(), state.seconds);
    }
}

/// Warns once of each that is out of range.
pub(super) fn check(
    mut wind: ResMut<WaterWind>,
    swells: Res<WaterSwells>,
    weather: Res<WaterWeather>,
    mut has_warned: Local<[bool; 3]>,
) {
    let mut is_first = |kind: usize| !std::mem::replace(&mut has_warned[kind], true);
    let clamped = wind.clamped();
    if wind.set_if_neq(clamped) && is_first(0) {
        warn!("WaterWind was clamped: its speed is from 0 to 40 m/s, and its direction finite");
    }
    if let Err(problem) = swells.check()
        && is_first(1)
    {
        warn!("a swell of WaterSwells is left out: {problem}");
    }
    if let Err(problem) = weather.check()
        && is_first(2)
    {
        warn!("WaterWeather is ignored: {problem}");
    }
}

pub(super) fn advance(
    mut state: ResMut<SeaState>,
    weather: Weather,
    tick: Res<SluiceTick>,
    (time, timeline): (Res<Time<Fixed>>, Res<Timeline>),
    loading: Loading,
) {
    let rate = tick_rate(&time);
    state.sea.advance(
        weather.wanted(),
        timeline.offset() + (tick.0 + 1) as f64 / rate,
        rate.recip() as f32,
    );
    state.is_running |= loading.is_done();
}
