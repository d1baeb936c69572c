//! How far the water is open round a place. `wake_field.wgsl` reads the same rays.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::model::{
    Footprint, WaterSurface, smoothstep,
    square_rays::{ray_through, way_of},
};

const RAYS: usize = 16;

/// Under the spacing of the bed's map, so that no wall on it is stepped over.
const STRIDE_M: f32 = 0.75;

const LONGEST_RAY_M: f32 = 1000.0;

/// Waves fade over this many metres before the land.
const FADE_M: f32 = 1.0;

/// One over the reach of each ray, which makes a straight shore exact between two of them.
#[derive(Serialize, Deserialize, Clone, Copy, Debug, PartialEq)]
pub(crate) struct Fence(pub [f32; RAYS]);

impl Fence {
    /// `None` if no land is within `range`, which gives the metres to look along a direction.
    pub fn round(surface: &WaterSurface, place: Vec2, range: impl Fn(Vec2) -> f32) -> Option<Self> {
        if matches!(surface.footprint, Footprint::Sea) && surface.bed.latest.is_empty() {
            return None;
        }
        let is_land = |place| surface.level_at(place).is_none() || surface.depth_at(place) <= 0.0;
        let mut has_land = false;
        let rays = std::array::from_fn(|ray| {
            let (way, length) = way_of(ray, RAYS).normalize_and_length();
            let strides = (range(way).min(LONGEST_RAY_M) / STRIDE_M) as u32 + 1;
            let land = (1..=strides).find(|&nth| is_land(place + way * (nth as f32 * STRIDE_M)));
            has_land |= land.is_some();
            length / (land.unwrap_or(strides) as f32 * STRIDE_M)
        });
        has_land.then_some(Self(rays))
    }

    /// From 1 in open water to 0 at the land and beyond, at an offset from the middle.
    pub fn openness(&self, offset: Vec2) -> f32 {
        let out = offset.abs().max_element().max(1e-6);
        let ray = ray_through(offset / out, RAYS);
        let [one, other] = [0, 1].map(|next| self.0[(ray as usize + next) % RAYS]);
        smoothstep(0.0, FADE_M, one.lerp(other, ray.fract()).recip() - out)
    }
}
