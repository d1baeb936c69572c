//! One body's wave table, and the sum over it. `waves.wgsl` does the same sum over the same table.

use std::f64::consts::TAU;

use bevy::math::{DVec2, Vec2};
use fearless_simd::Simd;

use super::{
    band::{Band, Motion},
    band_sum::{BandSum, Phases},
    bed::Shore,
    dispersion::deep_frequency,
    sea::{FeltWind, SHIFTS},
    smoothstep,
    spectrum::{self, BANDS, SHORTEST_DISPLACING_M},
    surf::Surf,
};
use crate::{WaterProfile, WaterWind};

/// The draught that stirs an indoor pool.
const INDOOR_WIND: WaterWind = WaterWind::new(5.0, 0.0);

#[derive(Clone, Debug)]
#[cfg_attr(
    not(all(feature = "_physics", feature = "render")),
    expect(dead_code, reason = "only drawing or buoyancy needs some")
)]
pub(crate) struct WaveTable {
    /// The bands, longest first. The first `displacing` move the surface, and the rest only shade it.
    pub bands: Vec<Band>,
    pub displacing: usize,
    pub choppiness: f32,
    /// Sideways motion narrows crests, which would lower the mean level by this much.
    pub lift: f32,
    /// Four standard deviations of the height, in deep water.
    significant_height: f32,
    /// The wavenumber, by the bands' energy, at whose rate their motion dies away with depth.
    pub mean_wavenumber: f32,
    pub surf: Surf,
    sum: BandSum,
    wind: FeltWind,
}

impl WaveTable {
    pub fn new(wind: FeltWind, profile: &WaterProfile) -> Self {
        let wind = if profile.indoor {
            FeltWind::steady(INDOOR_WIND)
        } else {
            wind
        };
        let (mut bands, mut displacing, mut lift, mut variance) = (Vec::new(), 0, 0.0, 0.0);
        for index in 0..BANDS {
            let (length, shift) = (spectrum::wavelength(index), wind.shifts[index % SHIFTS]);
            let wavenumber = TAU / length;
            let kept = 1.0 - smoothstep(1.0, 1.3, length as f32 / profile.longest_wave);
            let steepness = spectrum::steepness(length, wind.speed) * profile.wave_energy * kept;
            if steepness == 0.0 {
                continue;
            }
            let amplitude = steepness * shift.strength() / wavenumber as f32;
            let heading =
                Vec2::from_angle((shift.heading_degrees + spectrum::bearing(index)).to_radians());
            bands.push(Band {
                wave_vector: heading * wavenumber as f32,
                frequency: deep_frequency(wavenumber),
                amplitude,
                phase: spectrum::first_phase(index) * TAU,
            });
            if length as f32 >= SHORTEST_DISPLACING_M {
                displacing += 1;
                lift += profile.choppiness * wavenumber as f32 * amplitude * amplitude / 2.0;
                variance += amplitude * amplitude / 2.0;
            }
        }
        let significant_height = 4.0 * variance.sqrt();
        let weighted = bands[..displacing]
            .iter()
            .map(|band: &Band| band.wave_vector.length() * band.amplitude * band.amplitude / 2.0);
        Self {
            mean_wavenumber: weighted.sum::<f32>() / variance.max(f32::MIN_POSITIVE),
            sum: BandSum::new(&bands[..displacing], profile.choppiness),
            bands,
            displacing,
            choppiness: profile.choppiness,
            lift,
            significant_height,
            surf: Surf::new(significant_height, wind.heading(), profile),
            wind,
        }
    }

    /// The depth at which the bed has taken 30 % of the height, which keeps waves under the breaker index.
    pub fn damping_depth(&self) -> f32 {
        2.5 * self.significant_height + 0.05
    }

    /// Whether this table still holds in `wind`.
    pub fn is_for(&self, wind: FeltWind, profile: &WaterProfile) -> bool {
        profile.indoor || self.wind == wind
    }

    /// How far the surface gets from its place of rest: five standard deviations, or the tallest breaker.
    pub fn reach(&self) -> f32 {
        (1.25 * self.significant_height + self.lift).max(1.5 * self.surf.height) + 0.15
    }

    /// The displacing bands with their phases reduced at `origin`.
    #[inline(always)]
    pub(super) fn near(&self, origin: DVec2, seconds: f64) -> LocalWaves<'_> {
        LocalWaves {
            table: self,
            phases: self.sum.phases(origin, seconds),
            origin,
            seconds,
        }
    }
}

/// What only the picture needs.
#[cfg(feature = "render")]
impl WaveTable {
    pub fn wind_speed(&self) -> f32 {
        self.wind.speed
    }

    pub fn peak_wavelength(&self) -> f32 {
        spectrum::peak_wavelength(self.wind.speed)
    }

    pub fn whitecap_share(&self) -> f32 {
        spectrum::whitecap_share(self.wind.speed)
    }
}

pub(super) struct LocalWaves<'a> {
    table: &'a WaveTable,
    phases: Phases,
    origin: DVec2,
    seconds: f64,
}

impl LocalWaves<'_> {
    /// The point whose place of rest is `rest` from the origin, where the bed is as `shore` says.
    #[inline(always)]
    pub fn motion<S: Simd>(&self, simd: S, rest: Vec2, shore: Shore) -> Motion {
        let table = self.table;
        let depth = shore.depth.max(0.0);
        let gain = depth / Vec2::new(depth, table.damping_depth()).length();
        let mut motion = table.sum.motion(simd, &self.phases, rest, gain);
        motion.offset.y += table.lift * gain * gain;
        if shore.shoreward != Vec2::ZERO {
            table
                .surf
                .near(self.origin, self.seconds)
                .add_to(&mut motion, rest, shore);
        }
        motion
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::WaterKind;

    #[test]
    fn a_fully_developed_sea_has_the_height_of_pierson_and_moskowitz() {
        for speed in [8.0, 10.0, 15.0] {
            let table = WaveTable::new(
                FeltWind::steady(WaterWind::new(speed, 0.0)),
                &WaterKind::Ocean.profile(),
            );
            let ratio = table.significant_height / (0.22 * speed * speed / 9.81);
            assert!((0.9..1.1).contains(&ratio), "{ratio} at {speed} m/s");
        }
    }
}
