//! What changes slowly on a sea: the wind on its way to a new one, swells, and the waves that a wind leaves behind.

use serde::{Deserialize, Serialize};

use super::{
    sea::heading_of,
    spectrum::{self, DISPLACING_BANDS},
};
use crate::{Swell, WaterSwells, WaterWind};

/// A swell takes at least this many seconds to rise or to die down. Any faster, and it would outrun its own period.
const LEAST_SWELL_SECONDS: f32 = 8.0;
/// The length of the waves whose time `calm_seconds` gives, in metres.
const CALM_LENGTH_M: f64 = 100.0;
/// A band with less steepness than this has died.
const DEAD_STEEPNESS: f32 = 2e-4;

/// A value on its way to a target, which it reaches a set time after the target last changed.
#[derive(Serialize, Deserialize, Clone, Copy, Debug, Default, PartialEq)]
struct Ramp {
    value: f64,
    target: f32,
    seconds_left: f64,
}

impl Ramp {
    fn at(value: f32) -> Self {
        Self {
            value: value.into(),
            target: value,
            seconds_left: 0.0,
        }
    }

    fn follow(&mut self, target: f32, seconds: f32, step: f32) -> f32 {
        let is_new = std::mem::replace(&mut self.target, target) != target;
        let (left, step) = (
            if is_new {
                seconds.into()
            } else {
                self.seconds_left.min(seconds.into())
            },
            f64::from(step),
        );
        match left > step {
            true => {
                (self.value, self.seconds_left) = (
                    self.value + (f64::from(target) - self.value) * step / left,
                    left - step,
                )
            }
            false => *self = Self::at(target),
        }
        self.value as f32
    }

    fn is_within(&self, most: f64) -> bool {
        [self.value, self.target.into(), self.seconds_left]
            .iter()
            .all(|number| number.abs() <= most)
    }
}

/// The wind on its way to the one that the game has set.
#[derive(Serialize, Deserialize, Clone, Copy, Debug)]
pub(super) struct WindRamp {
    speed: Ramp,
    direction: Ramp,
}

impl WindRamp {
    pub fn at(wind: WaterWind) -> Self {
        Self {
            speed: Ramp::at(wind.speed),
            direction: Ramp::at(wind.direction.rem_euclid(360.0)),
        }
    }

    pub fn follow(&mut self, wind: WaterWind, seconds: f32, step: f32) -> WaterWind {
        let direction = wind.direction.rem_euclid(360.0);
        // It turns the short way round.
        self.direction.value +=
            360.0 * ((f64::from(direction) - self.direction.value) / 360.0).round();
        WaterWind::new(
            self.speed.follow(wind.speed, seconds, step),
            self.direction.follow(direction, seconds, step),
        )
    }

    pub fn is_sound(&self) -> bool {
        self.speed.is_within(3600.0)
            && self.direction.is_within(3600.0)
            && WaterWind::new(self.speed.value as f32, 0.0).check().is_ok()
    }
}

/// A swell as it stands on the sea.
#[derive(Serialize, Deserialize, Clone, Copy, Debug, Default)]
pub(super) struct RunningSwell {
    height: Ramp,
    /// Its period and its direction. Neither can change while it has a height, or its phase would race far out.
    shape: (f32, f32),
}

impl RunningSwell {
    pub fn settled(swell: Option<Swell>) -> Self {
        swell.map_or(Self::default(), |swell| Self {
            height: Ramp::at(swell.height),
            shape: shape_of(swell),
        })
    }

    pub fn follow(&mut self, wanted: Option<Swell>, seconds: f32, step: f32) {
        if self.height.value == 0.0 {
            self.shape = wanted.map(shape_of).unwrap_or_default();
        }
        let height = wanted
            .filter(|&wanted| shape_of(wanted) == self.shape)
            .map_or(0.0, |wanted| wanted.height);
        self.height
            .follow(height, seconds.max(LEAST_SWELL_SECONDS), step);
    }

    pub fn now(&self) -> Option<Swell> {
        (self.height.value != 0.0)
            .then(|| Swell::new(self.height.value as f32, self.shape.0, self.shape.1))
    }

    pub fn is_sound(&self) -> bool {
        // Rounding the period may have lowered the limit on its height a little.
        let lowered = |swell: Swell| Swell {
            height: 0.9 * swell.height,
            ..swell
        };
        self.height.is_within(3600.0)
            && self
                .now()
                .is_none_or(|swell| lowered(swell).check().is_ok())
    }
}

/// Whole steps, so that a value which creeps does not keep the swell down.
fn shape_of(swell: Swell) -> (f32, f32) {
    (
        (swell.period * 10.0).round() / 10.0,
        heading_of(swell.direction),
    )
}

pub(super) type Swells = [Option<Swell>; WaterSwells::MAX];

/// The least steepness of each band that moves the surface, which is what earlier winds have left in it.
#[derive(Serialize, Deserialize, Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct OldSea(pub [f32; DISPLACING_BANDS]);

impl OldSea {
    fn raised_by(wind_speed: f32) -> Self {
        Self(std::array::from_fn(|band| {
            spectrum::steepness(spectrum::wavelength(band), wind_speed)
        }))
    }

    /// A band lasts for a set number of its own periods, so a dying sea turns into a long, smooth swell.
    pub fn follow(&mut self, wind_speed: f32, calm_seconds: f32, step: f32) {
        for (band, (kept, raised)) in self
            .0
            .iter_mut()
            .zip(Self::raised_by(wind_speed).0)
            .enumerate()
        {
            let half_life =
                f64::from(calm_seconds) * (spectrum::wavelength(band) / CALM_LENGTH_M).sqrt();
            let left = (f64::from(*kept) * libm::exp2(-f64::from(step) / half_life)) as f32;
            *kept = if left > DEAD_STEEPNESS {
                left.max(raised)
            } else {
                raised
            };
        }
    }

    pub fn is_sound(&self) -> bool {
        self.0
            .iter()
            .all(|steepness| (0.0..0.1).contains(steepness))
    }
}
