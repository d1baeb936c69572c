//! Rain as weather. How wet a place is follows from three numbers and the shape of the levels, so it needs no texels.

mod hollows;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

pub(crate) use hollows::{HOLLOW_CELL, HOLLOW_SIDE, Hollows};

use super::{Scenery, Search};

/// Rain is counted as if ticks came this many times an hour, as drying is.
const TICKS_AN_HOUR: f32 = 60.0 * 3600.0;

/// The millimetres that darken the ground, and those that fill the puddles, which gather from all round.
const WETTING: f32 = 0.02;
const FILLING: f32 = 0.3;

/// Lighter rain than these, in mm/h, keeps the ground only damp, and the puddles only partly full.
const WETS_THROUGH: f32 = 1.0;
const FILLS_UP: f32 = 20.0;

/// The spans that full puddles take to dry.
const PUDDLE_SPANS: f32 = 4.0;

/// What the rain has left so far.
#[derive(Resource, Serialize, Deserialize, Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Soak {
    /// How wet open ground is, from 0 to 1.
    pub film: f32,
    /// How full puddles are, from 0 to 1.
    pub puddles: f32,
    /// That of the last rain.
    pub slant: Vec2,
}

impl Soak {
    pub fn is_dry(&self) -> bool {
        self.film == 0.0 && self.puddles == 0.0
    }

    /// `span` is the ticks that water takes to dry.
    pub fn tick(&mut self, intensity: f32, slant: Vec2, span: f32) {
        let fallen = intensity / TICKS_AN_HOUR;
        let approach =
            |now: f32, aim: f32, rise: f32, fall: f32| aim.min(1.0).clamp(now - fall, now + rise);
        self.film = approach(
            self.film,
            (intensity / WETS_THROUGH).sqrt(),
            fallen / WETTING,
            span.recip(),
        );
        self.puddles = approach(
            self.puddles,
            (intensity / FILLS_UP).sqrt(),
            fallen / FILLING,
            (PUDDLE_SPANS * span).recip(),
        );
        if intensity > 0.0 {
            self.slant = slant;
        }
    }

    /// The way back to the cloud.
    pub fn toward_sky(&self) -> Vec3 {
        vec3(-self.slant.x, 1.0, -self.slant.y).normalize()
    }

    /// The share of the rain that a face with nothing over it gets. Splashes and runs damp a wall that none strikes.
    /// `weather.wgsl` does the same sum.
    pub fn exposure(&self, normal: Vec3) -> f32 {
        (2.0 * normal.dot(self.toward_sky()) + 0.4).clamp(0.0, 1.0)
    }
}

/// The amounts that rain of so many mm/h, and that standing water, wash out of a texel in `period` ticks.
pub(crate) fn ground_washing(intensity: f32, clock: u32, period: u32) -> [u8; 2] {
    // A full stain is gone after this many millimetres, or this many ticks under water.
    const CLEANS: f32 = 1.0;
    const SOAKS_OFF: f32 = 600.0;
    let dither = (clock / period).reverse_bits() as f32 / 4_294_967_296.0;
    let by_rain = 255.0 * intensity / TICKS_AN_HOUR / CLEANS * period as f32;
    [
        if by_rain > 0.0 { by_rain + dither } else { 0.0 },
        255.0 * period as f32 / SOAKS_OFF,
    ]
    .map(|amount| amount as u8)
}

/// All that gives shelter: each level, with the place of its root in the world.
#[derive(Default)]
pub(crate) struct Roofs<'a>(pub Vec<(&'a Scenery, Vec3)>);

impl Roofs<'_> {
    /// Whether the rain reaches a point of a face.
    pub fn is_open(&self, soak: &Soak, point: Vec3, normal: Vec3) -> bool {
        // Clear of the face itself, as a splash is.
        const GAP: f32 = 0.02;
        let is_sheltered = |&(scenery, origin): &(&Scenery, Vec3)| {
            scenery
                .surfaces()
                .block(point - origin + normal * GAP, soak.toward_sky(), f32::MAX)
        };
        soak.exposure(normal) > 0.0 && !self.0.iter().any(is_sheltered)
    }

    /// The height at which rain of this slant lands, on its way to a place at a height of 0.
    pub fn landing(&self, place: Vec2, slant: Vec2) -> Option<f32> {
        let down = vec3(slant.x, -1.0, slant.y);
        let heights = self
            .0
            .iter()
            .filter(|(scenery, _)| !scenery.pieces().is_empty())
            .filter_map(|&(scenery, origin)| {
                let top = scenery.bounds().high.y + origin.y + 0.1;
                let start = vec3(place.x, 0.0, place.y) - down * top;
                Some(
                    scenery
                        .surfaces()
                        .find(Search::Ray(start - origin, down.normalize()), f32::MAX)?
                        .point
                        .y
                        + origin.y,
                )
            });
        heights.max_by(f32::total_cmp)
    }
}
