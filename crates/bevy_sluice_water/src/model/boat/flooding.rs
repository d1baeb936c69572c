//! Where the water in a hull lies, and how it gets in and out.

use bevy::prelude::*;

use super::Lines;
use crate::model::GRAVITY;

/// A jet through a sharp-edged hole narrows to this share of it. A weir has about the same.
const DISCHARGE: f32 = 0.61;

/// The hatches of a deck, as a share of its area. They give way once the sea stands a freeboard over the rim.
const HATCH_SHARE: f32 = 0.02;

/// One opening may even out this share of the difference in level each tick, so that many together never overshoot.
const MOST_EVENING: f32 = 0.03;

/// The level is sought to within this share of the water's volume.
const TOLERANCE: f32 = 1e-4;
const MAX_STEPS: usize = 24;

/// A way between the inside of a hull and the sea.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Opening {
    /// A hole of this many m².
    Hole(f32),
    /// This many metres of the rim.
    Rim(f32),
}

/// The water in a hull, in the hull's own axes.
pub(crate) struct Flood {
    /// How far up its surface is from the origin.
    pub level: f32,
    pub depth: f32,
    pub centre: Vec3A,
}

impl Lines {
    /// Where this many m³ lie if `up` is up.
    pub fn flood(&self, volume: f32, up: Vec3A) -> Flood {
        let sought = (volume / self.capacity).min(1.0) * self.inside.volume;
        let heights = self.inside.vertices.iter().map(|vertex| vertex.dot(up));
        let [bottom, top] = heights.fold([f32::MAX, f32::MIN], |[low, high], height| {
            [low.min(height), high.max(height)]
        });
        let [mut low, mut high] = [bottom, top];
        let mut level = bottom.lerp(top, (sought / self.inside.volume).sqrt());
        let mut part = self.inside.part_under(up, level);
        for _ in 0..MAX_STEPS {
            if (part.volume - sought).abs() <= TOLERANCE * sought {
                break;
            }
            [low, high] = if part.volume < sought {
                [level, high]
            } else {
                [low, level]
            };
            let newton = level + (sought - part.volume) / part.surface;
            level = if low < newton && newton < high {
                newton
            } else {
                low.midpoint(high)
            };
            part = self.inside.part_under(up, level);
        }
        Flood {
            level,
            depth: level - bottom,
            centre: part.centre,
        }
    }

    /// The openings that every boat has: its rim, or else its hatches.
    pub fn openings(&self) -> impl Iterator<Item = (Vec3, Opening)> {
        let count = self.rim.len();
        let rim = (0..count).filter(|_| !self.is_decked).map(move |index| {
            let [before, after] = [count - 1, 1].map(|step| self.rim[(index + step) % count]);
            let point = self.rim[index];
            (
                point,
                Opening::Rim(point.distance(before).midpoint(point.distance(after))),
            )
        });
        let hatches = self.waterline.centre + Vec3::Y * 2.0 * self.freeboard;
        let area = HATCH_SHARE * self.waterline_area();
        rim.chain(self.is_decked.then_some((hatches, Opening::Hole(area))))
    }

    /// The m³ that come in during `step` seconds, with the water standing this high over an opening on each side.
    pub fn inflow(&self, opening: Opening, outside: f32, inside: f32, step: f32) -> f32 {
        let (outside, inside) = (outside.max(0.0), inside.max(0.0));
        let head = (outside - inside).abs();
        let area = match opening {
            Opening::Hole(area) => area,
            Opening::Rim(width) => width * (outside.min(inside) + 2.0 / 3.0 * head),
        };
        let volume = DISCHARGE * area * (2.0 * GRAVITY as f32 * head).sqrt() * step;
        volume
            .min(MOST_EVENING * head * self.waterline_area())
            .copysign(outside - inside)
    }

    fn waterline_area(&self) -> f32 {
        3.0 * self.waterline.half_size.element_product()
    }
}
