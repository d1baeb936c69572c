//! The one wind.

use bevy::prelude::*;
use bevy_sluice_core::file::Problem;
use serde::{Deserialize, Serialize};

/// The wind that raises every outdoor wave.
///
/// A change blends in: the speed at 0.75 m/s each second, and a new direction within 20 seconds.
/// [`WaterWeather`](crate::WaterWeather) slows that.
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice_water::*};
/// App::new().insert_resource(WaterWind::new(12.0, 45.0));
/// ```
#[derive(Resource, Reflect, Serialize, Deserialize, Clone, Copy, Debug, PartialEq)]
#[reflect(Resource, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
#[type_path = "bevy_sluice_water"]
pub struct WaterWind {
    /// The wind's speed, in m/s: 0 to 40.
    pub speed: f32,
    /// The degrees that it blows toward: 0 is +X and 90 is +Z. Waves follow to the nearest 5.
    pub direction: f32,
}

impl Default for WaterWind {
    fn default() -> Self {
        Self::new(5.0, 0.0)
    }
}

impl WaterWind {
    const MAX_SPEED: f32 = 40.0;

    /// A wind of `speed` m/s toward `direction` degrees.
    pub const fn new(speed: f32, direction: f32) -> Self {
        Self { speed, direction }
    }

    pub(crate) fn check(&self) -> Result<(), Problem> {
        Problem::check_range("speed", self.speed, 0.0..=Self::MAX_SPEED)
    }

    /// The nearest wind in range. What is not a number becomes 0.
    pub(crate) fn clamped(self) -> Self {
        let speed = if self.speed > 0.0 {
            self.speed.min(Self::MAX_SPEED)
        } else {
            0.0
        };
        Self::new(
            speed,
            if self.direction.is_finite() {
                self.direction
            } else {
                0.0
            },
        )
    }
}
