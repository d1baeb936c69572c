//! Water and sky colours by time of day.

use bevy::prelude::*;
use bevy_sluice_core::file::Problem;
use serde::{Deserialize, Serialize};

const HOURS: f32 = 24.0;

/// The time of day at which the [`WaterPalette`] is read, in hours. It wraps at 24, and moves no light.
#[derive(Resource, Reflect, Serialize, Deserialize, Clone, Copy, Debug, PartialEq)]
#[reflect(Resource, Default, Serialize, Deserialize)]
#[type_path = "bevy_sluice_water"]
pub struct WaterHour(pub f32);

impl Default for WaterHour {
    fn default() -> Self {
        Self(12.0)
    }
}

/// The colours of one hour, in linear RGB as they are after the camera's exposure. Each channel is from 0 to 1000.
#[derive(Reflect, Serialize, Deserialize, Clone, Copy, Debug, PartialEq)]
#[reflect(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
#[type_path = "bevy_sluice_water"]
pub struct PaletteKey {
    /// The hour, from 0 to 24.
    pub hour: f32,
    /// Multiplies the colour of outdoor water.
    pub water: Vec3,
    /// The sky overhead.
    pub zenith: Vec3,
    /// The sky at the horizon.
    pub horizon: Vec3,
}

impl PaletteKey {
    /// The colours of `hour`.
    pub const fn new(hour: f32, water: Vec3, zenith: Vec3, horizon: Vec3) -> Self {
        Self {
            hour,
            water,
            zenith,
            horizon,
        }
    }

    fn check(&self) -> Result<(), Problem> {
        Problem::check_range("hour", self.hour, 0.0..=HOURS)?;
        for (name, colour) in [
            ("water", self.water),
            ("zenith", self.zenith),
            ("horizon", self.horizon),
        ] {
            colour
                .to_array()
                .into_iter()
                .try_for_each(|channel| Problem::check_range(name, channel, 0.0..=1000.0))?;
        }
        Ok(())
    }
}

/// Colours round the clock. Water reflects this sky unless the camera has a `Skybox`.
#[derive(Resource, Reflect, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[reflect(opaque, Resource, Default, Clone, Serialize, Deserialize)]
#[serde(try_from = "Vec<PaletteKey>", into = "Vec<PaletteKey>")]
#[type_path = "bevy_sluice_water"]
pub struct WaterPalette(Vec<PaletteKey>);

impl TryFrom<Vec<PaletteKey>> for WaterPalette {
    type Error = Problem;

    fn try_from(keys: Vec<PaletteKey>) -> Result<Self, Problem> {
        Self::new(keys)
    }
}

impl From<WaterPalette> for Vec<PaletteKey> {
    fn from(palette: WaterPalette) -> Self {
        palette.0
    }
}

impl Default for WaterPalette {
    fn default() -> Self {
        let night = |hour| {
            PaletteKey::new(
                hour,
                vec3(0.7, 0.8, 1.0),
                vec3(0.002, 0.004, 0.012),
                vec3(0.012, 0.018, 0.036),
            )
        };
        let twilight = |hour| {
            PaletteKey::new(
                hour,
                vec3(1.2, 0.8, 0.8),
                vec3(0.07, 0.11, 0.26),
                vec3(0.85, 0.42, 0.24),
            )
        };
        let day = |hour| {
            PaletteKey::new(
                hour,
                Vec3::ONE,
                vec3(0.10, 0.26, 0.68),
                vec3(0.60, 0.76, 0.95),
            )
        };
        Self(vec![
            night(4.5),
            twilight(6.0),
            day(8.5),
            day(15.5),
            twilight(18.0),
            night(19.5),
        ])
    }
}

impl WaterPalette {
    /// A palette of one or more keys, in rising order of hour.
    pub fn new(keys: Vec<PaletteKey>) -> Result<Self, Problem> {
        if keys.is_empty() {
            return Err(Problem::new("a palette needs one key at the least"));
        }
        for (index, key) in keys.iter().enumerate() {
            key.check().map_err(|problem| problem.within(index))?;
            if index > 0 && key.hour <= keys[index - 1].hour {
                return Err(
                    Problem::new("each key's hour must be later than the one before")
                        .within("hour")
                        .within(index),
                );
            }
        }
        Ok(Self(keys))
    }

    /// The keys, in order.
    pub fn keys(&self) -> &[PaletteKey] {
        &self.0
    }

    /// The colours at an hour, blended between keys and across midnight. One that is not finite is noon.
    pub fn at(&self, hour: f32) -> PaletteKey {
        let hour = if hour.is_finite() {
            hour.rem_euclid(HOURS)
        } else {
            WaterHour::default().0
        };
        let count = self.0.len();
        let next = self.0.partition_point(|key| key.hour <= hour);
        let (from, to) = (self.0[(next + count - 1) % count], self.0[next % count]);
        let span = (to.hour - from.hour).rem_euclid(HOURS);
        let share = if span > 0.0 {
            (hour - from.hour).rem_euclid(HOURS) / span
        } else {
            0.0
        };
        PaletteKey::new(
            hour,
            from.water.lerp(to.water, share),
            from.zenith.lerp(to.zenith, share),
            from.horizon.lerp(to.horizon, share),
        )
    }
}
