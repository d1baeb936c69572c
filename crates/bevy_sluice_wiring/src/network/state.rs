//! An element's state by name, which outlives an edit, a save and a clone.

use std::collections::{BTreeMap, VecDeque};

use bevy::{platform::collections::HashMap, prelude::*};
use serde::{Deserialize, Serialize};

use super::{Network, memory::Memory, shape::Compiled, simd::finite_or_zero};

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

impl Network {
    pub fn state(&self, entity: Entity) -> Option<ElementState> {
        let element = self.elements.get(&entity)?;
        let chunk = &self.store.chunks[element.seat.chunk as usize];
        let memory = &chunk.memory[element.seat.lane * chunk.shape.memories..];
        let gates = &chunk.gates[element.seat.lane * element.actions.len()..];

        let fed = element
            .inputs
            .iter()
            .filter(|&&port| self.inputs[port].is_fed);
        let outputs = element.outputs.iter().map(|(port, share)| {
            let state = OutputState {
                value: self.output_value(*port),
                memory: memory[share.clone()].to_vec(),
            };
            (self.outputs.name(*port).1.to_owned(), state)
        });
        let actions = element
            .actions
            .iter()
            .zip(gates)
            .map(|(action, gate)| ActionState {
                fingerprint: action.fingerprint,
                high: gate.was_high,
                wait: gate.wait,
                memory: memory[action.memory.clone()].to_vec(),
            });
        Some(ElementState {
            inputs: fed
                .map(|&port| (self.inputs.name(port).1.to_owned(), self.input_value(port)))
                .collect(),
            outputs: outputs.collect(),
            actions: actions.collect(),
        })
    }
}

impl ElementState {
    pub fn output(&self, name: &str) -> Option<f32> {
        Some(self.outputs.get(name)?.value)
    }

    pub fn deliver(&mut self, input: &str, value: f32) {
        self.inputs.insert(input.to_owned(), value);
    }

    /// Outputs go on by name. Actions whose condition is unchanged find themselves, and the rest pair off in order.
    pub(super) fn resume_in(mut self, compiled: &mut Compiled) {
        for (name, row, share) in &compiled.outputs {
            if let Some(old) = self.outputs.remove(*name) {
                compiled.values[*row as usize] = finite_or_zero(old.value);
                Memory::carry_over(old.memory, &mut compiled.memory[share.clone()]);
            }
        }

        let mut alike: HashMap<u64, VecDeque<usize>> = HashMap::new();
        for (index, old) in self.actions.iter().enumerate() {
            alike.entry(old.fingerprint).or_default().push_back(index);
        }
        let mut old: Vec<_> = self.actions.into_iter().map(Some).collect();
        let found: Vec<_> = (compiled.actions.iter())
            .map(|action| old[alike.get_mut(&action.fingerprint)?.pop_front()?].take())
            .collect();
        let mut rest = old.into_iter().flatten();
        for ((action, gate), found) in compiled.actions.iter().zip(&mut compiled.gates).zip(found) {
            if let Some(old) = found.or_else(|| rest.next()) {
                gate.resume(old.high, old.wait);
                Memory::carry_over(old.memory, &mut compiled.memory[action.memory.clone()]);
            }
        }
    }
}
