//! The ridge of water that a hull pushes aside. `wake_field.wgsl` has the same shape.

use std::f32::consts::TAU;

use bevy::{math::DVec2, prelude::*};
use serde::{Deserialize, Serialize};

use super::{G, MovingHull};
use crate::model::smoothstep;

/// The ridge leaves the hull by this much, and grows this much broader, for each metre aft.
const FLARE: f32 = 0.28;
const SPREAD: f32 = 0.05;

/// At the stem the crest stands this share of its width clear of the hull.
const CLEARANCE: f32 = 0.25;

/// The mesh cannot show a ridge that is narrower than this, from its crest to its foot.
const NARROWEST_M: f32 = 1.1;

#[derive(Serialize, Deserialize, Clone, Copy, Debug, PartialEq)]
pub(crate) struct BowWave {
    /// In the whole world, at the time `seconds`.
    pub stem: DVec2,
    pub seconds: f64,
    pub velocity: Vec2,
    pub ahead: Vec2,
    pub half_beam: f32,
    /// The metres from the stem to where the hull has its full beam, and to where the ridge ends.
    pub entrance: f32,
    pub run: f32,
    pub height: f32,
}

fn bump(offset: f32) -> f32 {
    let inside = (1.0 - offset * offset).max(0.0);
    inside * inside * inside
}

impl BowWave {
    pub fn of(hull: &MovingHull, origin: DVec2, seconds: f64) -> Self {
        let (head, length) = (hull.speed * hull.speed / G, 2.0 * hull.half_length);
        Self {
            stem: origin + hull.forward(1.0).as_dvec2(),
            seconds,
            velocity: hull.part.velocity,
            ahead: hull.ahead,
            half_beam: hull.half_beam,
            entrance: length * (1.0 - hull.part.block).clamp(0.05, 0.5),
            run: (0.7 * TAU * head).clamp(0.5 * length, 1.5 * length),
            // Water climbs over half of its stagnation head, unless the hull is too small for that.
            height: (0.29 * head)
                .min(0.5 * hull.half_beam)
                .min(1.1 * hull.part.depth)
                * hull.vigour,
        }
    }

    pub fn stem_at(&self, seconds: f64) -> DVec2 {
        self.stem + self.velocity.as_dvec2() * (seconds - self.seconds)
    }

    pub fn width(&self) -> f32 {
        (0.55 * self.half_beam).max(NARROWEST_M)
    }

    /// The middle and the radius of a disc that holds all of it, from the stem.
    pub fn disc(&self) -> (Vec2, f32) {
        let foot = (1.0 + CLEARANCE) * self.width();
        let half_width = self.half_beam + foot + (FLARE + SPREAD) * self.run;
        let corner = vec2(0.5 * self.run + foot, half_width);
        (self.ahead * -0.5 * self.run, corner.length())
    }

    /// At an offset from the stem.
    pub fn height_at(&self, offset: Vec2) -> f32 {
        let (aft, aside) = (-offset.dot(self.ahead), offset.perp_dot(self.ahead));
        // The hull's outline is half an ellipse and then two straight sides.
        let axes = vec2(self.entrance, self.half_beam);
        let within = vec2(
            (self.entrance - aft).max(0.0),
            aside.abs().max(0.05 * axes.y),
        ) / axes;
        let distance = (within.length() - 1.0) * within.length() / (within / axes).length();
        let aft = aft.max(0.0);
        let along = (aft / self.run).min(1.0);
        let across =
            (distance - CLEARANCE * self.width() - FLARE * aft) / (self.width() + SPREAD * aft);
        let ridge = bump(across) * (0.8 + 2.6 * along) * (1.0 - along) * (1.0 - along);
        let trough =
            bump(across + 1.0) * smoothstep(0.1, 0.5, along) * smoothstep(0.0, 0.5, 1.0 - along);
        let (middle, radius) = self.disc();
        let edge = smoothstep(0.0, 0.2, 1.0 - offset.distance(middle) / radius);
        self.height * (ridge - 0.4 * trough) * edge
    }
}
