//! Water that needs no texels: rain, and the line on a hull.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

/// The rain that falls on every [`WetLevel`](crate::WetLevel) and canvas. Only levels give shelter from it.
///
/// It darkens what it reaches, fills hollows and washes stains away. It draws no falling drops.
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice_wetmap::*};
/// fn storm(mut rain: ResMut<WetRain>) {
///     *rain = WetRain::new(50.0).with_slant(vec2(0.3, 0.0));
/// }
/// ```
#[derive(Resource, Reflect, Serialize, Deserialize, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Resource, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[type_path = "bevy_sluice_wetmap"]
#[non_exhaustive]
pub struct WetRain {
    /// In mm an hour: 0 to 200. Drizzle is 1, and a downpour 50.
    pub intensity: f32,
    /// The metres that a drop moves along X and Z for each metre that it falls. Its length is 3 at the most.
    pub slant: Vec2,
}

impl WetRain {
    /// Rain of so many mm an hour, which falls straight down.
    pub fn new(intensity: f32) -> Self {
        Self {
            intensity,
            slant: Vec2::ZERO,
        }
    }

    /// Sets the slant.
    pub fn with_slant(self, slant: Vec2) -> Self {
        Self { slant, ..self }
    }

    /// The nearest rain in range. What is not a number becomes 0.
    pub(crate) fn clamped(self) -> Self {
        let is_too_long = self.slant.length() > 3.001;
        Self {
            intensity: if self.intensity.is_nan() {
                0.0
            } else {
                self.intensity.clamp(0.0, 200.0)
            },
            slant: if is_too_long || !self.slant.is_finite() {
                3.0 * self.slant.normalize_or_zero()
            } else {
                self.slant
            },
        }
    }
}

/// Beside a [`WetCanvas`](crate::WetCanvas): all of it is wet, and is washed, up to this many metres over the entity's origin.
///
/// It costs no texels, so it suits a ship's hull. The bridge to the water plugin sets it on large canvases, and never
/// takes it below a height that the game has set.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Component, Default, Clone)]
#[type_path = "bevy_sluice_wetmap"]
pub struct WetBelow(pub f32);
