//! The `wetmap` section of the settings file.

use bevy::prelude::*;
use bevy_sluice_core::{SettingsSection, file::Problem};
use serde::Deserialize;

use crate::{WetRain, WetSettings};

/// A setting that the file does not mention keeps what code has set.
#[derive(Deserialize, Default, PartialEq)]
#[serde(rename = "WetSettings", default, deny_unknown_fields)]
pub(crate) struct WetSection {
    drip_rate: Option<f32>,
    spread_rate: Option<f32>,
    dry_ticks: Option<u32>,
    absorbency: Option<f32>,
    max_canvas_updates_per_tick: Option<u32>,
    humidity: Option<f32>,
    rain: Option<f32>,
    rain_slant: Option<(f32, f32)>,
}

impl SettingsSection for WetSection {
    const NAME: &'static str = "wetmap";

    fn check(&self) -> Result<(), Problem> {
        let shares = [
            ("drip_rate", self.drip_rate),
            ("spread_rate", self.spread_rate),
            ("absorbency", self.absorbency),
            ("humidity", self.humidity),
        ];
        for (name, share) in shares {
            share.map_or(Ok(()), |share| Problem::check_range(name, share, 0.0..=1.0))?;
        }
        Problem::check_range("rain", self.rain.unwrap_or(0.0), 0.0..=200.0)?;
        let slant = Vec2::from(self.rain_slant.unwrap_or_default());
        Problem::check_range("rain_slant", slant.length(), 0.0..=3.0)?;
        self.dry_ticks.map_or(Ok(()), |ticks| {
            Problem::check_range("dry_ticks", ticks, 1..=u16::MAX.into())
        })
    }

    fn apply(&self, previous: Option<&Self>, world: &mut World) {
        let (nothing, default) = (Self::default(), WetSettings::default());
        let before = previous.unwrap_or(&nothing);
        let mut rain = world.resource_mut::<WetRain>();
        if before.rain != self.rain {
            rain.intensity = self.rain.unwrap_or(0.0);
        }
        if before.rain_slant != self.rain_slant {
            rain.slant = self.rain_slant.unwrap_or_default().into();
        }
        let mut live = world.resource_mut::<WetSettings>();
        macro_rules! follow {
            ($($dial:ident),*) => {$(
                if before.$dial != self.$dial {
                    live.$dial = self.$dial.unwrap_or(default.$dial);
                }
            )*};
        }
        follow!(
            drip_rate,
            spread_rate,
            dry_ticks,
            absorbency,
            max_canvas_updates_per_tick,
            humidity
        );
    }
}
