//! Rain on the water.

use bevy::prelude::*;
use bevy_sluice_core::file::Problem;
use serde::{Deserialize, Serialize};

/// The rain that rings all outdoor water, in mm an hour: 0 to 200. Drizzle is 1, and a downpour 50.
///
/// It only shades the surface. It draws no falling drops, and raises no level.
#[derive(Resource, Reflect, Serialize, Deserialize, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Resource, Default, Serialize, Deserialize)]
#[type_path = "bevy_sluice_water"]
pub struct WaterRain(pub f32);

impl WaterRain {
    pub(crate) fn check(self) -> Result<(), Problem> {
        Problem::check_range("rain", self.0, 0.0..=200.0)
    }
}

/// The rain that falls on all outdoor [`FlowingWater`](crate::FlowingWater), on top of each one's own `rain`, in mm an hour: 0 to 200.
#[derive(Resource, Reflect, Serialize, Deserialize, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Resource, Default, Serialize, Deserialize)]
#[type_path = "bevy_sluice_water"]
pub struct FlowRain(pub f32);
