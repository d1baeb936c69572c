//! One of the pushes that a hull gives the water, and the waves that spread from it. `wake_field.wgsl` has the same.
//!
//! It is Cauchy and Poisson's ring. Only the waves that keep step with the hull are kept, since the others would cancel.
//! So a ring every few metres adds up to Kelvin's wake, along any track.

use std::f32::consts::{PI, SQRT_2, TAU};

use bevy::{math::DVec2, prelude::*};
use serde::{Deserialize, Serialize};

use super::{Fence, G, MovingHull};
use crate::model::{WaterSurface, smoothstep};

/// The most rings that one hull has at a time.
const MOST_RINGS: f32 = 96.0;

/// A wave is dropped if the hull moves along its direction at under this share of the wave's speed.
const LEAST_PACE: f32 = 0.6;

/// Rings whose phases differ by this many radians would add up to a false wave.
const ALIASING: f32 = 3.6;

/// The least breadth of a push, in metres. It makes no wave that is too short for the mesh.
const NARROWEST_M: f32 = 0.6;

/// A fence is sought at least this many metres past the hull, since the bow wave and the painted waves use it too.
const LEAST_RANGE_M: f32 = 12.0;

#[derive(Serialize, Deserialize, Clone, Copy, Debug, PartialEq)]
pub(crate) struct Ring {
    /// In the whole world, at the time `seconds`.
    pub place: DVec2,
    pub seconds: f64,
    /// The hull's velocity through the water, and the water's own.
    pub velocity: Vec2,
    pub flow: Vec2,
    /// The seconds until the next ring, and until this one has gone.
    pub interval: f32,
    pub lifetime: f32,
    pub breadth: f32,
    /// A volume times a time, with the constants of the ring's formula in it.
    pub push: f32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fence: Option<Fence>,
}

/// A ring at one moment, with its place measured from somewhere near.
#[derive(Clone, Copy)]
pub(crate) struct PlacedRing {
    pub centre: Vec2,
    pub velocity: Vec2,
    pub age: f32,
    pub interval: f32,
    pub breadth: f32,
    pub push: f32,
    /// One over the distance from ring to ring.
    density: f32,
}

/// A ring's wave at one place.
pub(super) struct Wave {
    pub height: f32,
    /// The height a quarter of a period ago.
    pub quadrature: f32,
    pub frequency: f32,
    pub outward: [f32; 2],
}

impl Ring {
    /// The ring of a hull that is `late` seconds past the place where it was due.
    pub fn of(hull: &MovingHull, surface: &WaterSurface, seconds: f64, late: f32) -> Self {
        let (length, speed) = (2.0 * hull.half_length, hull.speed);
        let interval = (0.4 * length / speed).min(0.25 * TAU * speed / G).max(0.15);
        let lifetime = (12.0 * length.sqrt())
            .clamp(15.0, 60.0)
            .min(MOST_RINGS * interval);
        // Along a hull that is long for its waves, the pushes of the parts cancel. The figures are chosen by eye.
        let slenderness = G / (speed * speed) * length / 3.3;
        let volume = hull.part.volume * 1.7 / (1.4 + slenderness * slenderness * slenderness);
        let (place, velocity) = (
            hull.forward(0.5) - hull.part.velocity * late,
            hull.ahead * speed,
        );
        let range = |way: Vec2| {
            let pace = (velocity.dot(way) + 0.45 * speed).clamp(0.0, 1.05 * speed);
            (LEAST_RANGE_M + 1.5 * length)
                .max((pace / (2.0 * LEAST_PACE) + hull.flow.length()) * lifetime)
        };
        Self {
            place: surface.absolute(place),
            seconds: seconds - f64::from(late),
            velocity,
            flow: hull.flow,
            interval,
            lifetime,
            breadth: (0.6 * hull.half_beam).max(NARROWEST_M),
            push: volume * hull.vigour * interval / (SQRT_2 * PI),
            fence: Fence::round(surface, place, range),
        }
    }

    pub fn age(&self, seconds: f64) -> f32 {
        (seconds - self.seconds) as f32
    }

    /// The middle and the radius of the disc that its waves lie in, measured from `from`.
    #[inline(always)]
    pub fn disc(&self, from: DVec2, age: f32) -> (Vec2, f32) {
        let ahead = self.velocity * (age * (4.0 * LEAST_PACE).recip());
        (
            (self.place - from).as_vec2() + self.flow * age + ahead,
            ahead.length(),
        )
    }

    /// `None` before its time and after.
    #[inline(always)]
    pub fn placed(&self, from: DVec2, age: f32) -> Option<PlacedRing> {
        let spent = age / self.lifetime;
        let left = 1.0 - spent * spent * spent;
        (age > 0.0 && left > 0.0).then(|| PlacedRing {
            centre: (self.place - from).as_vec2() + self.flow * age,
            velocity: self.velocity,
            age,
            interval: self.interval,
            breadth: self.breadth,
            push: self.push * left * left * smoothstep(0.0, 3.5, age / self.interval),
            density: (self.velocity.length() * self.interval).recip(),
        })
    }

    /// Its fence, and the middle of that measured from `from`.
    pub fn fence_from(&self, from: DVec2) -> Option<(Vec2, Fence)> {
        Some(((self.place - from).as_vec2(), self.fence?))
    }

    /// The share of its waves that land lets through to a place.
    #[inline(always)]
    pub fn openness(&self, place: DVec2) -> f32 {
        (self.fence.as_ref()).map_or(1.0, |fence| fence.openness((place - self.place).as_vec2()))
    }
}

impl PlacedRing {
    /// It has no branch and no call, so that a loop over places is vectorised.
    #[inline(always)]
    pub(super) fn wave_at(&self, x: f32, z: f32) -> Wave {
        let (x, z) = (x - self.centre.x, z - self.centre.y);
        let reach = (x * x + z * z + 0.25 * self.breadth * self.breadth).sqrt();
        let nearness = reach.recip();
        let outward = [x * nearness, z * nearness];
        let frequency = 0.5 * G * self.age * nearness;
        let wavenumber = frequency * frequency * G.recip();
        let phase = wavenumber * reach;
        let pace =
            frequency * G.recip() * (self.velocity.x * outward[0] + self.velocity.y * outward[1]);
        let slip = frequency * (pace - 1.0) * (self.interval * ALIASING.recip());
        let in_step = positive(1.0 - slip * slip);
        let long =
            positive(1.0 - wavenumber * wavenumber * (self.breadth * self.breadth * (1.0 / 6.0)));
        let kept = ramp(LEAST_PACE, 1.05, pace)
            * ramp(0.3, 1.5, phase)
            * ramp(0.3, 2.0, reach * self.density);
        let amplitude = self.push * frequency * wavenumber / (reach + 2.0 * self.breadth)
            * (in_step * in_step * long * long * long * kept);
        Wave {
            height: -amplitude * sine_of_turns(phase * TAU.recip()),
            quadrature: amplitude * sine_of_turns(phase * TAU.recip() + 0.25),
            frequency,
            outward,
        }
    }
}

#[inline(always)]
fn positive(value: f32) -> f32 {
    if value > 0.0 { value } else { 0.0 }
}

/// A smooth step with no division.
#[inline(always)]
fn ramp(low: f32, high: f32, value: f32) -> f32 {
    let share = 1.0 - positive(1.0 - positive((value - low) * (high - low).recip()));
    share * share * (3.0 - 2.0 * share)
}

/// Two parabolas give it within 0.001.
#[inline(always)]
fn sine_of_turns(turns: f32) -> f32 {
    const ROUNDING: f32 = 1.5 * (1 << 23) as f32;
    let part = turns - ((turns + ROUNDING) - ROUNDING);
    let rough = 8.0 * part - 16.0 * part * part.abs();
    rough + 0.225 * (rough * rough.abs() - rough)
}
