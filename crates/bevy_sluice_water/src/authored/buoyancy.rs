//! Tuning what floats.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

/// Tunes how water acts on a rigid body, or on one of its colliders. Dynamic bodies float without it.
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice_water::*};
/// let half_flooded = Buoyancy::default().with_lift(0.5);
/// ```
#[derive(Component, Reflect, Serialize, Deserialize, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
#[type_path = "bevy_sluice_water"]
pub struct Buoyancy {
    /// Scales the weight of the displaced water: 0 to 100. Lower it as a hull floods.
    pub lift: f32,
    /// Scales the drag, and the damping of its bobbing: 0 to 100.
    pub drag: f32,
}

impl Default for Buoyancy {
    fn default() -> Self {
        Self {
            lift: 1.0,
            drag: 1.0,
        }
    }
}

impl Buoyancy {
    /// Water takes no notice of it at all.
    pub const NONE: Self = Self {
        lift: 0.0,
        drag: 0.0,
    };

    /// Sets the lift.
    pub fn with_lift(self, lift: f32) -> Self {
        Self { lift, ..self }
    }

    /// Sets the drag.
    pub fn with_drag(self, drag: f32) -> Self {
        Self { drag, ..self }
    }

    pub(crate) fn is_in_range(&self) -> bool {
        [self.lift, self.drag]
            .iter()
            .all(|scale| (0.0..=100.0).contains(scale))
    }
}
