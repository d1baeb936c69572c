//! The paints that both sides get.

use bevy::prelude::*;
use bloodstain::stain::{StainShape, rasterise};
use sluice_examples::scenery::random;

/// A splash's side in texels, at any size of canvas.
pub const SIDE: u32 = 24;

/// The first tick splashes the canvas once for every this many texels, which wets most of it.
const FIRST_COAT: u32 = 384;

#[derive(Clone, Copy)]
pub struct Script {
    /// Of the canvas, which counts as one metre.
    pub side: u32,
    /// After the first coat, each tick brings one splash for every this many texels.
    pub texels_a_splash: u32,
}

impl Script {
    /// 240 splashes a second on the larger canvas.
    pub const BUSY: u32 = 1 << 18;
    /// Eight times that, which is more than can drain.
    pub const FLOODED: u32 = 1 << 15;

    /// A round stain with a few spines.
    pub fn shape(self) -> StainShape {
        let major = SIDE as f32 / self.side as f32;
        StainShape {
            major,
            minor: major,
            spines: 6,
            satellites: 0,
            direction: [1.0, 0.0],
            seed: 1,
        }
    }

    pub fn amounts(self) -> Vec<u8> {
        let mut amounts = vec![0; (SIDE * SIDE) as usize];
        assert!(rasterise(&self.shape(), SIDE, &mut amounts));
        amounts
    }

    /// The UVs of a tick's splashes.
    pub fn places(self, tick: u32) -> impl Iterator<Item = Vec2> {
        let texels = u64::from(self.side * self.side);
        let before = |tick: u32| {
            (u64::from(tick.min(1)) * texels / u64::from(FIRST_COAT)
                + u64::from(tick) * texels / u64::from(self.texels_a_splash)) as i32
        };
        (before(tick)..before(tick + 1)).map(|splash| vec2(random(splash, 0), random(splash, 1)))
    }
}
