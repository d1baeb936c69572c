//! A dose of liquid, as data.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::model::{Grid, Liquid};

/// Liquid to be put on a [`WetCanvas`](crate::WetCanvas). The same paints give the same canvas anywhere.
#[derive(Reflect, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[reflect(Serialize, Deserialize)]
pub struct Paint {
    centre: Vec2,
    radius: f32,
    amount: u8,
}

impl Paint {
    /// A disc of fresh blood at full coverage, in the mesh's UVs. It covers one texel at the least.
    pub fn uv(centre: Vec2, radius: f32) -> Self {
        Self {
            centre,
            radius,
            amount: u8::MAX,
        }
    }

    /// Sets how much each texel gets, 255 being full coverage.
    pub fn with_amount(mut self, amount: u8) -> Self {
        self.amount = amount;
        self
    }

    pub(crate) fn is_valid(&self) -> bool {
        self.centre.is_finite() && self.radius.is_finite() && self.radius >= 0.0
    }

    pub(crate) fn apply(&self, grid: &mut Grid) {
        let size = grid.layout().size().as_vec2();
        let clamp = |uv: Vec2| (uv * size).clamp(Vec2::ZERO, size - 1.0).as_uvec2();
        let (low, high) = (
            clamp(self.centre - self.radius),
            clamp(self.centre + self.radius),
        );
        let under_centre = grid.layout().place_at(self.centre);
        for y in low.y..=high.y {
            for x in low.x..=high.x {
                let place = UVec2::new(x, y);
                let offset = (place.as_vec2() + 0.5) / size - self.centre;
                if offset.length() <= self.radius || Some(place) == under_centre {
                    grid.pour(place, Liquid::BLOOD, self.amount);
                }
            }
        }
    }
}
