//! What a layout depends on beside its mesh.

use bevy::{math::ops, prelude::*};
use serde::{Deserialize, Serialize};

/// The most texels along one side.
pub(crate) const MAX_SIDE: u32 = 2048;

#[derive(Reflect, Serialize, Deserialize, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[type_path = "bevy_sluice_wetmap::model::atlas::request"]
pub(crate) enum Resolution {
    TexelsPerKilometre(u32),
    Size(UVec2),
}

impl Resolution {
    /// Whether it asks for more texels to a metre than this.
    pub(super) fn is_above(self, density: f32) -> bool {
        matches!(self, Self::TexelsPerKilometre(wanted) if wanted as f32 / 1000.0 > 1.01 * density)
    }

    pub fn clamped(self) -> Self {
        match self {
            Self::TexelsPerKilometre(density) => Self::TexelsPerKilometre(density.max(1)),
            Self::Size(size) => Self::Size(size.clamp(UVec2::ONE, UVec2::splat(MAX_SIDE))),
        }
    }
}

/// A scale, rounded to powers of √2 so that instances of about one size share a layout.
#[derive(Serialize, Deserialize, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Stretch([i8; 3]);

impl Stretch {
    /// A millionfold either way.
    const MAX_STEPS: i8 = 40;

    pub(super) fn scale(self) -> Vec3 {
        self.0
            .map(|steps| ops::exp2(f32::from(steps.clamp(-Self::MAX_STEPS, Self::MAX_STEPS)) / 2.0))
            .into()
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Request {
    pub resolution: Resolution,
    pub stretch: Stretch,
}

impl Request {
    pub fn new(resolution: Resolution, scale: Vec3) -> Self {
        let relative = match resolution {
            Resolution::TexelsPerKilometre(_) => scale,
            Resolution::Size(_) => scale / scale.max_element(),
        };
        let steps = |scale: f32| {
            if scale.is_normal() {
                ((2.0 * ops::log2(scale)).round() as i8)
                    .clamp(-Stretch::MAX_STEPS, Stretch::MAX_STEPS)
            } else {
                0
            }
        };
        Self {
            resolution,
            stretch: Stretch(relative.to_array().map(steps)),
        }
    }
}
