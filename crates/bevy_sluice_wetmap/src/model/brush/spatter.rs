//! The mark of an impact: a body, spines round it, and droplets thrown beyond.

use bevy::prelude::*;

use super::{Random, mask::Mask, round};

/// Two speeds in m/s: below the first a splash is a plain oval, and by the second it has all its spines and droplets.
const SPLASH_SPEEDS: [f32; 2] = [1.0, 14.0];

/// The most pixels along a side of the mask.
const MAX_SIDE: u32 = 512;

/// The least width over length: that of an impact at 11°.
const THINNEST: f32 = 0.2;

/// The last spatter that was drawn. A large paint on a level asks for the same one on each of its ticks.
#[derive(Default)]
pub(in crate::model) struct LastSpatter {
    /// All that it follows from.
    key: Option<([f32; 4], u64)>,
    amounts: Vec<u8>,
    pixels: u32,
    side: f32,
}

impl LastSpatter {
    /// Gives a spatter that travels toward +x, and its side in metres.
    ///
    /// The body has the area of a disc of `radius`, and its width over its length is the `sine` of the impact's angle.
    pub fn get(
        &mut self,
        speed: f32,
        sine: f32,
        radius: f32,
        texel: f32,
        seed: u64,
    ) -> (Mask<'_>, f32) {
        let key = ([speed, sine, radius, texel], seed);
        if self.key != Some(key) {
            self.key = Some(key);
            (self.pixels, self.side) = draw(key.0, &mut Random::new(seed), &mut self.amounts);
        }
        (
            Mask::new(UVec2::splat(self.pixels), &self.amounts),
            self.side,
        )
    }
}

/// Gives the side in pixels and in metres.
fn draw(
    [speed, sine, radius, texel]: [f32; 4],
    random: &mut Random,
    amounts: &mut Vec<u8>,
) -> (u32, f32) {
    let violence =
        ((speed - SPLASH_SPEEDS[0]) / (SPLASH_SPEEDS[1] - SPLASH_SPEEDS[0])).clamp(0.0, 1.0);
    let aspect = sine.clamp(THINNEST, 1.0);
    let body = Vec2::new(radius / aspect.sqrt(), radius * aspect.sqrt());
    let farthest = 1.3 + 2.7 * violence;
    let side = 2.0 * (body.x * farthest + 0.2 * radius + 2.0 * texel);
    let pixels = ((side / texel * 1.5).ceil() as u32).clamp(1, MAX_SIDE);
    amounts.clear();
    amounts.resize((pixels * pixels) as usize, 0);
    let mut plate = SpatterCanvas {
        amounts,
        pixels,
        side,
        texel,
    };

    plate.mark(Rect::from_center_half_size(Vec2::ZERO, body), |point| {
        // The distance to an ellipse, near its edge, is its equation over its gradient.
        let (level, gradient) = ((point / body).length(), (point / (body * body)).length());
        if level < 0.5 {
            1.0
        } else {
            round(body.y + level * (level - 1.0) / gradient, body.y, texel)
        }
    });
    // A glancing blow throws everything forward.
    let drift = Vec2::X * 1.6 * (1.0 - aspect);
    for _ in 0..(16.0 * violence.sqrt()) as u32 {
        let way = (random.direction() + drift).normalize_or(Vec2::X) * body;
        let (length, width) = (
            1.1 + 1.1 * violence * random.share() * random.share(),
            radius * random.between(0.14, 0.3),
        );
        plate.streak([way * 0.8, way * length], [width, 0.3 * width], 0.5);
    }
    for _ in 0..(70.0 * violence) as u32 {
        let (way, out) = (
            (random.direction() + drift).normalize_or(Vec2::X) * body,
            random.share(),
        );
        let distance = 1.25_f32.lerp(farthest / 1.1, out * out);
        let size = radius * 0.2 * random.share() * random.between(0.4, 1.0) * (1.0 - 0.6 * out);
        plate.streak(
            [way * distance, way * distance * random.between(1.0, 1.1)],
            [size, 0.5 * size],
            0.42,
        );
    }
    (pixels, side)
}

struct SpatterCanvas<'a> {
    amounts: &'a mut [u8],
    pixels: u32,
    side: f32,
    texel: f32,
}

impl SpatterCanvas<'_> {
    fn mark(&mut self, bounds: Rect, share_at: impl Fn(Vec2) -> f32) {
        let (bounds, pixels) = (bounds.inflate(2.0 * self.texel), self.pixels as f32);
        let [low, high] = [bounds.min, bounds.max].map(|corner| {
            ((corner / self.side + 0.5) * pixels)
                .as_uvec2()
                .min(UVec2::splat(self.pixels - 1))
        });
        for place in (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| UVec2::new(x, y)))
        {
            let amount = &mut self.amounts[(place.y * self.pixels + place.x) as usize];
            *amount = (*amount).max(
                (255.0 * share_at(((place.as_vec2() + 0.5) / pixels - 0.5) * self.side)) as u8,
            );
        }
    }

    /// A tapering line, thin enough at `fullness` not to run.
    fn streak(&mut self, [from, to]: [Vec2; 2], radii: [f32; 2], fullness: f32) {
        let texel = self.texel;
        self.mark(Rect::from_corners(from, to).inflate(radii[0]), |point| {
            let share = ((point - from).dot(to - from) / from.distance_squared(to).max(1e-12))
                .clamp(0.0, 1.0);
            let radius = radii[0].lerp(radii[1], share);
            fullness
                * (radius / texel + 0.35).min(1.0)
                * round(point.distance(from.lerp(to, share)), radius, texel)
        });
    }
}
