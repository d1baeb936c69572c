//! The state that all bodies share: the time, and the weather as the waves have felt it so far.

use bevy::math::{DVec2, Vec2};
use bevy_sluice_core::Digest;
use serde::{Deserialize, Serialize};

use super::{
    smoothstep,
    weather::{OldSea, RunningSwell, Swells, WindRamp},
};
use crate::{WaterSwells, WaterWeather, WaterWind};

/// How fast the felt wind may change, in m/s². Any faster, and the sea would rise quicker than its own waves move.
const WIND_ACCELERATION: f32 = 0.75;

/// A band cannot turn without its phase racing far out, so it fades, turns unseen and comes back.
const FADE_SECONDS: f32 = 2.5;

/// Bands turn in this many shifts, so that most of the sea is always there.
pub(super) const SHIFTS: usize = 3;

/// Headings are whole steps, so that a settled sea does not depend on how the wind got there.
const HEADING_STEP_DEGREES: f32 = 5.0;

/// Gust patterns cross the water at about this share of the wind's speed.
const GUST_SPEED_SHARE: f32 = 0.2;

#[derive(Serialize, Deserialize, Clone, Copy, Debug, PartialEq)]
pub(super) struct Shift {
    pub heading_degrees: f32,
    presence: f32,
}

impl Shift {
    /// The share of their amplitude that this shift's bands have.
    pub fn strength(self) -> f32 {
        smoothstep(0.0, 1.0, self.presence)
    }
}

/// The weather that a game asks for, with every value in range.
#[derive(Clone, Copy, Default)]
pub(crate) struct Wanted {
    pub wind: WaterWind,
    pub swells: Swells,
    pub weather: WaterWeather,
}

/// What the waves are made from. While this holds still, so do the wave tables.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Forcing {
    pub(super) wind: FeltWind,
    pub(super) swells: Swells,
    pub(super) old_sea: OldSea,
}

impl Forcing {
    pub fn steady(wind: WaterWind) -> Self {
        Self {
            wind: FeltWind::steady(wind),
            swells: Swells::default(),
            old_sea: OldSea::default(),
        }
    }
}
#[derive(Serialize, Deserialize, Clone, Copy, Debug, PartialEq)]
pub(super) struct FeltWind {
    pub(super) speed: f32,
    pub(super) shifts: [Shift; SHIFTS],
}

impl FeltWind {
    pub(super) fn steady(wind: WaterWind) -> Self {
        let shift = Shift {
            heading_degrees: heading_of(wind.direction),
            presence: 1.0,
        };
        Self {
            speed: wind.speed,
            shifts: [shift; SHIFTS],
        }
    }

    /// The way that the waves run. It is shorter than 1 while they turn.
    pub(super) fn heading(&self) -> Vec2 {
        let parts = self
            .shifts
            .map(|shift| Vec2::from_angle(shift.heading_degrees.to_radians()) * shift.strength());
        parts.iter().sum::<Vec2>() / SHIFTS as f32
    }
}

pub(super) fn heading_of(direction: f32) -> f32 {
    ((direction / HEADING_STEP_DEGREES).round() * HEADING_STEP_DEGREES).rem_euclid(360.0)
}

#[derive(Serialize, Deserialize, Clone, Debug)]
pub(crate) struct Sea {
    pub seconds: f64,
    wind: FeltWind,
    /// The shift whose turn it is to follow the wind.
    turning: usize,
    is_fading_out: bool,
    /// How far the gusts had been carried by `gusts_since`, which is when the wind last changed.
    gusts_before: DVec2,
    gusts_since: f64,
    /// This and the old sea are kept only while the game's [`WaterWeather`] asks for them.
    #[serde(default)]
    wind_ramp: Option<WindRamp>,
    #[serde(default)]
    old_sea: Option<OldSea>,
    #[serde(default)]
    swells: [RunningSwell; WaterSwells::MAX],
}

impl Sea {
    /// The sea after this weather has held for ever.
    pub fn settled(Wanted { wind, swells, .. }: Wanted, seconds: f64) -> Self {
        Self {
            wind_ramp: None,
            old_sea: None,
            swells: swells.map(RunningSwell::settled),
            seconds,
            wind: FeltWind::steady(wind),
            turning: 0,
            is_fading_out: false,
            gusts_before: DVec2::ZERO,
            gusts_since: 0.0,
        }
    }

    /// Moves on to `seconds`, by a tick of `step` seconds.
    pub fn advance(
        &mut self,
        Wanted {
            mut wind,
            swells,
            weather,
        }: Wanted,
        seconds: f64,
        step: f32,
    ) {
        let felt = self.felt_wind();
        self.wind_ramp =
            (weather.change_seconds > 0.0).then(|| self.wind_ramp.unwrap_or(WindRamp::at(felt)));
        if let Some(ramp) = &mut self.wind_ramp {
            wind = ramp.follow(wind, weather.change_seconds, step);
        }
        self.old_sea = (weather.calm_seconds > 0.0).then(|| self.old_sea.unwrap_or_default());
        if let Some(old_sea) = &mut self.old_sea {
            old_sea.follow(felt.speed, weather.calm_seconds, step);
        }
        for (swell, wanted) in self.swells.iter_mut().zip(swells) {
            swell.follow(wanted, weather.change_seconds, step);
        }
        if self.wind != FeltWind::steady(wind) {
            self.gusts_before = self.gusts_carried(self.seconds);
            self.gusts_since = self.seconds;
            self.ease_toward(wind, step);
        }
        self.seconds = seconds;
    }

    pub fn forcing(&self) -> Forcing {
        Forcing {
            wind: self.wind,
            swells: self.swells.map(|swell| swell.now()),
            old_sea: self.old_sea.unwrap_or_default(),
        }
    }

    pub fn felt_wind(&self) -> WaterWind {
        let degrees = self.wind.heading().to_angle().to_degrees();
        // Rounded, so that a settled wind has exactly the heading of its waves.
        WaterWind::new(
            self.wind.speed,
            ((degrees * 100.0).round() / 100.0).rem_euclid(360.0),
        )
    }

    fn ease_toward(&mut self, wind: WaterWind, step: f32) {
        let FeltWind { speed, shifts } = &mut self.wind;
        *speed = wind.speed.clamp(
            *speed - WIND_ACCELERATION * step,
            *speed + WIND_ACCELERATION * step,
        );

        let heading = heading_of(wind.direction);
        // Shifts take strict turns, or a wind that keeps veering would never get past the first.
        let shift = &mut shifts[self.turning];
        if shift.presence == 1.0 {
            self.is_fading_out = shift.heading_degrees != heading;
        }
        let change = if self.is_fading_out { -step } else { step };
        shift.presence = (shift.presence + change / FADE_SECONDS).clamp(0.0, 1.0);
        if shift.presence == 0.0 {
            shift.heading_degrees = heading;
            self.is_fading_out = false;
        } else if shift.presence == 1.0 {
            self.turning = (self.turning + 1) % SHIFTS;
        }
    }

    /// How far the wind has carried its gust patterns, in metres.
    pub fn gusts_carried(&self, seconds: f64) -> DVec2 {
        let velocity = self.wind.heading() * self.wind.speed * GUST_SPEED_SHARE;
        self.gusts_before + velocity.as_dvec2() * (seconds - self.gusts_since)
    }

    /// Validates a deserialised sea.
    pub fn is_sound(&self) -> bool {
        let is_sound = |shift: &Shift| {
            shift.heading_degrees.is_finite() && (0.0..=1.0).contains(&shift.presence)
        };
        self.turning < SHIFTS
            && WaterWind::new(self.wind.speed, 0.0).check().is_ok()
            && self.wind.shifts.iter().all(is_sound)
            && self.wind_ramp.is_none_or(|ramp| ramp.is_sound())
            && self.old_sea.is_none_or(|old_sea| old_sea.is_sound())
            && self.swells.iter().all(RunningSwell::is_sound)
            && (self.seconds + self.gusts_since + self.gusts_before.element_sum()).is_finite()
    }

    pub fn digest(&self, digest: &mut Digest) {
        digest.floats(&[self.wind.speed]);
        for shift in self.wind.shifts {
            digest.floats(&[shift.heading_degrees, shift.presence]);
        }
        for swell in self.swells.iter().filter_map(RunningSwell::now) {
            digest.floats(&[swell.height, swell.period, swell.direction]);
        }
        self.old_sea
            .iter()
            .for_each(|old_sea| digest.floats(&old_sea.0));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_wind_blends_in_at_its_stated_rates_and_ends_as_if_it_had_always_blown() {
        let [before, wanted] =
            [WaterWind::new(3.0, 0.0), WaterWind::new(12.0, 91.0)].map(|wind| Wanted {
                wind,
                ..Wanted::default()
            });
        let mut sea = Sea::settled(before, 0.0);
        for tick in 1..=20 * 60 {
            sea.advance(wanted, f64::from(tick) / 60.0, 1.0 / 60.0);
            let expected = (3.0 + 0.75 * tick as f32 / 60.0).min(12.0);
            assert!((sea.wind.speed - expected).abs() < 1e-2 && sea.is_sound());
        }
        assert_eq!(sea.wind, FeltWind::steady(WaterWind::new(12.0, 90.0)));
    }
}
