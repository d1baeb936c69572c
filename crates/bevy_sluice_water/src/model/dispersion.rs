//! How a wave's length and period go together: ω² = g·k·tanh(k·h).

/// The acceleration of gravity, in m/s².
pub(crate) const GRAVITY: f64 = 9.81;

/// Radians per second of a deep-water wave of `wavenumber` radians per metre.
pub(super) fn deep_frequency(wavenumber: f64) -> f64 {
    (GRAVITY * wavenumber).sqrt()
}

/// Radians per metre of a wave of `frequency` radians per second in `depth` metres of water.
pub(super) fn wavenumber(frequency: f64, depth: f64) -> f64 {
    let deep = frequency * frequency / GRAVITY * depth;
    // Eckart's estimate is within 5 %, and each step of Newton's method squares the error.
    let mut relative = deep / libm::tanh(deep).sqrt();
    for _ in 0..2 {
        let tanh = libm::tanh(relative);
        relative -= (relative * tanh - deep) / (tanh + relative * (1.0 - tanh * tanh));
    }
    relative / depth
}

#[cfg(test)]
mod tests {
    use std::f64::consts::TAU;

    use super::*;

    #[test]
    fn deep_water_periods_match_the_textbook() {
        for (length, period) in [(1.0, 0.800), (10.0, 2.531), (100.0, 8.003)] {
            assert!((TAU / deep_frequency(TAU / length) - period).abs() < 0.001);
        }
    }

    #[test]
    fn an_eight_second_wave_shortens_as_the_bed_rises() {
        for (depth, length) in [(10.0, 70.9), (5.0, 53.1), (2.0, 34.7), (1.0, 24.8)] {
            assert!(
                (TAU / wavenumber(TAU / 8.0, depth) - length).abs() < 0.06,
                "at {depth} m"
            );
        }
    }
}
