//! One train of waves, and what waves do to a point of the surface.

use std::f64::consts::TAU;

use bevy::math::{DVec2, Vec2, Vec3};

/// A train of waves: `amplitude · cos(wave_vector · x − frequency · t + phase)`.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Band {
    /// The way that it runs, with a length of its radians per metre.
    pub wave_vector: Vec2,
    /// Its frequency, in radians per second.
    pub frequency: f64,
    pub amplitude: f32,
    pub(super) phase: f64,
}

impl Band {
    /// The phase at a place and time, reduced in `f64` so that `f32` can go on from there.
    pub fn phase_at(&self, origin: DVec2, seconds: f64) -> f32 {
        let turns =
            (self.wave_vector.as_dvec2().dot(origin) - self.frequency * seconds + self.phase) / TAU;
        ((turns - turns.round()) * TAU) as f32
    }
}

/// A point of the surface, as moved from its place of rest.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Motion {
    pub offset: Vec3,
    /// The surface's tangents: its derivatives by the X and the Z of the place of rest.
    pub along_x: Vec3,
    pub along_z: Vec3,
    pub velocity: Vec3,
}
