//! Long waves from a storm far away.

use bevy::prelude::*;
use bevy_sluice_core::file::Problem;
use serde::{Deserialize, Serialize};

/// One train of long waves, which needs no wind.
#[derive(Reflect, Serialize, Deserialize, Clone, Copy, Debug, PartialEq)]
#[reflect(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
#[type_path = "bevy_sluice_water"]
pub struct Swell {
    /// Its height from trough to crest, in metres: from 0 to a tenth of its length. Default 1.
    pub height: f32,
    /// The seconds from one crest to the next: 3 to 25, to the nearest tenth. Default 10.
    ///
    /// Its length in metres is 1.56 times the square of this.
    pub period: f32,
    /// The degrees that it runs toward: 0 is +X and 90 is +Z. It follows to the nearest 5.
    pub direction: f32,
}

impl Default for Swell {
    fn default() -> Self {
        Self::new(1.0, 10.0, 0.0)
    }
}

impl Swell {
    /// A swell of `height` metres and `period` seconds, toward `direction` degrees.
    pub const fn new(height: f32, period: f32, direction: f32) -> Self {
        Self {
            height,
            period,
            direction,
        }
    }

    pub(crate) fn check(&self) -> Result<(), Problem> {
        Problem::check_range("period", self.period, 3.0..=25.0)?;
        // A wave that is a seventh of its length high breaks, and the wind's waves ride on this one.
        let highest = (15.6 * self.period * self.period).round() / 100.0;
        Problem::check_range("height", self.height, 0.0..=highest)
            .map_err(|problem| problem.with_hint("a higher swell needs a longer period"))?;
        match self.direction.is_finite() {
            true => Ok(()),
            false => Err(Problem::new("`direction` is not finite").within("direction")),
        }
    }
}

/// Up to four swells, on top of the wind's waves. A profile's `longest_wave` keeps them off inland water.
///
/// A new height blends in. For a new period or direction, the swell dies down and rises again.
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice_water::*};
/// App::new().insert_resource(WaterSwells(vec![Swell::new(2.0, 12.0, 90.0)]));
/// ```
#[derive(Resource, Reflect, Serialize, Deserialize, Clone, Debug, Default, PartialEq)]
#[reflect(Resource, Default, Serialize, Deserialize)]
#[serde(transparent)]
#[type_path = "bevy_sluice_water"]
pub struct WaterSwells(pub Vec<Swell>);

impl WaterSwells {
    /// How many swells there can be.
    pub const MAX: usize = 4;

    pub(crate) fn check(&self) -> Result<(), Problem> {
        if self.0.len() > Self::MAX {
            return Err(Problem::new(format!(
                "there are {} swells, and the limit is {}",
                self.0.len(),
                Self::MAX
            )));
        }
        (self.0.iter().enumerate())
            .try_for_each(|(index, swell)| swell.check().map_err(|problem| problem.within(index)))
    }

    /// Each of the places for a swell, which is empty where there is none that can be used.
    pub(crate) fn usable(&self) -> [Option<Swell>; Self::MAX] {
        std::array::from_fn(|index| {
            self.0
                .get(index)
                .copied()
                .filter(|swell| swell.check().is_ok())
        })
    }
}
