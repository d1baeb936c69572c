//! How the sea follows its weather.

use bevy::prelude::*;
use bevy_sluice_core::file::Problem;
use serde::{Deserialize, Serialize};

/// How fast the sea follows a change of [`WaterWind`](crate::WaterWind) or [`WaterSwells`](crate::WaterSwells), and whether land shelters it.
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice_water::*};
/// App::new().insert_resource(WaterWeather::default().with_change_seconds(90.0).with_calm_seconds(300.0));
/// ```
#[derive(Resource, Reflect, Serialize, Deserialize, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Resource, Default)]
#[non_exhaustive]
#[type_path = "bevy_sluice_water"]
pub struct WaterWeather {
    /// How long a change takes: 0 to 3600. The default of 0 is as fast as the waves can follow.
    pub change_seconds: f32,
    /// The time in which waves 100 m long lose half their height once the wind has dropped: 0 to 3600. Shorter waves go
    /// sooner. With the default of 0, all go with the wind.
    pub calm_seconds: f32,
    /// Whether marked terrain shelters the sea, so that a lee is calmer and a lagoon is calm. It is off by default.
    pub shelter: bool,
}

impl WaterWeather {
    /// What the [`Beaufort`](crate::Beaufort) presets have: changes in 30 seconds, a sea that halves in 120, and shelter.
    pub const NATURAL: Self = Self {
        change_seconds: 30.0,
        calm_seconds: 120.0,
        shelter: true,
    };

    /// Switches shelter on or off.
    pub const fn with_shelter(mut self, shelter: bool) -> Self {
        self.shelter = shelter;
        self
    }

    /// Sets how long a change takes.
    pub const fn with_change_seconds(mut self, seconds: f32) -> Self {
        self.change_seconds = seconds;
        self
    }

    /// Sets how slowly the sea dies down.
    pub const fn with_calm_seconds(mut self, seconds: f32) -> Self {
        self.calm_seconds = seconds;
        self
    }

    pub(crate) fn check(&self) -> Result<(), Problem> {
        Problem::check_range("change_seconds", self.change_seconds, 0.0..=3600.0)?;
        Problem::check_range("calm_seconds", self.calm_seconds, 0.0..=3600.0)
    }
}
