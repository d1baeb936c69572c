//! The description of a projectile.

use bevy::prelude::*;
use bevy_sluice_core::file::Problem;
use serde::{Deserialize, Serialize};

/// A projectile, as [`Effect::SpawnProjectile`](crate::Effect::SpawnProjectile) describes it.
#[derive(Reflect, Serialize, Deserialize, Clone, Copy, Debug, PartialEq)]
#[reflect(Default)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
#[type_path = "bevy_sluice_wiring"]
pub struct ProjectileSpec {
    /// Its speed in metres per second, 0 to 10,000. Default 20.
    pub speed: f32,
    /// The way that it goes in the element's own frame, of any length but 0. Default its forward, −Z.
    pub direction: Vec3,
    /// The ball's diameter in metres, 0.001 to 100. Default 0.1.
    pub size: f32,
    /// A multiple of the world's gravity, −100 to 100. Default 1.
    pub gravity: f32,
    /// Seconds until it is despawned, 0 to 3,600. Default 5.
    pub lifetime: f32,
}

impl Default for ProjectileSpec {
    fn default() -> Self {
        Self {
            speed: 20.0,
            direction: Vec3::NEG_Z,
            size: 0.1,
            gravity: 1.0,
            lifetime: 5.0,
        }
    }
}

impl ProjectileSpec {
    /// Sets [`speed`](Self::speed).
    pub fn with_speed(self, speed: f32) -> Self {
        Self { speed, ..self }
    }

    /// Sets [`direction`](Self::direction).
    pub fn with_direction(self, direction: Vec3) -> Self {
        Self { direction, ..self }
    }

    /// Sets [`size`](Self::size).
    pub fn with_size(self, size: f32) -> Self {
        Self { size, ..self }
    }

    /// Sets [`gravity`](Self::gravity).
    pub fn with_gravity(self, gravity: f32) -> Self {
        Self { gravity, ..self }
    }

    /// Sets [`lifetime`](Self::lifetime).
    pub fn with_lifetime(self, lifetime: f32) -> Self {
        Self { lifetime, ..self }
    }

    pub(super) fn check(&self) -> Result<(), Problem> {
        if self.direction.try_normalize().is_none() {
            return Err(Problem::new("`direction` must be finite and not zero").within("direction"));
        }
        Problem::check_range("speed", self.speed, 0.0..=10_000.0)?;
        Problem::check_range("size", self.size, 0.001..=100.0)?;
        Problem::check_range("gravity", self.gravity, -100.0..=100.0)?;
        Problem::check_range("lifetime", self.lifetime, 0.0..=3600.0)
    }
}
