//! An element of a circuit.

use std::collections::{BTreeMap, BTreeSet};

use bevy::prelude::*;
use bevy_sluice_core::file::{Problem, nearest};
use serde::{Deserialize, Serialize};

use super::{Action, Effect, OutputFormula};

/// Makes its entity an element of a circuit. Edits take effect on the next tick, and keep its memory.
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
#[component(clone_behavior = Custom(crate::cloning::clone_element))]
#[non_exhaustive]
#[type_path = "bevy_sluice_wiring"]
pub struct Wiring {
    /// What each input holds while it has no wire. One that is not listed holds 0.
    pub inputs: BTreeMap<String, f32>,
    /// How an input takes several wires. One that is not listed takes the last.
    pub merge: BTreeMap<String, Merge>,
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

    /// Has an input merge its wires.
    pub fn with_merge(mut self, input: impl Into<String>, merge: Merge) -> Self {
        self.merge.insert(input.into(), merge);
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
        if let Some(index) = self
            .actions
            .iter()
            .position(|action| action.threshold.is_nan())
        {
            return Err(Problem::new("`threshold` is not a number")
                .within("threshold")
                .within(index)
                .within("actions"));
        }
        self.try_visit(OutputFormula::check, Effect::check)
    }

    /// Visits every step of every formula, and every effect, until one is at fault.
    pub(crate) fn try_visit<'a>(
        &'a self,
        mut visit_step: impl FnMut(&'a OutputFormula) -> Result<(), Problem>,
        mut visit_effect: impl FnMut(&'a Effect) -> Result<(), Problem>,
    ) -> Result<(), Problem> {
        for (name, formula) in &self.outputs {
            formula
                .try_visit(0, &mut visit_step)
                .map_err(|problem| problem.within(name.as_str()).within("outputs"))?;
        }
        let mut visit_action = |action: &'a Action| {
            action
                .when
                .try_visit(0, &mut visit_step)
                .map_err(|problem| problem.within("when"))?;
            action
                .effects
                .iter()
                .enumerate()
                .try_for_each(|(index, effect)| {
                    let locate = |problem: Problem| problem.within(index).within("effects");
                    visit_effect(effect).map_err(locate)?;
                    effect
                        .formulas()
                        .into_iter()
                        .try_for_each(|(value, formula)| {
                            formula
                                .try_visit(0, &mut visit_step)
                                .map_err(|problem| locate(effect.locate(value, problem)))
                        })
                })
        };
        self.actions
            .iter()
            .enumerate()
            .try_for_each(|(index, action)| {
                visit_action(action).map_err(|problem| problem.within(index).within("actions"))
            })
    }

    /// Visits every step of every formula of a wiring that has passed its check.
    pub(crate) fn visit_steps<'a>(&'a self, mut visit: impl FnMut(&'a OutputFormula)) {
        let visit_step = |step| {
            visit(step);
            Ok(())
        };
        _ = self.try_visit(visit_step, |_| Ok(()));
    }

    pub(crate) fn visit_read_inputs<'a>(&'a self, mut visit: impl FnMut(&'a str)) {
        self.visit_steps(|step| {
            if let OutputFormula::Input(name) = step {
                visit(name);
            }
        });
    }

    /// The first of these names that no formula reads, though one reads a name like it.
    ///
    /// A game may read an input through `Signals` alone, so a name that is like no other passes.
    pub(crate) fn misspelt_input<'a>(
        &self,
        names: impl Iterator<Item = &'a String>,
    ) -> Option<String> {
        // Each name that nothing reads is compared with all that are read.
        const MOST_COMPARED: usize = 4;
        let mut names = names.peekable();
        names.peek()?;
        let mut read = BTreeSet::new();
        self.visit_read_inputs(|name| _ = read.insert(name));
        let read = Vec::from_iter(read);
        let unread = names.filter(|name| read.binary_search(&name.as_str()).is_err());
        unread.take(MOST_COMPARED).find_map(|name| {
            Some(format!(
                "nothing reads the input `{name}`: did you mean `{}`?",
                nearest(name, &read)?
            ))
        })
    }

    pub(crate) fn is_finite(&self) -> bool {
        let mut is_finite = self.inputs.values().all(|value| value.is_finite());
        self.visit_steps(|step| is_finite &= step.is_finite());
        is_finite
    }

    pub(crate) fn effects(&self) -> impl Iterator<Item = &Effect> {
        self.actions.iter().flat_map(|action| &action.effects)
    }
}

/// What an input makes of several wires. All but `Last` take every wire, whatever its circuit's priority.
#[derive(Reflect, Serialize, Deserialize, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[type_path = "bevy_sluice_wiring"]
pub enum Merge {
    /// The last listed, in the circuit of the highest priority.
    #[default]
    Last,
    /// Their sum.
    Sum,
    /// The largest.
    Max,
    /// The smallest.
    Min,
}
