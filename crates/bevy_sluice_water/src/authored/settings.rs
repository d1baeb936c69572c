//! The `water` section of the settings file.

use bevy::{ecs::component::Mutable, prelude::*};
use bevy_sluice_core::{SettingsSection, file::Problem};
use serde::Deserialize;

use super::{
    LavaBloom, LavaGlow, PaletteKey, WaterHour, WaterLane, WaterLanes, WaterPalette, WaterQuality,
    WaterSwells, WaterWeather, WaterWind,
};

#[derive(Deserialize, Default, PartialEq)]
#[serde(default, deny_unknown_fields)]
pub(super) struct WaterSettings {
    quality: Option<WaterQuality>,
    lanes_off: Option<Vec<WaterLane>>,
    wind: Option<WindSettings>,
    swells: Option<WaterSwells>,
    weather: Option<WeatherSettings>,
    hour: Option<f32>,
    palette: Option<Vec<PaletteKey>>,
    lava: Option<LavaSettings>,
}

#[derive(Deserialize, Clone, Copy, Default, PartialEq)]
#[serde(rename = "WaterWind", default, deny_unknown_fields)]
struct WindSettings {
    speed: Option<f32>,
    direction: Option<f32>,
}

#[derive(Deserialize, Clone, Copy, Default, PartialEq)]
#[serde(rename = "WaterWeather", default, deny_unknown_fields)]
struct WeatherSettings {
    change_seconds: Option<f32>,
    calm_seconds: Option<f32>,
}

#[derive(Deserialize, Clone, Copy, Default, PartialEq)]
#[serde(rename = "LavaGlow", default, deny_unknown_fields)]
struct LavaSettings {
    lights: Option<u32>,
    gain: Option<f32>,
    bloom: Option<LavaBloom>,
}

/// Writes the fields that an edit has changed. One that it has deleted returns to its default.
macro_rules! follow_fields {
    ($live:ident: $type:ty, $before:expr, $now:expr, $($field:ident),*) => {$(
        if $before.$field != $now.$field {
            $live.$field = $now.$field.unwrap_or(<$type>::default().$field);
        }
    )*};
}

impl WindSettings {
    fn apply(&self, before: &Self, mut live: WaterWind) -> WaterWind {
        follow_fields!(live: WaterWind, before, self, speed, direction);
        live
    }
}

impl WeatherSettings {
    fn apply(&self, before: &Self, mut live: WaterWeather) -> WaterWeather {
        follow_fields!(live: WaterWeather, before, self, change_seconds, calm_seconds);
        live
    }
}

impl LavaSettings {
    fn apply(&self, before: &Self, mut live: LavaGlow) -> LavaGlow {
        follow_fields!(live: LavaGlow, before, self, lights, gain, bloom);
        live
    }
}

impl SettingsSection for WaterSettings {
    const NAME: &'static str = "water";

    fn check(&self) -> Result<(), Problem> {
        self.wind
            .iter()
            .try_for_each(|wind| wind.apply(&default(), default()).check())
            .map_err(|problem| problem.within("wind"))?;
        self.swells
            .iter()
            .try_for_each(WaterSwells::check)
            .map_err(|problem| problem.within("swells"))?;
        self.weather
            .iter()
            .try_for_each(|weather| weather.apply(&default(), default()).check())
            .map_err(|problem| problem.within("weather"))?;
        self.hour
            .into_iter()
            .try_for_each(|hour| Problem::check_range("hour", hour, 0.0..=24.0))?;
        self.palette
            .clone()
            .map(WaterPalette::new)
            .transpose()
            .map_err(|problem| problem.within("palette"))?;
        self.lava
            .iter()
            .try_for_each(|lava| lava.apply(&default(), default()).check())
            .map_err(|problem| problem.within("lava"))
    }

    fn apply(&self, previous: Option<&Self>, world: &mut World) {
        let nothing = Self::default();
        let before = previous.unwrap_or(&nothing);
        if previous.is_some() || WaterQuality::from_environment().is_none() {
            follow(world, &before.quality, &self.quality, |&quality| quality);
        }
        for &lane in WaterLane::ALL {
            let [was_off, is_off] =
                [before, self].map(|file| file.lanes_off.iter().flatten().any(|&off| off == lane));
            if was_off != is_off {
                world.resource_mut::<WaterLanes>().set(lane, !is_off);
            }
        }
        let [old, new] = [before, self].map(|file| file.wind.unwrap_or_default());
        let mut wind = world.resource_mut::<WaterWind>();
        wind.set_if_neq(new.apply(&old, *wind));
        follow(world, &before.swells, &self.swells, WaterSwells::clone);
        let [old, new] = [before, self].map(|file| file.weather.unwrap_or_default());
        let mut weather = world.resource_mut::<WaterWeather>();
        weather.set_if_neq(new.apply(&old, *weather));
        follow(world, &before.hour, &self.hour, |&hour| WaterHour(hour));
        follow(world, &before.palette, &self.palette, |keys| {
            WaterPalette::new(keys.clone()).unwrap_or_default()
        });
        let [old, new] = [before, self].map(|file| file.lava.unwrap_or_default());
        let mut lava = world.resource_mut::<LavaGlow>();
        lava.set_if_neq(new.apply(&old, *lava));
    }
}

/// Writes only what an edit changed, so that tuning the wind does not undo the tier a player chose.
fn follow<T: PartialEq, R: Resource<Mutability = Mutable> + Default>(
    world: &mut World,
    before: &Option<T>,
    now: &Option<T>,
    resource: impl FnOnce(&T) -> R,
) {
    if before != now {
        *world.resource_mut::<R>() = now.as_ref().map(resource).unwrap_or_default();
    }
}
