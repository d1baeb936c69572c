//! Warns of values from code that nothing else would report.

use bevy::prelude::*;
use bevy_sluice_core::WarnOnce;

use crate::{FlowRain, LavaGlow, Swimmer, WaterHour, WaterRain};

pub(super) fn check_swimmers(
    mut commands: Commands,
    swimmers: Query<(Entity, &Swimmer), Changed<Swimmer>>,
) {
    for (entity, swimmer) in &swimmers {
        if !swimmer.has_sound_radius() {
            commands.warn_once(
                entity,
                "its Swimmer leaves no wake: the radius must be from 0 to 100 m",
            );
        }
        if swimmer.reach.is_nan() || swimmer.reach < 0.0 {
            commands.warn_once(
                entity,
                "its Swimmer never swims: the `reach` must be 0 or more",
            );
        }
    }
}

pub(super) fn check_looks(
    hour: Res<WaterHour>,
    glow: Res<LavaGlow>,
    (rain, feed): (Res<WaterRain>, Res<FlowRain>),
    mut has_warned: Local<[bool; 4]>,
) {
    let [of_hour, of_glow, of_rain, of_feed] = &mut *has_warned;
    if !*of_feed && let Err(problem) = WaterRain(feed.0).check() {
        *of_feed = true;
        warn!("FlowRain is ignored: {problem}");
    }
    if !*of_rain && let Err(problem) = rain.check() {
        *of_rain = true;
        warn!("WaterRain is ignored: {problem}");
    }
    if !hour.0.is_finite() && !std::mem::replace(of_hour, true) {
        warn!("WaterHour is {}, so the default hour is drawn", hour.0);
    }
    if !*of_glow && let Err(problem) = glow.check() {
        *of_glow = true;
        warn!("LavaGlow is held to its range: {problem}");
    }
}
