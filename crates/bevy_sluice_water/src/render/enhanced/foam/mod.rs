//! Foam on crests that fold, behind breakers and in fast water.

use std::f32::consts::TAU;

use bevy::{
    math::{Vec3Swizzles, ops},
    prelude::*,
    shader::load_shader_library,
};

use crate::model::{WaterSurface, smoothstep};

pub(super) const MAX_FOLDS: usize = 16;

/// Longer waves carry the breaking ones, and seldom break themselves.
const LONGEST_BREAKING_M: f32 = 45.0;

pub(super) fn build(app: &mut App) {
    load_shader_library!(app, "foam.wgsl");
}

/// The bands whose crests gather and fold, weighted so that their sum has a variance of 1.
///
/// They run from the spectrum's peak down to a fifth of it. The next two join at a falling weight, since
/// so few long bands alone would break in a lattice.
pub(super) fn folds(surface: &WaterSurface, eye: Vec3, seconds: f64) -> Vec<Vec4> {
    let peak = surface
        .waves
        .peak_wavelength()
        .min(surface.profile.longest_wave)
        .min(LONGEST_BREAKING_M);
    let weighted = surface.waves.bands.iter().map(|band| {
        let wavenumber = band.wave_vector.length();
        let of_peak = TAU / wavenumber / peak;
        let weight = band.amplitude
            * wavenumber
            * smoothstep(0.11, 0.2, of_peak)
            * (1.0 - smoothstep(0.9, 1.5, of_peak));
        Vec4::from((
            band.wave_vector,
            weight,
            band.phase_at(eye.xz().as_dvec2(), seconds),
        ))
    });
    let mut folds: Vec<Vec4> = weighted
        .filter(|fold| fold.z > 0.0)
        .take(MAX_FOLDS)
        .collect();
    let deviation = folds
        .iter()
        .map(|fold| fold.z * fold.z / 2.0)
        .sum::<f32>()
        .sqrt();
    folds.iter_mut().for_each(|fold| fold.z /= deviation);
    folds
}

/// How many standard deviations a crest must fold by to break, for this share of the sea to be white.
pub(super) fn fold_threshold(whitecap_share: f32) -> f32 {
    // Foam is a lace, so more must fold than ends up white.
    deviations_exceeded_by(whitecap_share * 1.6)
}

/// How many standard deviations a normal variable exceeds with this chance (Abramowitz and Stegun, 26.2.22).
fn deviations_exceeded_by(chance: f32) -> f32 {
    let root = (-2.0 * ops::ln(chance.max(1e-30))).sqrt();
    root - (2.30753 + 0.27061 * root) / (1.0 + 0.99229 * root + 0.04481 * root * root)
}
