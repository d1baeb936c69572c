//! An element of a circuit.

use std::collections::BTreeMap;

use bevy::prelude::*;
use bevy_sluice_core::file::Problem;
use serde::{Deserialize, Serialize};

use super::{Effect, OutputFormula};

/// Makes its entity an element of a circuit. Edits take effect on the next tick.
///
/// ```
/// # use bevy_sluice_wiring::{Wiring, input};
/// let dimmer = Wiring::default()
///     .with_input("gain", 0.5)
///     .with_output("level", input("in") * input("gain"));
/// ```
#[derive(Component, Reflect, Serialize, Deserialize, Clone, Debug, Default, PartialEq)]
#[reflect(Component, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[require(Transform)]
#[non_exhaustive]
pub struct Wiring {
    /// What each input holds while it has no wire. One that is not listed holds 0.
    pub inputs: BTreeMap<String, f32>,
    /// The values that wires can carry away.
    pub outputs: BTreeMap<String, OutputFormula>,
    /// What the element does.
    pub actions: Vec<Action>,
}

impl Wiring {
    /// Gives an input its starting value.
    pub fn with_input(mut self, name: impl Into<String>, value: f32) -> Self {
        self.set_input(name, value);
        self
    }

    /// Adds an output.
    pub fn with_output(
        mut self,
        name: impl Into<String>,
        formula: impl Into<OutputFormula>,
    ) -> Self {
        self.outputs.insert(name.into(), formula.into());
        self
    }

    /// Adds an action.
    pub fn with_action(mut self, action: Action) -> Self {
        self.actions.push(action);
        self
    }

    /// Sets what an input holds while it has no wire.
    pub fn set_input(&mut self, name: impl Into<String>, value: f32) {
        self.inputs.insert(name.into(), value);
    }

    pub(crate) fn check(&self) -> Result<(), Problem> {
        for (name, formula) in &self.outputs {
            formula
                .check()
                .map_err(|problem| problem.within(name.as_str()).within("outputs"))?;
        }
        for (index, action) in self.actions.iter().enumerate() {
            action
                .check()
                .map_err(|problem| problem.within(index).within("actions"))?;
        }
        Ok(())
    }

    /// Only for a wiring that has passed its check.
    pub(crate) fn is_finite(&self) -> bool {
        self.inputs.values().all(|value| value.is_finite())
            && self.formulas().all(OutputFormula::is_finite)
    }

    pub(crate) fn formulas(&self) -> impl Iterator<Item = &OutputFormula> {
        let of_actions = self.actions.iter().flat_map(|action| {
            let of_effects = action.effects.iter().flat_map(Effect::formulas);
            std::iter::once(&action.when).chain(of_effects.map(|(_, formula)| formula))
        });
        self.outputs.values().chain(of_actions)
    }
}

/// Effects that fire on every tick that a formula is at or above a threshold.
#[derive(Reflect, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[reflect(Default)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Action {
    /// Worked out on the inputs that this tick has just delivered.
    pub when: OutputFormula,
    /// Default 1.
    #[serde(default = "default_threshold")]
    pub threshold: f32,
    /// Fired in order.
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
            effects: Vec::new(),
        }
    }

    /// Sets the threshold.
    pub fn with_threshold(self, threshold: f32) -> Self {
        Self { threshold, ..self }
    }

    /// Adds an effect.
    pub fn with_effect(mut self, effect: Effect) -> Self {
        self.effects.push(effect);
        self
    }

    fn check(&self) -> Result<(), Problem> {
        if self.threshold.is_nan() {
            return Err(Problem::new("`threshold` is not a number").within("threshold"));
        }
        self.when
            .check()
            .map_err(|problem| problem.within("when"))?;
        self.effects
            .iter()
            .enumerate()
            .try_for_each(|(index, effect)| {
                effect
                    .check()
                    .map_err(|problem| problem.within(index).within("effects"))
            })
    }
}

impl Default for Action {
    fn default() -> Self {
        Self::when(0.0)
    }
}
