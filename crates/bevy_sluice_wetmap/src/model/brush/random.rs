//! SplitMix64. It is written out because a saved or replayed paint must scatter alike in every release.

use bevy::prelude::*;

pub(in crate::model) struct Random(u64);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(seed.wrapping_mul(0xd134_2543_de82_ef95))
    }

    /// A number from 0 up to 1.
    pub fn share(&mut self) -> f32 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        (mixed >> 40) as f32 / (1 << 24) as f32
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low.lerp(high, self.share())
    }

    pub fn direction(&mut self) -> Vec2 {
        Vec2::from(bevy::math::ops::sin_cos(
            self.share() * std::f32::consts::TAU,
        ))
    }
}

/// From 0 to 1, smoothly, with a bump about every unit.
pub(in crate::model) fn lumps(place: Vec2) -> f32 {
    let (cell, share) = (place.floor().as_i64vec2(), place.fract_gl());
    let share = share * share * (3.0 - 2.0 * share);
    let at = |x: i64, y: i64| {
        Random::new(((cell.x.wrapping_add(x) << 32) ^ cell.y.wrapping_add(y)) as u64).share()
    };
    at(0, 0)
        .lerp(at(1, 0), share.x)
        .lerp(at(0, 1).lerp(at(1, 1), share.x), share.y)
}
