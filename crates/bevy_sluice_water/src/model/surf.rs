//! Breakers: one train that follows the bed's own phase to the shore. `breakers.wgsl` does the same sum.
//!
//! Surf gated by the terrain is an idea from WarcraftXL (<https://github.com/WarcraftXL>), by
//! iThorgrim, by way of benilla (<https://github.com/samwhosung/benilla>).

use std::f64::consts::TAU;

use bevy::math::{DVec2, Vec2, Vec3, Vec3Swizzles, ops};

use super::{
    band::{Band, Motion},
    bed::{SHALLOWEST_M, Shore},
    dispersion::GRAVITY,
    smoothstep,
};
use crate::WaterProfile;

/// A wave breaks once it is this share of the depth high (McCowan).
const BREAKER_INDEX: f32 = 0.78;

/// The share of a breaker's offshore height that runs up the sand.
const RUN_UP: f32 = 0.22;

/// The greatest height of a breaker offshore, in metres. Higher seas break far out and reach the beach no taller.
const MAX_HEIGHT: f32 = 3.0;

/// Slow, long patterns that bend the crests along the shore and group the breakers into sets.
const SWAYS: [(Vec2, f64); 3] = [
    (Vec2::new(0.083, 0.051), 0.11),
    (Vec2::new(-0.117, 0.171), -0.17),
    (Vec2::new(0.101, -0.127), 0.23),
];

#[derive(Clone, Copy, Debug)]
pub(crate) struct Surf {
    /// The height from crest to trough, before the bed has raised it.
    pub height: f32,
    /// The breakers' frequency, in radians per second.
    pub frequency: f64,
    /// The way that the sea runs: a shore that faces it gets the most.
    pub heading: Vec2,
}

/// The same, with phases reduced at an origin.
pub(crate) struct LocalSurf {
    surf: Surf,
    pub phase: f32,
    /// Each is a wave vector and a phase.
    pub sways: [Vec3; 3],
}

impl Surf {
    pub(super) fn new(significant_height: f32, heading: Vec2, profile: &WaterProfile) -> Self {
        let height = significant_height * profile.surf;
        Self {
            height: height / Vec2::new(1.0, height / MAX_HEIGHT).length(),
            frequency: TAU / f64::from(profile.surf_period),
            heading,
        }
    }

    /// The wavenumber far from the shore, in radians per metre.
    pub fn deep_wavenumber(self) -> f32 {
        (self.frequency * self.frequency / GRAVITY) as f32
    }

    pub fn near(self, origin: DVec2, seconds: f64) -> LocalSurf {
        let phase = |wave_vector, frequency| {
            Band {
                wave_vector,
                frequency,
                ..Band::default()
            }
            .phase_at(origin, seconds)
        };
        LocalSurf {
            surf: self,
            phase: phase(Vec2::ZERO, -self.frequency),
            sways: SWAYS
                .map(|(wave_vector, frequency)| wave_vector.extend(phase(wave_vector, frequency))),
        }
    }
}

impl LocalSurf {
    pub(super) fn add_to(&self, motion: &mut Motion, rest: Vec2, shore: Shore) {
        let Surf {
            height: offshore,
            heading,
            frequency,
        } = self.surf;
        let reach = 1.0 - smoothstep(2.5 * offshore + 0.5, 6.0 * offshore + 2.0, shore.depth);
        let arriving = offshore
            * reach
            * shore.exposure
            * (0.75 * shore.shoreward.length() + 0.25 * shore.shoreward.dot(heading));
        if arriving <= 0.0 {
            return;
        }
        let [long, short, sets] = self.sways.map(|sway| sway.dot(rest.extend(1.0)));
        let phase = shore.phase + self.phase + 0.55 * ops::sin(long) + 0.25 * ops::sin(short);
        let felt_depth = shore.depth.max(SHALLOWEST_M);
        let arriving = arriving * (1.0 + 0.25 * ops::sin(sets + 3.0 * felt_depth.sqrt()));

        // Green's law raises the wave until the breaker index caps it.
        let deep_wavenumber = self.surf.deep_wavenumber();
        let shoaled = arriving
            * (4.0 * deep_wavenumber * felt_depth)
                .recip()
                .sqrt()
                .sqrt()
                .max(1.0);
        let depth = shore.depth.max(0.0);
        let is_swash = 1.0 - smoothstep(0.0, 0.8 * offshore, depth);
        let height = shoaled.min(BREAKER_INDEX * depth + RUN_UP * arriving * is_swash);

        // Toward the break the crest narrows and its front steepens.
        let steepening = smoothstep(0.2, 1.0, shoaled / (BREAKER_INDEX * felt_depth));
        let narrowness = 1.0 + 3.0 * steepening * (1.0 - is_swash);
        let lean = 0.85 * steepening;
        let (sin, cos) = ops::sin_cos(phase);
        let (leant_sin, leant_cos) = ops::sin_cos(phase + lean * (cos - 1.0));
        let crest = ops::exp(narrowness * (leant_cos - 1.0));
        let mean = (1.0 - is_swash) / (5.0 * narrowness).sqrt();
        let rise = height * (crest - mean);
        let by_phase = -height * crest * narrowness * leant_sin * (1.0 - lean * sin);

        let wavenumber =
            deep_wavenumber / ops::tanh((deep_wavenumber * felt_depth).min(8.0)).sqrt();
        let shoreward = shore.shoreward.normalize_or_zero();
        let slope = -shoreward * wavenumber * by_phase;
        motion.offset.y += rise;
        motion.along_x.y += slope.x;
        motion.along_z.y += slope.y;
        let surge = shoreward * rise * (GRAVITY as f32 / felt_depth.max(height)).sqrt();
        motion.velocity += surge.extend(by_phase * frequency as f32).xzy();
    }
}
