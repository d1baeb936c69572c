//! The sum over the displacing bands, eight at a time. No step is fused, so every processor gives the same bits.

use std::f64::consts::TAU;

use bevy::math::{DVec2, Vec2, Vec3};
use fearless_simd::{Simd, f32x8, prelude::*};

use super::band::{Band, Motion};

const SIMD_WIDTH: usize = 8;

/// Room for every band that can displace.
const MOST_PACKS: usize = 4;

/// Taylor's series of sin(πx)/x and cos(πx) in x², highest first. Within ±½ they are good to 1e-7.
const SINE: [f32; 6] = [
    -0.007_370_431,
    0.082_145_89,
    -0.599_264_5,
    2.550_164,
    -5.167_713,
    std::f32::consts::PI,
];
const COSINE: [f32; 7] = [
    0.001_929_574,
    -0.025_806_89,
    0.235_330_63,
    -1.335_262_8,
    4.058_712,
    -4.934_802,
    1.0,
];

/// Eight bands. A slot that holds none has an amplitude of 0.
#[derive(Clone, Debug, Default)]
struct Pack {
    /// Turns of phase per metre of X, per metre of Z, per second, and at the start.
    turns: [[f64; SIMD_WIDTH]; 4],
    wave_vector: [[f32; SIMD_WIDTH]; 2],
    /// The unit heading times the choppiness.
    sideways: [[f32; SIMD_WIDTH]; 2],
    amplitude: [f32; SIMD_WIDTH],
    frequency: [f32; SIMD_WIDTH],
}

#[derive(Clone, Debug)]
pub(super) struct BandSum(Vec<Pack>);

/// Each band's phase at one place and time, in turns.
pub(super) struct Phases([[f32; SIMD_WIDTH]; MOST_PACKS]);

impl BandSum {
    pub fn new(bands: &[Band], choppiness: f32) -> Self {
        assert!(bands.len() <= SIMD_WIDTH * MOST_PACKS);
        let pack = |bands: &[Band]| {
            let mut pack = Pack::default();
            for (slot, band) in bands.iter().enumerate() {
                let [x, z] = band.wave_vector.as_dvec2().to_array();
                for (turns, radians) in
                    pack.turns
                        .iter_mut()
                        .zip([x, z, -band.frequency, band.phase])
                {
                    turns[slot] = radians / TAU;
                }
                for axis in 0..2 {
                    pack.wave_vector[axis][slot] = band.wave_vector[axis];
                    pack.sideways[axis][slot] = band.wave_vector.normalize()[axis] * choppiness;
                }
                pack.amplitude[slot] = band.amplitude;
                pack.frequency[slot] = band.frequency as f32;
            }
            pack
        };
        Self(bands.chunks(SIMD_WIDTH).map(pack).collect())
    }

    /// The phases at a place and time, reduced in `f64`, so that `f32` can go on from there.
    #[inline(always)]
    pub fn phases(&self, origin: DVec2, seconds: f64) -> Phases {
        let mut phases = [[0.0; SIMD_WIDTH]; MOST_PACKS];
        for (
            phases,
            Pack {
                turns: [x, z, time, first],
                ..
            },
        ) in phases.iter_mut().zip(&self.0)
        {
            for slot in 0..SIMD_WIDTH {
                let turns =
                    x[slot] * origin.x + z[slot] * origin.y + time[slot] * seconds + first[slot];
                phases[slot] = (turns - turns.round_ties_even()) as f32;
            }
        }
        Phases(phases)
    }

    /// The point whose place of rest is `rest` from the phases' origin, with every amplitude times `gain`.
    #[inline(always)]
    pub fn motion<S: Simd>(&self, simd: S, phases: &Phases, rest: Vec2, gain: f32) -> Motion {
        let mut sums = [f32x8::splat(simd, 0.0); 11];
        let turns_per_radian = rest / std::f32::consts::TAU;
        for (pack, phases) in self.0.iter().zip(&phases.0) {
            let [along_x, along_z] = [
                load(simd, &pack.wave_vector[0]),
                load(simd, &pack.wave_vector[1]),
            ];
            let [side_x, side_z] = [load(simd, &pack.sideways[0]), load(simd, &pack.sideways[1])];
            let (amplitude, frequency) = (load(simd, &pack.amplitude), load(simd, &pack.frequency));
            let (sin, cos) = sin_cos(
                simd,
                load(simd, phases) + along_x * turns_per_radian.x + along_z * turns_per_radian.y,
            );
            let (rising, risen) = (amplitude * sin, amplitude * cos);
            let (gathered_x, gathered_z) = (side_x * risen, side_z * risen);
            let terms = [
                side_x * rising,
                risen,
                side_z * rising,
                gathered_x * along_x,
                rising * along_x,
                gathered_z * along_x,
                rising * along_z,
                gathered_z * along_z,
                gathered_x * frequency,
                rising * frequency,
                gathered_z * frequency,
            ];
            for (sum, term) in sums.iter_mut().zip(terms) {
                *sum += term;
            }
        }
        let mut totals = [0.0; 11];
        for (total, sum) in totals.iter_mut().zip(sums) {
            let [a, b, c, d, e, f, g, h]: [f32; SIMD_WIDTH] = sum.into();
            *total = (((a + e) + (c + g)) + ((b + f) + (d + h))) * gain;
        }
        let [
            x,
            y,
            z,
            x_by_x,
            y_by_x,
            z_by_x,
            y_by_z,
            z_by_z,
            velocity @ ..,
        ] = totals;
        Motion {
            offset: Vec3::new(-x, y, -z),
            along_x: Vec3::X - Vec3::new(x_by_x, y_by_x, z_by_x),
            along_z: Vec3::Z - Vec3::new(z_by_x, y_by_z, z_by_z),
            velocity: velocity.into(),
        }
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, values: &[f32; SIMD_WIDTH]) -> f32x8<S> {
    f32x8::from_slice(simd, values)
}

/// The sine and cosine of so many turns, by way of the half angle.
#[inline(always)]
fn sin_cos<S: Simd>(simd: S, turns: f32x8<S>) -> (f32x8<S>, f32x8<S>) {
    let reduced = turns - turns.round_ties_even();
    let squared = reduced * reduced;
    let (sin, cos) = (
        reduced * series(simd, &SINE, squared),
        series(simd, &COSINE, squared),
    );
    (sin * cos * 2.0, cos * cos - sin * sin)
}

#[inline(always)]
fn series<S: Simd>(simd: S, coefficients: &[f32], at: f32x8<S>) -> f32x8<S> {
    let mut sum = f32x8::splat(simd, coefficients[0]);
    for &coefficient in &coefficients[1..] {
        sum = sum * at + coefficient;
    }
    sum
}

#[cfg(test)]
mod tests {
    use bevy::math::ops;
    use fearless_simd::{Level, dispatch};

    use super::*;

    #[test]
    fn the_sum_is_that_of_gerstner_waves_one_by_one() {
        let band = |number: u8| Band {
            wave_vector: Vec2::from_angle(number.into()) * (0.05 + 0.1 * f32::from(number)),
            frequency: 0.5 + 0.2 * f64::from(number),
            amplitude: 0.3 / f32::from(number + 1),
            phase: number.into(),
        };
        let bands: Vec<_> = (0..11).map(band).collect();
        let (sum, place, seconds) = (BandSum::new(&bands, 1.0), DVec2::new(1e5, -37.0), 86_400.0);
        let motion = dispatch!(Level::new(), simd => sum.motion(simd, &sum.phases(place, seconds), Vec2::ZERO, 1.0));
        let gerstner = |band: &Band| {
            let (sin, cos) = ops::sin_cos(band.phase_at(place, seconds));
            let sideways = -band.wave_vector.normalize() * sin;
            Vec3::new(sideways.x, cos, sideways.y) * band.amplitude
        };
        assert!(
            motion
                .offset
                .abs_diff_eq(bands.iter().map(gerstner).sum(), 1e-5)
        );
    }
}
