//! The `water` section of the settings file.

use bevy::{ecs::component::Mutable, prelude::*};
use bevy_sluice_core::{SettingsSection, file::Problem};
use serde::Deserialize;

use super::{
    Beaufort, LavaBloom, LavaGlow, PaletteKey, WaterHour, WaterLane, WaterLanes, WaterPalette,
    WaterQuality, WaterRain, WaterSwells, WaterWeather, WaterWind,
};

#[derive(Deserialize, Default, PartialEq)]
#[serde(default, deny_unknown_fields)]
pub(super) struct WaterSettings {
    quality: Option<WaterQuality>,
    lanes_off: Option<Vec<WaterLane>>,
    lanes_on_enhanced: Option<Vec<WaterLane>>,
    beaufort: Option<f32>,
    rain: Option<f32>,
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
    shelter: Option<bool>,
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
        follow_fields!(live: WaterWeather, before, self, change_seconds, calm_seconds, shelter);
        live
    }
}

impl LavaSettings {
    fn apply(&self, before: &Self, mut live: LavaGlow) -> LavaGlow {
        follow_fields!(live: LavaGlow, before, self, lights, gain, bloom);
        live
    }
}

/// A preset fills in the fields that the file leaves out.
impl WaterSettings {
    fn wind(&self) -> WindSettings {
        let mut wind = self.wind.unwrap_or_default();
        wind.speed = wind
            .speed
            .or(self.beaufort.map(|force| Beaufort(force).wind_speed()));
        wind
    }

    fn weather(&self) -> WeatherSettings {
        let (own, preset) = (
            self.weather.unwrap_or_default(),
            self.beaufort.map(|_| WaterWeather::NATURAL),
        );
        WeatherSettings {
            change_seconds: own
                .change_seconds
                .or(preset.map(|preset| preset.change_seconds)),
            calm_seconds: own
                .calm_seconds
                .or(preset.map(|preset| preset.calm_seconds)),
            shelter: own.shelter.or(preset.map(|preset| preset.shelter)),
        }
    }
}

impl SettingsSection for WaterSettings {
    const NAME: &'static str = "water";

    fn check(&self) -> Result<(), Problem> {
        self.beaufort
            .into_iter()
            .try_for_each(|force| Beaufort(force).check())?;
        self.rain
            .into_iter()
            .try_for_each(|rain| WaterRain(rain).check())?;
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
            let edit = |list: fn(&Self) -> &Option<Vec<WaterLane>>| {
                let [was_listed, is_listed] = [before, self]
                    .map(|file| list(file).iter().flatten().any(|&listed| listed == lane));
                (was_listed != is_listed).then_some(is_listed)
            };
            if let Some(is_off) = edit(|file| &file.lanes_off) {
                world.resource_mut::<WaterLanes>().set(lane, !is_off);
            }
            if let Some(is_on) = edit(|file| &file.lanes_on_enhanced) {
                world
                    .resource_mut::<WaterLanes>()
                    .set_on_enhanced(lane, is_on);
            }
        }
        let [old, new] = [before, self].map(Self::wind);
        let mut wind = world.resource_mut::<WaterWind>();
        wind.set_if_neq(new.apply(&old, *wind));
        follow(world, &before.swells, &self.swells, WaterSwells::clone);
        let [old, new] = [before, self].map(Self::weather);
        let mut weather = world.resource_mut::<WaterWeather>();
        weather.set_if_neq(new.apply(&old, *weather));
        follow(world, &before.rain, &self.rain, |&rain| WaterRain(rain));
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
