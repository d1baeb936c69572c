//! An element's state by name, which outlives an edit, a save and a clone.

use std::collections::{BTreeMap, VecDeque};

use bevy::{platform::collections::HashMap, prelude::*};
use serde::{Deserialize, Serialize};

use super::{
    Network,
    batches::{Code, Stage},
    elements::Element,
    memory::Memory,
    op::{Op, finite_or_zero},
};

#[derive(Serialize, Deserialize, Clone, Debug, Default, PartialEq)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct ElementState {
    /// What wires have delivered. The other inputs hold their starting values.
    pub(super) inputs: BTreeMap<String, f32>,
    outputs: BTreeMap<String, OutputState>,
    actions: Vec<ActionState>,
}

#[derive(Serialize, Deserialize, Clone, Debug, PartialEq)]
#[serde(deny_unknown_fields)]
struct OutputState {
    value: f32,
    memory: Vec<Memory>,
}

#[derive(Serialize, Deserialize, Clone, Debug, PartialEq)]
#[serde(deny_unknown_fields)]
struct ActionState {
    fingerprint: u64,
    high: bool,
    wait: u32,
    memory: Vec<Memory>,
}

impl ElementState {
    pub fn output(&self, name: &str) -> Option<f32> {
        Some(self.outputs.get(name)?.value)
    }

    pub fn deliver(&mut self, input: &str, value: f32) {
        self.inputs.insert(input.to_owned(), value);
    }
}

impl Network {
    pub fn state(&self, entity: Entity) -> Option<ElementState> {
        let element = self.elements.get(&entity)?;
        let code = self.batches.code(element.seat);
        let memory = |ops| {
            memory_slots(ops)
                .map(|slot| self.store.memory[slot].clone())
                .collect()
        };

        let fed = element
            .inputs
            .iter()
            .filter(|&&port| self.inputs[port].is_fed);
        let outputs = element
            .outputs
            .iter()
            .zip(outputs(code))
            .map(|(&port, ops)| {
                let state = OutputState {
                    value: self.output_value(port),
                    memory: memory(ops),
                };
                (self.outputs.name(port).1.to_owned(), state)
            });
        let actions = element
            .actions
            .iter()
            .zip(actions(code))
            .map(|(action, (gate, ops))| ActionState {
                fingerprint: action.fingerprint,
                high: self.store.gates[gate].was_high,
                wait: self.store.gates[gate].wait,
                memory: memory(ops),
            });
        Some(ElementState {
            inputs: fed
                .map(|&port| (self.inputs.name(port).1.to_owned(), self.input_value(port)))
                .collect(),
            outputs: outputs.collect(),
            actions: actions.collect(),
        })
    }

    /// Outputs go on by name. Actions whose condition is unchanged find themselves, and the rest pair off in order.
    pub(super) fn resume(&mut self, element: &Element, mut state: ElementState) {
        let (code, store) = (self.batches.code(element.seat), &mut self.store);
        for (&port, ops) in element.outputs.iter().zip(outputs(code)) {
            if let Some(old) = state.outputs.remove(self.outputs.name(port).1) {
                store[self.outputs[port].cell] = finite_or_zero(old.value);
                Memory::carry_over(old.memory, memory_slots(ops), &mut store.memory);
            }
        }

        let mut alike: HashMap<u64, VecDeque<usize>> = HashMap::new();
        for (index, old) in state.actions.iter().enumerate() {
            alike.entry(old.fingerprint).or_default().push_back(index);
        }
        let mut old: Vec<_> = state.actions.into_iter().map(Some).collect();
        let found: Vec<_> = (element.actions.iter())
            .map(|action| old[alike.get_mut(&action.fingerprint)?.pop_front()?].take())
            .collect();
        let mut rest = old.into_iter().flatten();
        for ((gate, ops), found) in actions(code).zip(found) {
            if let Some(old) = found.or_else(|| rest.next()) {
                store.gates[gate].resume(old.high, old.wait);
                Memory::carry_over(old.memory, memory_slots(ops), &mut store.memory);
            }
        }
    }
}

/// The steps of each output.
fn outputs(code: &Code) -> impl Iterator<Item = &[Op]> {
    code.of(Stage::Compute)
        .split_inclusive(|op| matches!(op, Op::Store(_)))
}

/// The gate and the other steps of each action.
fn actions(code: &Code) -> impl Iterator<Item = (u32, &[Op])> {
    let actions = code
        .of(Stage::Dispatch)
        .split_inclusive(|op| matches!(op, Op::Gate(_)));
    actions.filter_map(|ops| match ops {
        [ops @ .., Op::Gate(gate)] => Some((*gate, ops)),
        _ => None,
    })
}

fn memory_slots(ops: &[Op]) -> impl Iterator<Item = u32> {
    ops.iter().filter_map(|op| match *op {
        Op::Remember { slot, .. } => Some(slot),
        _ => None,
    })
}
