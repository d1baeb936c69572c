//! A picture of amounts.

use bevy::prelude::*;

pub(in crate::model) struct Mask<'a> {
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

    /// A filtered sample, from 0 to 1. Outside the unit square it is 0.
    #[inline(always)]
    pub fn sample(&self, uv: Vec2) -> f32 {
        if !(uv.cmpge(Vec2::ZERO).all() && uv.cmple(Vec2::ONE).all()) {
            return 0.0;
        }
        let place = (uv * self.size() - 0.5).max(Vec2::ZERO);
        let (low, last) = (place.as_ivec2().as_uvec2(), self.size - 1);
        let (share, first) = (
            place - low.as_vec2(),
            (low.y * self.size.x + low.x) as usize,
        );
        let (right, down) = (
            usize::from(low.x < last.x),
            if low.y < last.y {
                self.size.x as usize
            } else {
                0
            },
        );
        let corners = Vec4::from(
            [first, first + right, first + down, first + down + right]
                .map(|index| f32::from(self.amounts[index])),
        );
        let column = corners.xy().lerp(corners.zw(), share.y);
        column.x.lerp(column.y, share.x) / 255.0
    }
}
