//! The weather by one number.

use bevy::prelude::*;
use bevy_sluice_core::file::Problem;

use super::{WaterWeather, WaterWind};

/// A preset from 0, which is glass, to 12, which is a hurricane. Fractions count.
///
/// As a command it sets the speed of [`WaterWind`], and makes [`WaterWeather`] [natural](WaterWeather::NATURAL).
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice_water::*};
/// fn gale(mut commands: Commands) {
///     commands.queue(Beaufort(8.0));
/// }
/// assert_eq!(Beaufort(8.0).wind_speed().round(), 19.0);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Beaufort(pub f32);

impl Beaufort {
    /// The wind in m/s, by the scale's own formula.
    pub fn wind_speed(self) -> f32 {
        0.836 * self.0 * self.0.sqrt()
    }

    pub(crate) fn check(self) -> Result<(), Problem> {
        Problem::check_range("beaufort", self.0, 0.0..=12.0)
    }
}

impl Command for Beaufort {
    type Out = ();

    fn apply(self, world: &mut World) {
        if let Err(problem) = self.check() {
            return warn_once!("Beaufort is ignored: {problem}");
        }
        world.get_resource_or_init::<WaterWind>().speed = self.wind_speed();
        world.insert_resource(WaterWeather::NATURAL);
    }
}
