//! How lava lights its surroundings.

use bevy::prelude::*;
use bevy_sluice_core::file::Problem;
use serde::{Deserialize, Serialize};

/// The light that all lava gives off.
#[derive(Resource, Reflect, Serialize, Deserialize, Clone, Copy, Debug, PartialEq)]
#[reflect(Resource, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
#[type_path = "bevy_sluice_water"]
pub struct LavaGlow {
    /// The most point lights over lava at once, nearest to a camera first: 0 to 64.
    pub lights: u32,
    /// Scales their brightness: 0 to 100.
    pub gain: f32,
    /// How far the cracks glow past white, which a camera with `Bloom` spreads.
    pub bloom: LavaBloom,
}

impl Default for LavaGlow {
    fn default() -> Self {
        Self {
            lights: 8,
            gain: 1.0,
            bloom: LavaBloom::Low,
        }
    }
}

impl LavaGlow {
    pub(crate) const MAX_LIGHTS: u32 = 64;
    pub(crate) const MAX_GAIN: f32 = 100.0;

    /// Sets the budget of lights.
    pub fn with_lights(mut self, lights: u32) -> Self {
        self.lights = lights;
        self
    }

    /// Sets their gain.
    pub fn with_gain(mut self, gain: f32) -> Self {
        self.gain = gain;
        self
    }

    /// Sets the bloom.
    pub fn with_bloom(mut self, bloom: LavaBloom) -> Self {
        self.bloom = bloom;
        self
    }

    pub(crate) fn check(&self) -> Result<(), Problem> {
        Problem::check_range("lights", self.lights, 0..=Self::MAX_LIGHTS)?;
        Problem::check_range("gain", self.gain, 0.0..=Self::MAX_GAIN)
    }
}

/// How strongly lava feeds bloom.
#[derive(Reflect, Serialize, Deserialize, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[reflect(Default, Serialize, Deserialize)]
#[non_exhaustive]
#[type_path = "bevy_sluice_water"]
pub enum LavaBloom {
    /// No brighter than white.
    Off,
    /// Up to four times white.
    #[default]
    Low,
    /// Up to twelve times white.
    High,
}
