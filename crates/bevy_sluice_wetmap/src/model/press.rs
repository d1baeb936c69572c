//! A sole or a tyre on the ground. It takes liquid from where there is more than on itself, and leaves it where there is less.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    Grid,
    brush::{lumps, round},
};
use crate::Liquid;

/// The thickest film that a tread holds, as an amount.
const THICKEST: f32 = 640.0;

/// The share of the difference that one touch takes up, and that one leaves.
const TAKEN: f32 = 0.7;
const LEFT: f32 = 0.28;

/// The most that a print holds. More would spread, and blur its pattern.
const CRISP: f32 = 100.0;

/// A tread with less than this amount on it is dry.
const DAMP: f32 = 20.0;

#[derive(Reflect, Serialize, Deserialize, Clone, Copy, Debug, PartialEq)]
#[type_path = "bevy_sluice_wetmap"]
pub(crate) enum Pattern {
    Shoe,
    Tyre,
    Drag,
}

/// The patch that a tread touches. Lengths are in metres.
#[derive(Clone, Copy)]
pub(crate) struct Print {
    pub pattern: Pattern,
    pub centre: Vec3,
    pub normal: Vec3,
    pub forward: Vec3,
    /// Across and along.
    pub half_size: Vec2,
    /// The way that it has come to the centre, by which a pattern goes on from print to print.
    pub travelled: f32,
}

impl Print {
    pub(super) fn share_at(&self, point: Vec3, texel: f32) -> f32 {
        let offset = point - self.centre;
        let place = vec2(
            offset.dot(self.forward.cross(self.normal)),
            offset.dot(self.forward),
        );
        let Vec2 {
            x: width,
            y: length,
        } = self.half_size;
        let wave = |phase: f32| 2.0 * (phase.rem_euclid(1.0) - 0.5).abs();
        let groove = |phase: f32| (4.0 * wave(phase) - 0.8).clamp(0.0, 1.0);
        // A track is laid end to end, so that no texel is pressed twice.
        let track =
            f32::from((-length..length).contains(&place.y)) * round(place.x.abs(), width, texel);
        match self.pattern {
            _ if offset.dot(self.normal).abs() > width.max(2.0 * texel) => 0.0,
            Pattern::Shoe => {
                let pad = |middle: f32, radii: Vec2| {
                    round(
                        ((place - Vec2::Y * middle) / radii).length() * radii.x,
                        radii.x,
                        texel,
                    )
                };
                let sole = pad(0.36 * length, vec2(width, 0.64 * length));
                let heel = pad(-0.7 * length, vec2(0.78 * width, 0.3 * length));
                heel.max(sole * (0.35 + 0.65 * groove(place.y / (4.0 * texel).max(0.03))))
            }
            Pattern::Tyre => {
                track
                    * groove(
                        (self.travelled + place.y + place.x.abs()) / (5.0 * texel).max(0.3 * width),
                    )
            }
            Pattern::Drag => {
                let (across, along) = (place.x / texel, self.travelled + place.y);
                let streaks = lumps(vec2(across / 2.3, 0.9 * along))
                    + lumps(vec2(across / 9.0, 1.7 * along + 50.0));
                track * (0.9 * streaks - 0.3).clamp(0.15, 1.0)
            }
        }
    }
}

/// The liquid on a tread.
#[derive(Serialize, Deserialize, Clone, Copy, Debug, PartialEq)]
pub(crate) struct Load {
    pub liquid: Liquid,
    /// The square metres that it would cover fully.
    pub area: f32,
    pub age: u16,
}

impl Load {
    /// All that a tread of so many square metres holds.
    pub fn full(liquid: Liquid, tread_area: f32) -> Self {
        Self {
            liquid,
            area: THICKEST / 255.0 * tread_area,
            age: 0,
        }
    }
}

pub(crate) struct Press {
    pub print: Print,
    pub load: Load,
    /// The amount that lay on the tread when it came down.
    film: f32,
    /// What the texels have added to the load. It is kept apart, so that their order does not matter.
    change: i64,
    /// Of what was picked up: the most of one other liquid, and the amount and its age times the amount.
    other: Option<(Liquid, u32)>,
    picked: [u64; 2],
}

/// The steps of [`Press::change`] in a square metre of an amount of one.
const STEPS: f32 = 1e12;

impl Press {
    pub fn new(print: Print, load: Load, tread_area: f32) -> Self {
        Self {
            print,
            load,
            film: load.area / tread_area * 255.0,
            change: 0,
            other: None,
            picked: [0; 2],
        }
    }

    pub(super) fn is_loaded(&self) -> bool {
        self.film > DAMP
    }

    /// Says how much it takes of an amount and its age, for the caller to take off the texel.
    pub(super) fn pick_up(
        &mut self,
        liquid: Liquid,
        (amount, age): (u32, u16),
        share: f32,
        area: f32,
    ) -> u32 {
        let taken = (((amount as f32).min(THICKEST) - self.film) * TAKEN * share) as u32;
        self.change += i64::from(taken) * (area * STEPS) as i64;
        self.picked = [
            self.picked[0] + u64::from(taken),
            self.picked[1] + u64::from(taken) * u64::from(age),
        ];
        self.other = self
            .other
            .into_iter()
            .chain((taken > 0).then_some((liquid, taken)))
            .max_by_key(|&(liquid, taken)| (taken, liquid));
        taken
    }

    /// `area` is the texel's, in square metres.
    pub(super) fn trade_film(&mut self, grid: &mut Grid, index: usize, share: f32, area: f32) {
        let held = grid.wet[index];
        if f32::from(held) > self.film {
            let liquid = grid.palette[usize::from(grid.liquid[index])];
            let taken = self.pick_up(liquid, (held.into(), grid.age[index]), share, area);
            grid.rinse(index, taken as u8, false);
        } else if let Some(liquid) = self
            .is_loaded()
            .then(|| grid.number_of(self.load.liquid))
            .flatten()
        {
            let left = ((((self.film - f32::from(held)) * LEFT).min(CRISP) * share + 0.5) as u8)
                .min(u8::MAX - held);
            grid.pour(index, liquid, left, self.load.age);
            self.change -= i64::from(left) * (area * STEPS) as i64;
        }
    }

    /// The load once it is lifted. What it has just picked up lies on top.
    pub fn lift(self) -> Load {
        let area = (self.load.area + self.change as f32 / STEPS / 255.0).max(0.0);
        match self.other.filter(|_| self.change > 0) {
            Some((liquid, _)) => Load {
                liquid,
                area,
                age: (self.picked[1] / self.picked[0]) as u16,
            },
            None => Load { area, ..self.load },
        }
    }
}
