//! The authored material.

use bevy::prelude::*;
use bevy_sluice_core::file::Problem;
use serde::{Deserialize, Serialize};

use crate::CombineMode;

/// The grip and bounce of the collider on this entity, or of a body's colliders that have none.
///
/// Each entity owns its copy, and it goes before a [`Surface`](crate::Surface) beside it. With neither, a collider
/// uses the engine's `Friction` and `Restitution` if it has them, and otherwise [`PhysicsMaterial::DEFAULT`]. A value
/// out of range is clamped with a warning.
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice_materials::*};
/// let rubber = PhysicsMaterial::new(0.9, 0.8)?.with_restitution_combine(CombineMode::Max);
/// assert!(PhysicsMaterial::new(0.9, 1.5).is_err());
/// # Ok::<(), Problem>(())
/// ```
#[derive(Component, Reflect, Serialize, Deserialize, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[type_path = "bevy_sluice_materials"]
pub struct PhysicsMaterial {
    /// The coefficient of friction: 0 or more.
    pub friction: f32,
    /// The share of its speed that a body keeps in a bounce: 0 to 1.
    pub restitution: f32,
    /// How `friction` meets the other surface's.
    pub friction_combine: CombineMode,
    /// How `restitution` meets the other surface's.
    pub restitution_combine: CombineMode,
}

impl PhysicsMaterial {
    /// Friction 0.5 and no bounce, both averaged.
    pub const DEFAULT: Self = Self {
        friction: 0.5,
        restitution: 0.0,
        friction_combine: CombineMode::Average,
        restitution_combine: CombineMode::Average,
    };

    /// A material with both modes `Average`, or the reason that a value is out of range.
    pub fn new(friction: f32, restitution: f32) -> Result<Self, Problem> {
        if !(friction >= 0.0 && friction.is_finite()) {
            let cause = format!("`friction` is {friction}, but must be finite and 0 or more");
            return Err(Problem::new(cause).within("friction"));
        }
        Problem::check_range("restitution", restitution, 0.0..=1.0)?;
        Ok(Self {
            friction,
            restitution,
            ..Self::DEFAULT
        })
    }

    /// Sets how friction combines.
    pub const fn with_friction_combine(mut self, mode: CombineMode) -> Self {
        self.friction_combine = mode;
        self
    }

    /// Sets how restitution combines.
    pub const fn with_restitution_combine(mut self, mode: CombineMode) -> Self {
        self.restitution_combine = mode;
        self
    }

    /// The nearest material in range. NaN becomes the default.
    pub(crate) fn clamped(self) -> Self {
        let clamp = |value: f32, default, most| match value.is_nan() {
            true => default,
            false => value.clamp(0.0, most),
        };
        Self {
            friction: clamp(self.friction, Self::DEFAULT.friction, f32::MAX),
            restitution: clamp(self.restitution, Self::DEFAULT.restitution, 1.0),
            ..self
        }
    }
}

impl Default for PhysicsMaterial {
    fn default() -> Self {
        Self::DEFAULT
    }
}
