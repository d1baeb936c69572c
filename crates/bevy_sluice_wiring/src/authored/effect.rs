//! What an action does.

use bevy::prelude::*;
use bevy_sluice_core::file::Problem;
use serde::{Deserialize, Serialize};

use super::OutputFormula;

/// Something that happens on every tick that its action fires.
#[derive(Reflect, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub enum Effect {
    /// A moving body leaves the element, along its rotation.
    SpawnProjectile(ProjectileSpec),
    /// The block at these grid coordinates becomes solid or passable.
    SetBlockCollidability {
        /// Which block.
        coords: IVec3,
        /// Whether things collide with it.
        solid: bool,
    },
    /// Sets the entity's light from three linear channels, negatives counting as 0.
    ///
    /// The largest channel scales the light's authored intensity, so all 0 is off.
    SetLight {
        /// Red.
        r: OutputFormula,
        /// Green.
        g: OutputFormula,
        /// Blue.
        b: OutputFormula,
    },
}

impl Effect {
    /// The effect's formulas, with the names of their fields.
    pub(crate) fn formulas(&self) -> impl Iterator<Item = (&'static str, &OutputFormula)> {
        let channels = match self {
            Self::SetLight { r, g, b } => Some([("r", r), ("g", g), ("b", b)]),
            _ => None,
        };
        channels.into_iter().flatten()
    }

    pub(crate) fn check(&self) -> Result<(), Problem> {
        if let Self::SpawnProjectile(spec) = self {
            spec.check()?;
        }
        self.formulas().try_for_each(|(field, formula)| {
            formula.check().map_err(|problem| problem.within(field))
        })
    }
}

/// A projectile, as [`Effect::SpawnProjectile`] describes it.
#[derive(Reflect, Serialize, Deserialize, Clone, Copy, Debug, PartialEq)]
#[reflect(Default)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ProjectileSpec {
    /// Metres per second, 0 to 10,000. Default 20.
    pub speed: f32,
    /// In the element's own frame, of any length but 0. Default its forward, −Z.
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

    fn check(&self) -> Result<(), Problem> {
        if self.direction.try_normalize().is_none() {
            return Err(Problem::new("`direction` must be finite and not zero").within("direction"));
        }
        Problem::check_range("speed", self.speed, 0.0..=10_000.0)?;
        Problem::check_range("size", self.size, 0.001..=100.0)?;
        Problem::check_range("gravity", self.gravity, -100.0..=100.0)?;
        Problem::check_range("lifetime", self.lifetime, 0.0..=3600.0)
    }
}
