//! Zones that scale the waves, and the blend of one body into another.

use bevy::prelude::*;
use bevy_sluice_core::file::Problem;
use serde::{Deserialize, Serialize};

use crate::model::Influences;

/// Scales the waves of all water round this entity: a calm harbour, or a race off a headland.
///
/// It is a rectangle, grown by a radius. It follows its entity's place and its turn about Y, but not its scale.
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice_water::*};
/// let harbour = (WaveZone::circle(80.0, 0.1).with_fade(60.0), Transform::from_xyz(300.0, 0.0, 0.0));
/// ```
#[derive(Component, Reflect, Serialize, Deserialize, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[require(Transform)]
#[non_exhaustive]
#[type_path = "bevy_sluice_water"]
pub struct WaveZone {
    /// What the height of waves and surf is multiplied by inside: 0 to 2. Default 0.
    pub scale: f32,
    /// The rectangle's sides, in metres: 0 to 100,000. Default 0.
    pub size: Vec2,
    /// How far round the rectangle it reaches, in metres: 0 to 100,000. Default 0.
    pub radius: f32,
    /// The metres beyond that over which it fades out: 1 to 100,000. Default 40.
    pub fade: f32,
}

impl Default for WaveZone {
    fn default() -> Self {
        Self::circle(0.0, 0.0)
    }
}

impl WaveZone {
    /// A round zone.
    pub const fn circle(radius: f32, scale: f32) -> Self {
        Self {
            scale,
            size: Vec2::ZERO,
            radius,
            fade: 40.0,
        }
    }

    /// A zone with these sides along its entity's X and Z.
    pub const fn rectangle(size: Vec2, scale: f32) -> Self {
        Self {
            size,
            ..Self::circle(0.0, scale)
        }
    }

    /// Sets the fade.
    pub const fn with_fade(mut self, fade: f32) -> Self {
        self.fade = fade;
        self
    }

    pub(crate) fn check(&self) -> Result<(), Problem> {
        Problem::check_range("scale", self.scale, 0.0..=Influences::MAX_SCALE)?;
        Problem::check_range("size.x", self.size.x, 0.0..=1e5)?;
        Problem::check_range("size.y", self.size.y, 0.0..=1e5)?;
        Problem::check_range("radius", self.radius, 0.0..=1e5)?;
        Problem::check_range("fade", self.fade, 1.0..=1e5)
    }
}

/// Blends the [`WaterBody`](crate::WaterBody) beside it into any larger one that it meets at about its own level.
///
/// Over this many metres round its shape, the larger body takes on its colour and its current, and loses its own waves.
/// It is from 1 to 10,000.
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice_water::*};
/// let river = WaterBody::new(WaterKind::River, WaterShape::Rectangle(vec2(200.0, 30.0))).with_flow(Vec2::X);
/// let estuary = (river, WaterBlend(60.0));
/// ```
#[derive(Component, Reflect, Serialize, Deserialize, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Default, Serialize, Deserialize)]
#[type_path = "bevy_sluice_water"]
pub struct WaterBlend(pub f32);

impl Default for WaterBlend {
    fn default() -> Self {
        Self(40.0)
    }
}

impl WaterBlend {
    pub(crate) fn check(&self) -> Result<(), Problem> {
        Problem::check_range("distance", self.0, 1.0..=10_000.0)
    }
}
