//! A hull as its waves see it.

use bevy::{math::Affine3A, prelude::*};

use crate::model::smoothstep;

/// Slower than this through the water, in m/s, a hull raises no wave that can be seen.
const SLOWEST: f32 = 1.0;

/// A faster one only skips.
const FASTEST: f32 = 60.0;

/// How far a box with these half axes reaches from its middle along a direction.
pub(crate) fn reach_toward(half_axes: Mat3A, way: Vec3) -> f32 {
    (half_axes.transpose() * way).abs().max_element()
}

/// The part of a body that is in the water.
#[derive(Clone, Copy, Debug)]
pub(crate) struct WetPart {
    /// Takes the cube from −1 to 1 to the box round it.
    pub bounds: Affine3A,
    /// The share of that box which it fills.
    pub block: f32,
    pub velocity: Vec2,
    /// The depth of its lowest point, its volume under water, and the share of the whole that this is.
    pub depth: f32,
    pub volume: f32,
    pub share: f32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct MovingHull {
    pub part: WetPart,
    pub flow: Vec2,
    /// Its direction and its speed, without the flow's.
    pub ahead: Vec2,
    pub speed: f32,
    pub half_length: f32,
    pub half_beam: f32,
    /// Scales its waves.
    pub vigour: f32,
}

impl MovingHull {
    /// `orbit` is the waves' own velocity. It is `None` for a hull that raises no waves.
    pub fn new(part: WetPart, flow: Vec2, orbit: Vec2, scale: f32) -> Option<Self> {
        let (ahead, speed) = (part.velocity - flow).normalize_and_length();
        let reach =
            |way: Vec2| reach_toward(part.bounds.matrix3, way.extend(0.0).xzy()).clamp(0.05, 250.0);
        // Waves toss a drifting body about, and that is no wake.
        let through = (part.velocity - flow - orbit).length().min(speed);
        let is_under_way = smoothstep(0.0, 1.0, through - 0.5 * orbit.length() - SLOWEST);
        let vigour = scale * is_under_way * (1.0 - smoothstep(0.85, 1.0, part.share));
        (vigour > 0.0 && speed < FASTEST && part.volume > 0.0).then(|| Self {
            part,
            flow,
            ahead,
            speed,
            half_length: reach(ahead),
            half_beam: reach(ahead.perp()),
            vigour,
        })
    }

    /// The point this share of the way from its middle to its stem.
    pub fn forward(&self, share: f32) -> Vec2 {
        self.part.bounds.translation.xz() + self.ahead * self.half_length * share
    }
}
