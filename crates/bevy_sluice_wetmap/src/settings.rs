//! The six settings, and which way is down.

use bevy::prelude::*;
use bloodstain::BloodSettings;
use serde::{Deserialize, Serialize};

/// How liquid behaves on every canvas that has no [settings of its own](crate::WetCanvas::with_settings).
///
/// A value out of range is an error in a file. From code it is clamped, with one warning.
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice_wetmap::*};
/// App::new().insert_resource(WetSettings { dry_ticks: 600, ..default() });
/// ```
#[derive(Resource, Reflect, Serialize, Deserialize, Clone, Copy, Debug, PartialEq)]
#[reflect(Resource, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[type_path = "bevy_sluice_wetmap"]
pub struct WetSettings {
    /// The coverage above which a texel runs: 0 to 1.
    pub drip_rate: f32,
    /// The share of coverage that diffuses to the four neighbours each tick: 0 to 1.
    pub spread_rate: f32,
    /// Ticks from fresh to dry: 1 to 65535. It is never rescaled to the tick rate.
    pub dry_ticks: u32,
    /// The share of full coverage that the surface takes over the whole drying: 0 to 1.
    pub absorbency: f32,
    /// Canvases, one for each mesh, that may go to the GPU in one frame. With 0 nothing is shaded, which suits a server.
    pub max_canvas_updates_per_tick: u32,
    /// The air's humidity, from 0 to 1. Above one half, drying blood grows a pale serum halo.
    pub humidity: f32,
}

impl Default for WetSettings {
    fn default() -> Self {
        Self {
            drip_rate: 0.35,
            spread_rate: 0.08,
            dry_ticks: 1800,
            absorbency: 0.15,
            max_canvas_updates_per_tick: 4,
            humidity: 0.4,
        }
    }
}

impl WetSettings {
    /// `bloodstain`'s default settings with this humidity.
    pub fn blood(&self) -> BloodSettings {
        BloodSettings {
            humidity: self.clamped().humidity,
            ..default()
        }
    }

    /// These settings for a canvas that may have an absorbency of its own.
    pub(crate) fn with_own(&self, absorbency: Option<&crate::Absorbency>) -> Self {
        let absorbency = absorbency.map_or(self.absorbency, |own| own.0);
        Self {
            absorbency,
            ..*self
        }
        .clamped()
    }

    /// The nearest settings in range. NaN becomes the default.
    pub(crate) fn clamped(&self) -> Self {
        let share = |value: f32, default| {
            if value.is_nan() {
                default
            } else {
                value.clamp(0.0, 1.0)
            }
        };
        let default = Self::default();
        Self {
            drip_rate: share(self.drip_rate, default.drip_rate),
            spread_rate: share(self.spread_rate, default.spread_rate),
            dry_ticks: self.dry_ticks.clamp(1, u16::MAX.into()),
            absorbency: share(self.absorbency, default.absorbency),
            max_canvas_updates_per_tick: self.max_canvas_updates_per_tick,
            humidity: share(self.humidity, default.humidity),
        }
    }
}

/// The way that liquid runs, in world space. Only its direction counts, and zero stops all runs.
#[derive(Resource, Reflect, Serialize, Deserialize, Clone, Copy, Debug, PartialEq)]
#[reflect(Resource, Default, Serialize, Deserialize)]
#[type_path = "bevy_sluice_wetmap"]
pub struct WetGravity(pub Vec3);

impl Default for WetGravity {
    fn default() -> Self {
        Self(Vec3::NEG_Y)
    }
}
