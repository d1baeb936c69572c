//! The skies that scenes are lit by.

use bevy::prelude::*;

/// A sky and its light. Colours are linear RGB, as they are after exposure.
#[derive(Clone, Copy)]
pub struct Weather {
    /// Toward the sun or the moon.
    pub to_sun: Vec3,
    /// The colour of a white wall that faces it.
    pub(super) sunlight: Vec3,
    pub(super) zenith: Vec3,
    pub(super) horizon: Vec3,
    /// Round the sun.
    pub(super) glow: Vec3,
    pub(super) disc: f32,
    pub(super) stars: f32,
    /// 0 to 1.
    pub(super) cloud_cover: f32,
    /// How much thinner the cloud is round the sun.
    pub(super) clearing: f32,
    pub(super) cloud_light: Vec3,
    pub(super) cloud_shade: Vec3,
    /// The distance in metres at which haze has hidden two thirds.
    pub(super) visibility: f32,
    pub(super) hour: f32,
}

impl Weather {
    /// Fair, with small clouds.
    pub const DAY: Self = Self {
        to_sun: vec3(-0.55, 0.72, -0.42),
        sunlight: vec3(1.3, 1.2, 1.04),
        zenith: vec3(0.11, 0.25, 0.58),
        horizon: vec3(0.55, 0.7, 0.87),
        glow: vec3(0.3, 0.27, 0.2),
        disc: 40.0,
        stars: 0.0,
        cloud_cover: 0.4,
        clearing: 0.0,
        cloud_light: vec3(1.15, 1.12, 1.08),
        cloud_shade: vec3(0.42, 0.48, 0.6),
        visibility: 9000.0,
        hour: 12.0,
    };

    /// The sun low over -Z.
    pub const SUNSET: Self = Self {
        to_sun: vec3(0.05, 0.085, -1.0),
        sunlight: vec3(1.3, 0.5, 0.14),
        zenith: vec3(0.06, 0.13, 0.28),
        horizon: vec3(0.42, 0.27, 0.24),
        glow: vec3(1.1, 0.48, 0.1),
        cloud_light: vec3(0.62, 0.24, 0.16),
        cloud_shade: vec3(0.07, 0.06, 0.12),
        cloud_cover: 0.47,
        hour: 18.0,
        ..Self::DAY
    };

    /// The last of the sun, left of -Z.
    pub const DUSK: Self = Self {
        to_sun: vec3(-0.12, 0.02, -1.0),
        sunlight: vec3(0.22, 0.075, 0.025),
        zenith: vec3(0.012, 0.028, 0.075),
        horizon: vec3(0.13, 0.095, 0.12),
        glow: vec3(0.62, 0.2, 0.035),
        disc: 4.0,
        stars: 0.05,
        cloud_light: vec3(0.16, 0.06, 0.06),
        cloud_shade: vec3(0.018, 0.018, 0.04),
        hour: 19.0,
        ..Self::DAY
    };

    /// A full moon over -Z.
    pub const NIGHT: Self = Self {
        to_sun: vec3(-0.2, 0.22, -1.0),
        sunlight: vec3(0.06, 0.07, 0.09),
        zenith: vec3(0.006, 0.011, 0.024),
        horizon: vec3(0.028, 0.04, 0.065),
        glow: vec3(0.028, 0.042, 0.07),
        disc: 7.0,
        stars: 0.07,
        cloud_light: vec3(0.025, 0.035, 0.058),
        cloud_shade: vec3(0.004, 0.006, 0.013),
        hour: 23.0,
        ..Self::DAY
    };

    /// Low, dark cloud.
    pub const STORM: Self = Self {
        to_sun: vec3(-0.5, 0.7, -0.5),
        sunlight: vec3(0.42, 0.43, 0.42),
        zenith: vec3(0.2, 0.25, 0.3),
        horizon: vec3(0.52, 0.57, 0.6),
        glow: vec3(0.1, 0.1, 0.08),
        disc: 0.0,
        cloud_cover: 0.95,
        cloud_light: vec3(0.62, 0.66, 0.7),
        cloud_shade: vec3(0.12, 0.14, 0.17),
        visibility: 1800.0,
        ..Self::DAY
    };

    /// Torn cloud, with a low sun breaking through over -Z.
    pub const SQUALL: Self = Self {
        to_sun: vec3(-0.25, 0.24, -1.0),
        sunlight: vec3(0.85, 0.8, 0.68),
        zenith: vec3(0.16, 0.22, 0.3),
        horizon: vec3(0.4, 0.46, 0.5),
        glow: vec3(0.3, 0.27, 0.2),
        disc: 12.0,
        cloud_cover: 0.85,
        clearing: 0.75,
        cloud_light: vec3(0.46, 0.5, 0.54),
        cloud_shade: vec3(0.07, 0.085, 0.11),
        visibility: 2600.0,
        ..Self::STORM
    };

    /// The same with the sun elsewhere.
    pub const fn with_sun(self, to_sun: Vec3) -> Self {
        Self { to_sun, ..self }
    }

    /// The light at `share` of the way to another weather. A [`SkyMixer`](super::SkyMixer) blends the skies.
    pub fn blend(&self, other: &Self, share: f32) -> Self {
        let mix = |field: fn(&Self) -> Vec3| field(self).lerp(field(other), share);
        Self {
            to_sun: mix(|weather| weather.to_sun),
            sunlight: mix(|weather| weather.sunlight),
            zenith: mix(|weather| weather.zenith),
            horizon: mix(|weather| weather.horizon),
            glow: mix(|weather| weather.glow),
            cloud_light: mix(|weather| weather.cloud_light),
            cloud_shade: mix(|weather| weather.cloud_shade),
            visibility: self
                .visibility
                .recip()
                .lerp(other.visibility.recip(), share)
                .recip(),
            ..*self
        }
    }
}
