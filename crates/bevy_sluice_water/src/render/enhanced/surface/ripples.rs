//! Ripples, which only shade: one texture of some thousand waves, laid over itself at six sizes.

use std::f64::consts::TAU;

use bevy::{
    math::{DVec2, ops},
    prelude::*,
    render::render_resource::ShaderType,
};

use crate::{
    model::{GRAVITY, WaterSurface, smoothstep},
    render::shared::noise::{self, SIDE},
};

pub(crate) const OCTAVES: usize = 6;
const LONGEST_M: f32 = 7.2;
const LENGTH_RATIO: f32 = 2.4;

/// The mean number of waves along the texture, as `ripples.wgsl` has it, and the most.
const WAVES_PER_TILE: f32 = 16.0;
const MOST_PER_TILE: i32 = 32;

/// Each octave's degrees from the wind.
const BEARINGS: [f32; OCTAVES] = [11.0, -17.0, 23.0, -9.0, 31.0, -27.0];

/// Cox and Munk's mean square slope grows by 0.005 for each m/s. The bands leave this much of that to the ripples
/// above a gentle breeze, and this much to what is shorter than any ripple.
const CHOP_PER_SPEED: f32 = 0.0016;
const CAPILLARY_PER_SPEED: f32 = 0.0006;

/// Slopes stop growing at about this wind, in m/s.
const ROUGHEST_WIND: f32 = 24.0;

#[derive(ShaderType, Clone, Copy, Default)]
pub(crate) struct Octave {
    axis_and_offset: Vec4,
    turn: Vec2,
    wavelength: f32,
    slope: f32,
}

pub(crate) struct Ripples {
    pub octaves: [Octave; OCTAVES],
    pub count: u32,
    pub capillary_roughness: f32,
}

impl Ripples {
    pub fn new(surface: &WaterSurface, eye: DVec2, seconds: f64) -> Self {
        let WaterSurface { waves, profile, .. } = surface;
        let (wind, energy) = (
            waves.wind_speed().min(ROUGHEST_WIND),
            profile.wave_energy * profile.wave_energy,
        );
        let wavelength = |octave: usize| LONGEST_M / ops::powf(LENGTH_RATIO, octave as f32);
        let chop = CHOP_PER_SPEED * (wind - 5.0).max(0.0) * energy / OCTAVES as f32;
        let mut mean_squares: [f32; OCTAVES] = std::array::from_fn(|octave| {
            chop * (1.0 - smoothstep(0.5, 1.0, wavelength(octave) / profile.longest_wave))
        });
        for band in &waves.bands[waves.displacing..] {
            let wavenumber = band.wave_vector.length();
            let octave = (ops::ln(wavenumber * LONGEST_M / TAU as f32) / ops::ln(LENGTH_RATIO))
                .round() as usize;
            mean_squares[octave.min(OCTAVES - 1)] +=
                0.5 * (wavenumber * band.amplitude) * (wavenumber * band.amplitude);
        }
        let mut ripples = Self {
            octaves: default(),
            count: 0,
            capillary_roughness: CAPILLARY_PER_SPEED * wind * energy,
        };
        let shifts = waves.shifts();
        for (octave, mean_square) in mean_squares
            .into_iter()
            .enumerate()
            .filter(|&(_, mean_square)| mean_square > 0.0)
        {
            let ((heading, strength), wavelength) =
                (shifts[octave % shifts.len()], wavelength(octave));
            let axis = Vec2::from_angle(BEARINGS[octave].to_radians()).rotate(heading)
                / (WAVES_PER_TILE * wavelength);
            // Groups run at half the speed of their crests, so the tile slides at that and its phase turns for the rest.
            let turns = 0.5 * seconds * (GRAVITY / (TAU * f64::from(wavelength))).sqrt();
            let [along, across] = [axis, axis.perp()].map(|way| way.as_dvec2().dot(eye));
            let offset = DVec2::new(along - turns / f64::from(WAVES_PER_TILE), across).fract_gl();
            ripples.octaves[ripples.count as usize] = Octave {
                axis_and_offset: (axis, offset.as_vec2()).into(),
                turn: Vec2::from_angle((turns.fract() * TAU) as f32),
                wavelength,
                slope: mean_square.sqrt() * strength,
            };
            ripples.count += 1;
        }
        ripples
    }
}

/// The bytes of the texture. Its waves run toward +X, and each channel has the deviation of the noise.
pub(crate) fn mip_chain() -> Vec<u8> {
    let side = SIDE as i32;
    let turns: Vec<Vec2> = (0..side)
        .map(|step| Vec2::from_angle(step as f32 / side as f32 * TAU as f32))
        .collect();
    let turn = |steps: i32| turns[steps.rem_euclid(side) as usize];
    // Each slope is a complex number. The sum is taken along X first, and then along Y.
    let mut slopes = vec![[Vec2::ZERO; 2]; (side * side) as usize];
    for across in -MOST_PER_TILE..=MOST_PER_TILE {
        let mut row = vec![[Vec2::ZERO; 2]; side as usize];
        for along in 1..=MOST_PER_TILE {
            let wave_vector = ivec2(along, across).as_vec2();
            let (count, way) = (wave_vector.length(), wave_vector.normalize());
            let in_octave = 1.0 - smoothstep(0.25, 0.7, ops::ln(count / WAVES_PER_TILE).abs());
            let phase = noise::random(ivec2(along, across), side, 9).x * TAU as f32;
            let wave = Vec2::from_angle(phase) * in_octave / count * (0.25 + way.x);
            for (x, sum) in (0..).zip(&mut row) {
                let here = wave.rotate(turn(along * x));
                *sum = [sum[0] + here * way.x, sum[1] + here * way.y];
            }
        }
        for (y, sums) in (0..).zip(slopes.chunks_mut(side as usize)) {
            let turn = turn(across * y);
            for (sum, part) in sums.iter_mut().zip(&row) {
                *sum = [0, 1].map(|axis| sum[axis] + part[axis].rotate(turn));
            }
        }
    }
    noise::mips_of([(0, 0), (1, 0), (0, 1), (1, 1)].map(|(axis, part)| {
        noise::standardised(slopes.iter().map(|slope| slope[axis][part]).collect())
    }))
}
