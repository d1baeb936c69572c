//! A picture of amounts.

use bevy::prelude::*;

pub(super) struct Mask<'a> {
    size: UVec2,
    amounts: &'a [u8],
}

impl<'a> Mask<'a> {
    pub fn new(size: UVec2, amounts: &'a [u8]) -> Self {
        Self { size, amounts }
    }

    pub fn size(&self) -> Vec2 {
        self.size.as_vec2()
    }

    /// From 0 to 1, filtered. Outside the unit square it is 0.
    pub fn sample(&self, uv: Vec2) -> f32 {
        if !(uv.cmpge(Vec2::ZERO).all() && uv.cmple(Vec2::ONE).all()) {
            return 0.0;
        }
        let place = (uv * self.size() - 0.5).max(Vec2::ZERO);
        let low = place.as_uvec2().min(self.size - 1);
        let (high, share) = ((low + 1).min(self.size - 1), place - low.as_vec2());
        let row = |y: u32| {
            let amount = |x: u32| f32::from(self.amounts[(y * self.size.x + x) as usize]);
            amount(low.x).lerp(amount(high.x), share.x)
        };
        row(low.y).lerp(row(high.y), share.y) / 255.0
    }
}
