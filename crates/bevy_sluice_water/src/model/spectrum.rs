//! The fixed ladder of wave bands, and how much of each a wind raises.
//!
//! The wind changes only amplitudes. If it changed a wavelength, phases far from the origin would race.

use std::f64::consts::TAU;

use super::{dispersion::GRAVITY, smoothstep};

/// The number of bands, from 400 m down to 12 cm.
pub(super) const BANDS: usize = 48;
pub(super) const LONGEST_M: f64 = 400.0;
const LENGTH_RATIO: f64 = 1.188;

/// The longest bands move the surface, down to 4.5 m, which spans over four vertices at the mesh's base spacing. The rest only shade.
pub(super) const DISPLACING_BANDS: usize = 27;

/// The Pierson-Moskowitz constants, with α raised from 0.0081 so that Hs = 0.22·U²/g for the wind at 10 m.
const ALPHA: f64 = 0.0094;
const BETA: f64 = 0.74;

/// Taken off every band's steepness, so that the negligible ones are exactly 0 and can be left out.
const NEGLIGIBLE_STEEPNESS: f32 = 0.001;

pub(super) fn wavelength(band: usize) -> f64 {
    LONGEST_M / libm::pow(LENGTH_RATIO, band as f64)
}

/// How much steeper a sea's waves are than a fully developed sea's of the same height.
///
/// A gale seldom blows for the days and the hundreds of miles that it needs, so its waves stay shorter.
/// The first part steepens all but the shortest waves. The second, in a storm, only heaps up the longest.
fn youth(wind_speed: f32) -> [f32; 2] {
    [
        0.9 * smoothstep(10.0, 22.0, wind_speed),
        1.2 * smoothstep(16.0, 30.0, wind_speed),
    ]
}

/// The length of the most energetic wave.
#[cfg(feature = "render")]
pub(super) fn peak_wavelength(wind_speed: f32) -> f32 {
    let [gale, storm] = youth(wind_speed);
    0.83 * wind_speed * wind_speed / (1.0 + gale + storm)
}

/// How much a gale steepens the chop that rides its long waves, which makes their outline ragged. It adds almost no height.
fn chop(wavelength: f32, wind_speed: f32) -> f32 {
    1.5 * smoothstep(15.0, 23.0, wind_speed)
        * smoothstep(3.9, 4.5, wavelength)
        * (1.0 - smoothstep(9.0, 24.0, wavelength))
}

/// Amplitude times wavenumber.
pub(super) fn steepness(wavelength: f64, wind_speed: f32) -> f32 {
    let [gale, storm] = youth(wind_speed);
    let age =
        GRAVITY * wavelength / (TAU * f64::from(wind_speed * wind_speed / (1.0 + gale + storm)));
    // The shortest waves are as steep as they can be already.
    let steepening = 1.0
        + gale * smoothstep(2.0, 11.0, wavelength as f32)
        + storm * smoothstep(20.0, 100.0, wavelength as f32)
        + chop(wavelength as f32, wind_speed);
    let squared = (ALPHA * libm::log(LENGTH_RATIO) * libm::exp(-BETA * age * age)) as f32;
    // The spectrum's tail ignores the wind, but Cox and Munk found that slopes grow with it.
    let ripple = 1.0 - smoothstep(1.0, 2.5, wavelength as f32);
    let roughening = 1.0 + ripple * ((wind_speed / 5.5).min(1.5) - 1.0);
    ((squared * roughening).sqrt() * steepening - NEGLIGIBLE_STEEPNESS).max(0.0)
}

/// The degrees between a band and the wind. Short waves scatter wider, and no two neighbours run alike.
pub(super) fn bearing(band: usize) -> f32 {
    let spread = 28.0 + 62.0 * band as f32 / BANDS as f32;
    spread * (2.0 * (band as f32 * 0.618_034 + 0.3).fract() - 1.0)
}

/// A band's phase at the origin at time 0, in turns.
pub(super) fn first_phase(band: usize) -> f64 {
    ((band * band) as f64 * 0.754_877_666).fract()
}

/// The share of the open sea under whitecaps, by Monahan and O'Muircheartaigh.
#[cfg(feature = "render")]
pub(super) fn whitecap_share(wind_speed: f32) -> f32 {
    3.84e-6 * libm::powf(wind_speed, 3.41)
}
