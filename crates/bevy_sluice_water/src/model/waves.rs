//! One body's wave table, and the sum over it. `waves.wgsl` does the same sum over the same table.

use std::f64::consts::TAU;

use bevy::math::{DVec2, Vec2};
use fearless_simd::Simd;

use super::{
    band::{Band, Motion},
    band_sum::{BandSum, Phases},
    bed::Shore,
    dispersion::{GRAVITY, deep_frequency},
    sea::{Forcing, SHIFTS},
    smoothstep,
    spectrum::{self, BANDS, DISPLACING_BANDS, LONGEST_M},
    surf::Surf,
};
use crate::{WaterProfile, WaterSwells, WaterWind};

#[cfg(feature = "render")]
pub(crate) const MOST_DISPLACING: usize = DISPLACING_BANDS + WaterSwells::MAX;

/// How much the other bands may grow for those that have faded to turn. A shift that has all of the sea must still fade.
const MOST_MAKING_UP: f32 = 1.5;

/// The most that choppiness times the waves' RMS slope may be. With more, crests would often turn inside out.
const MOST_GATHERING: f32 = 0.36;

/// The draught that stirs an indoor pool.
const INDOOR_WIND: WaterWind = WaterWind::new(5.0, 0.0);

#[derive(Clone, Debug)]
#[cfg_attr(
    not(all(feature = "_physics", feature = "render")),
    expect(dead_code, reason = "only drawing or buoyancy needs some")
)]
pub(crate) struct WaveTable {
    /// The swells, and then the wind's bands from the longest. The first `displacing` move the surface, and the rest only shade it.
    pub bands: Vec<Band>,
    pub displacing: usize,
    swells: usize,
    pub choppiness: f32,
    /// Sideways motion narrows crests, which would lower the mean level by this much.
    pub lift: f32,
    /// Four standard deviations of the height, in deep water.
    significant_height: f32,
    /// The wavenumber, by the bands' energy, at whose rate their motion dies away with depth.
    pub mean_wavenumber: f32,
    pub surf: Surf,
    sum: BandSum,
    forcing: Forcing,
}

/// The share of a wave of this length that a body has.
fn share_in(profile: &WaterProfile, length: f64) -> f32 {
    1.0 - smoothstep(
        1.0,
        1.3,
        length.min(LONGEST_M) as f32 / profile.longest_wave,
    )
}

fn swell_bands(forcing: &Forcing, profile: &WaterProfile) -> impl Iterator<Item = Band> {
    let bands = forcing
        .swells
        .into_iter()
        .enumerate()
        .filter_map(|(index, swell)| {
            let frequency = TAU / f64::from(swell?.period);
            let wavenumber = frequency * frequency / GRAVITY;
            Some(Band {
                wave_vector: Vec2::from_angle(swell?.direction.to_radians()) * wavenumber as f32,
                frequency,
                amplitude: swell?.height / 2.0
                    * profile.wave_energy
                    * share_in(profile, TAU / wavenumber),
                phase: spectrum::first_phase(BANDS + index) * TAU,
            })
        });
    bands.filter(|band| band.amplitude > 0.0)
}

/// Adds the wind's bands that have any height, and gives the number of all that displace.
fn add_wind_bands(
    bands: &mut Vec<Band>,
    Forcing { wind, old_sea, .. }: &Forcing,
    profile: &WaterProfile,
) -> usize {
    let (first, mut displacing) = (bands.len(), bands.len());
    // The sum of the squared amplitudes with no band turning, and as it is.
    let (mut whole, mut present) = (0.0, 0.0);
    for index in 0..BANDS {
        let (length, shift) = (spectrum::wavelength(index), wind.shifts[index % SHIFTS]);
        let wavenumber = TAU / length;
        let raised = spectrum::steepness(length, wind.speed)
            .max(old_sea.0.get(index).copied().unwrap_or(0.0));
        let steepness = raised * profile.wave_energy * share_in(profile, length);
        if steepness == 0.0 {
            continue;
        }
        let [full, amplitude] =
            [1.0, shift.strength()].map(|strength| steepness * strength / wavenumber as f32);
        let heading =
            Vec2::from_angle((shift.heading_degrees + spectrum::bearing(index)).to_radians());
        bands.push(Band {
            wave_vector: heading * wavenumber as f32,
            frequency: deep_frequency(wavenumber),
            amplitude,
            phase: spectrum::first_phase(index) * TAU,
        });
        if index < DISPLACING_BANDS {
            (displacing, whole, present) = (
                displacing + 1,
                whole + full * full,
                present + amplitude * amplitude,
            );
        }
    }
    // Otherwise a wind that wanders would pump the sea up and down.
    if present < whole {
        let gain = (whole / present).sqrt().min(MOST_MAKING_UP);
        bands[first..]
            .iter_mut()
            .for_each(|band| band.amplitude *= gain);
    }
    displacing
}

impl WaveTable {
    pub fn new(forcing: Forcing, profile: &WaterProfile) -> Self {
        let forcing = if profile.indoor {
            Forcing::steady(INDOOR_WIND)
        } else {
            forcing
        };
        let mut bands = Vec::with_capacity(BANDS + WaterSwells::MAX);
        bands.extend(swell_bands(&forcing, profile));
        let (swells, displacing) = (bands.len(), add_wind_bands(&mut bands, &forcing, profile));
        let squared_steepness =
            |band: &Band| band.wave_vector.length_squared() * band.amplitude * band.amplitude;
        let steepness = (bands[..displacing]
            .iter()
            .map(squared_steepness)
            .sum::<f32>()
            / 2.0)
            .sqrt();
        let choppiness = profile.choppiness.min(MOST_GATHERING / steepness);
        let (mut lift, mut variance) = (0.0, 0.0);
        for &Band {
            frequency,
            amplitude,
            ..
        } in &bands[..displacing]
        {
            lift +=
                choppiness * (frequency * frequency / GRAVITY) as f32 * amplitude * amplitude / 2.0;
            variance += amplitude * amplitude / 2.0;
        }
        let significant_height = 4.0 * variance.sqrt();
        // The surf comes from where most of the energy does.
        let by_wind = forcing.wind.heading();
        let heading = bands[..swells].iter().fold(by_wind, |heading, swell| {
            heading
                + (swell.wave_vector.normalize() - by_wind)
                    * (swell.amplitude * swell.amplitude / 2.0 / variance.max(f32::MIN_POSITIVE))
        });
        let weighted = bands[..displacing]
            .iter()
            .map(|band: &Band| band.wave_vector.length() * band.amplitude * band.amplitude / 2.0);
        Self {
            mean_wavenumber: weighted.sum::<f32>() / variance.max(f32::MIN_POSITIVE),
            sum: BandSum::new(&bands[..displacing], choppiness),
            bands,
            displacing,
            swells,
            choppiness,
            lift,
            significant_height,
            surf: Surf::new(significant_height, heading, profile),
            forcing,
        }
    }

    /// The depth at which the bed has taken 30 % of the height, which keeps waves under the breaker index.
    pub fn damping_depth(&self) -> f32 {
        2.5 * self.significant_height + 0.05
    }

    /// Whether this table still holds in this weather.
    pub fn is_for(&self, forcing: &Forcing, profile: &WaterProfile) -> bool {
        profile.indoor || self.forcing == *forcing
    }

    /// How far the surface gets from its place of rest: five standard deviations, or the tallest breaker.
    pub(super) fn reach(&self) -> f32 {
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

    /// The share of the waves' motion and pressure that is left at a depth. It is nearly an exponential.
    #[cfg(feature = "_physics")]
    pub fn share_felt(&self, depth: f32) -> f32 {
        let decay = self.mean_wavenumber * depth.max(0.0);
        (1.0 + decay * (1.0 + decay * (0.5 + decay / 6.0))).recip()
    }
}

/// What only the picture needs.
#[cfg(feature = "render")]
impl WaveTable {
    pub fn significant_height(&self) -> f32 {
        self.significant_height
    }

    pub fn wind_bands(&self) -> &[Band] {
        &self.bands[self.swells..]
    }

    pub fn wind_speed(&self) -> f32 {
        self.forcing.wind.speed
    }

    /// The unit heading of each shift of bands, and the share of their amplitude that they have.
    pub fn shifts(&self) -> [(Vec2, f32); SHIFTS] {
        (self.forcing.wind.shifts).map(|shift| {
            (
                Vec2::from_angle(shift.heading_degrees.to_radians()),
                shift.strength(),
            )
        })
    }

    pub fn peak_wavelength(&self) -> f32 {
        spectrum::peak_wavelength(self.wind_speed())
    }

    pub fn whitecap_share(&self) -> f32 {
        spectrum::whitecap_share(self.wind_speed())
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
        let gain = shore.exposure * depth / Vec2::new(depth, table.damping_depth()).length();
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
    fn a_gales_chop_has_a_third_of_cox_and_munks_slope_and_hardly_any_of_the_height() {
        let table = WaveTable::new(
            Forcing::steady(WaterWind::new(25.0, 0.0)),
            &WaterKind::Ocean.profile(),
        );
        let chop = table.bands[..table.displacing]
            .iter()
            .filter(|band| band.wave_vector.length() > TAU as f32 / 16.0);
        let variance = |band: &Band| band.amplitude * band.amplitude / 2.0;
        let slope: f32 = chop
            .clone()
            .map(|band| variance(band) * band.wave_vector.length_squared())
            .sum();
        assert!(slope > (0.003 + 0.00512 * 25.0) / 3.0, "{slope}");
        assert!(
            16.0 * chop.map(variance).sum::<f32>()
                < 0.03 * table.significant_height * table.significant_height
        );
    }

    #[test]
    fn a_fully_developed_sea_has_the_height_of_pierson_and_moskowitz() {
        for speed in [8.0, 10.0, 15.0] {
            let table = WaveTable::new(
                Forcing::steady(WaterWind::new(speed, 0.0)),
                &WaterKind::Ocean.profile(),
            );
            let ratio = table.significant_height / (0.22 * speed * speed / 9.81);
            assert!((0.9..1.1).contains(&ratio), "{ratio} at {speed} m/s");
        }
    }
}
