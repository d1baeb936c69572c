//! Foam on crests that fold, behind breakers and in fast water.

use std::f32::consts::TAU;

use bevy::{
    math::{DVec2, ops},
    prelude::*,
    render::render_resource::ShaderType,
    shader::load_shader_library,
};

use crate::model::{WaterSurface, smoothstep};

/// The seconds between the taps of `whitecaps.wgsl`.
const TAP_SECONDS: f64 = 0.3;

/// Longer waves carry the breaking ones, and seldom break themselves.
const LONGEST_BREAKING_M: f32 = 64.0;

/// A crest spills down its front, this many radians ahead of its top.
const SPILL: f32 = 0.25;

/// Monahan's law has no limit, but the sea does.
const MOST_WHITE: f32 = 0.2;

/// Where places wrap along the wind and across it. Streaks are stretched by up to the ratio of these.
const FRAME_PERIOD_M: DVec2 = DVec2::new(65_536.0, 4096.0);

pub(super) fn build(app: &mut App) {
    load_shader_library!(app, "foam.wgsl");
    load_shader_library!(app, "gale.wgsl");
    load_shader_library!(app, "streaks.wgsl");
    load_shader_library!(app, "whitecaps.wgsl");
}

/// These two are in the layout of `bindings.wgsl`.
#[derive(ShaderType, Clone, Copy, Default)]
struct Folds {
    along_x: Vec4,
    along_z: Vec4,
    weight: Vec4,
    phase: Vec4,
    frequency: Vec4,
    cos_last: Vec4,
    sin_last: Vec4,
    cos_step: Vec4,
    sin_step: Vec4,
}

#[derive(ShaderType, Clone)]
pub(super) struct Whitecaps {
    folds: [Folds; 4],
    frames: [Vec4; 3],
    frame_strengths: Vec3,
    since_tap: f32,
    threshold: f32,
    share: f32,
    wavelength: f32,
    wind_speed: f32,
}

impl Whitecaps {
    pub fn new(surface: &WaterSurface, eye: DVec2, seconds: f64) -> Self {
        let WaterSurface { waves, profile, .. } = surface;
        let share = MOST_WHITE * ops::tanh(waves.whitecap_share() * profile.whitecaps / MOST_WHITE);
        let wavelength = (0.45 * waves.peak_wavelength())
            .min(profile.longest_wave)
            .clamp(0.1, LONGEST_BREAKING_M);
        let since_tap = (seconds / TAP_SECONDS).fract() as f32;
        let frame = |(heading, _): (Vec2, f32)| {
            let place = DVec2::from([heading, heading.perp()].map(|way| way.as_dvec2().dot(eye)));
            Vec4::from((heading, place.rem_euclid(FRAME_PERIOD_M).as_vec2()))
        };
        Self {
            folds: folds(surface, wavelength, eye, seconds, since_tap),
            frames: waves.shifts().map(frame),
            frame_strengths: waves.shifts().map(|(_, strength)| strength).into(),
            since_tap,
            threshold: deviations_exceeded_by(breaking_share(wavelength) * share),
            share,
            wavelength,
            wind_speed: waves.wind_speed(),
        }
    }
}

/// The bands whose crests gather and fold, weighted so that their sum has a variance of 1.
///
/// They span less than sixteen bands round `wavelength`, and fade at both ends, so a rising wind makes no jump.
fn folds(
    surface: &WaterSurface,
    wavelength: f32,
    eye: DVec2,
    seconds: f64,
    since_tap: f32,
) -> [Folds; 4] {
    let weighted = surface.waves.wind_bands().iter().map(|band| {
        let wavenumber = band.wave_vector.length();
        let relative = TAU / wavenumber / wavelength;
        // Bands that run with the wind count most, so a whitecap lies along its crest.
        let aligned = (band.wave_vector.dot(surface.waves.surf.heading) / wavenumber)
            .abs()
            .max(0.1);
        (
            band,
            band.amplitude
                * wavenumber
                * aligned
                * aligned
                * aligned
                * smoothstep(0.16, 0.22, relative)
                * (1.0 - 0.4 * smoothstep(0.7, 1.2, relative))
                * (1.0 - smoothstep(2.0, 2.45, relative)),
        )
    });
    let weighted = weighted.filter(|&(_, weight)| weight > 0.0).take(16);
    let deviation = weighted
        .clone()
        .map(|(_, weight)| weight * weight / 2.0)
        .sum::<f32>()
        .sqrt()
        .max(1e-9);
    let mut groups = [Folds::default(); 4];
    for (index, (band, weight)) in weighted.enumerate() {
        let (group, lane, step) = (
            &mut groups[index / 4],
            index % 4,
            (band.frequency * TAP_SECONDS) as f32,
        );
        (group.along_x[lane], group.along_z[lane]) = band.wave_vector.into();
        group.weight[lane] = weight / deviation;
        group.phase[lane] = band.phase_at(eye, seconds) - SPILL;
        group.frequency[lane] = band.frequency as f32;
        (group.sin_last[lane], group.cos_last[lane]) = ops::sin_cos(step * since_tap);
        (group.sin_step[lane], group.cos_step[lane]) = ops::sin_cos(step);
    }
    groups
}

/// How much of the sea must fold for each part that is white. A short wave leaves little foam behind.
fn breaking_share(wavelength: f32) -> f32 {
    (0.45 + 20.0 / wavelength).min(1.4)
}

/// How many standard deviations a normal variable exceeds with this chance (Abramowitz and Stegun, 26.2.22).
fn deviations_exceeded_by(chance: f32) -> f32 {
    let root = (-2.0 * ops::ln(chance.max(1e-30))).sqrt();
    root - (2.30753 + 0.27061 * root) / (1.0 + 0.99229 * root + 0.04481 * root * root)
}
