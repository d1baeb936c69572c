//! When effects fire.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Effect, OutputFormula};

/// Effects that fire by a formula: unless told otherwise, on every tick that it is at or above a threshold.
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice_wiring::*};
/// let ring = Effect::Send { name: "ring".into(), value: constant(1.0) };
/// let once_for_each_press = Action::when(input("button")).with_fire(FireMode::Rising).with_effect(ring);
/// ```
#[derive(Reflect, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[reflect(Default)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
#[type_path = "bevy_sluice_wiring"]
pub struct Action {
    /// Worked out on the inputs that this tick has just delivered.
    pub when: OutputFormula,
    /// The action is high while `when` is at or above this. Default 1.
    #[serde(default = "default_threshold")]
    pub threshold: f32,
    /// The ticks on which it fires. Default `While`.
    #[serde(default)]
    pub fire: FireMode,
    /// The fewest ticks from one firing to the next. An edge that comes sooner is lost. Default 0.
    #[serde(default)]
    pub cooldown: u32,
    /// What it fires. Of two that set the same thing, the later wins.
    pub effects: Vec<Effect>,
}

fn default_threshold() -> f32 {
    1.0
}

impl Action {
    /// An action that fires while `formula` is 1 or more.
    pub fn when(formula: impl Into<OutputFormula>) -> Self {
        Self {
            when: formula.into(),
            threshold: default_threshold(),
            fire: FireMode::While,
            cooldown: 0,
            effects: Vec::new(),
        }
    }

    /// Sets the threshold.
    pub fn with_threshold(self, threshold: f32) -> Self {
        Self { threshold, ..self }
    }

    /// Sets [`fire`](Self::fire).
    pub fn with_fire(self, fire: FireMode) -> Self {
        Self { fire, ..self }
    }

    /// Sets [`cooldown`](Self::cooldown).
    pub fn with_cooldown(self, cooldown: u32) -> Self {
        Self { cooldown, ..self }
    }

    /// Adds an effect.
    pub fn with_effect(mut self, effect: Effect) -> Self {
        self.effects.push(effect);
        self
    }
}

impl Default for Action {
    fn default() -> Self {
        Self::when(0.0)
    }
}

/// The ticks on which an [`Action`] fires. Its formula is high while at or above the threshold, and starts low.
#[derive(Reflect, Serialize, Deserialize, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[type_path = "bevy_sluice_wiring"]
pub enum FireMode {
    /// Every tick that it is high.
    #[default]
    While,
    /// The tick that it turns high.
    Rising,
    /// The tick that it turns low.
    Falling,
}
