//! A screw that drives a boat.

use bevy::prelude::*;
use bevy_sluice_core::file::Problem;
use serde::{Deserialize, Serialize};

/// Pushes a dynamic body toward this entity's forward, which is −Z, by the share of its disc that is under water.
///
/// Put it on a child of the body. Turn that child to steer as an outboard motor does.
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice_water::*};
/// let motor = (Propeller::new(2000.0).with_throttle(1.0), Transform::from_xyz(0.0, -0.5, 3.0));
/// ```
#[derive(Component, Reflect, Serialize, Deserialize, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
#[type_path = "bevy_sluice_water"]
#[require(Transform)]
pub struct Propeller {
    /// Its force at rest and at full throttle, in newtons: 0 to 1e9.
    pub thrust: f32,
    /// From −1 for full astern to 1 for full ahead.
    pub throttle: f32,
    /// The speed through the water at which its force has fallen to nothing, in m/s: 0.1 to 200.
    pub top_speed: f32,
    /// The radius of its disc, in metres: 0.01 to 10.
    pub radius: f32,
}

impl Default for Propeller {
    fn default() -> Self {
        Self::new(2000.0)
    }
}

impl Propeller {
    /// A propeller of this many newtons, with its throttle shut.
    pub const fn new(thrust: f32) -> Self {
        Self {
            thrust,
            throttle: 0.0,
            top_speed: 25.0,
            radius: 0.15,
        }
    }

    /// Sets the throttle.
    pub fn with_throttle(self, throttle: f32) -> Self {
        Self { throttle, ..self }
    }

    /// Sets the top speed.
    pub fn with_top_speed(self, top_speed: f32) -> Self {
        Self { top_speed, ..self }
    }

    /// Sets the radius.
    pub fn with_radius(self, radius: f32) -> Self {
        Self { radius, ..self }
    }

    pub(crate) fn check(&self) -> Result<(), Problem> {
        Problem::check_range("thrust", self.thrust, 0.0..=1e9)?;
        Problem::check_range("throttle", self.throttle, -1.0..=1.0)?;
        Problem::check_range("top_speed", self.top_speed, 0.1..=200.0)?;
        Problem::check_range("radius", self.radius, 0.01..=10.0)
    }

    /// The force along its forward, at this speed that way, with its hub this deep.
    pub(crate) fn force(&self, speed: f32, depth: f32) -> f32 {
        let slip = (1.0 - speed * self.throttle.signum() / self.top_speed).clamp(0.0, 1.0);
        self.thrust * self.throttle * slip * (0.5 + 0.5 * depth / self.radius).clamp(0.0, 1.0)
    }
}
