//! Adding, replacing and removing elements and circuits, at a cost that follows the edit.

use bevy::{platform::collections::HashSet, prelude::*};

use super::{
    CompiledAction, CompiledEffect, Element, ElementId, Network, Writer,
    program::{Program, finite_or_zero},
    slots::SlotId,
};
use crate::{Circuit, Wiring};

impl Network {
    /// Compiles a checked `Wiring`. Values that its wires have delivered stay.
    pub fn set_element(&mut self, entity: Entity, wiring: &Wiring) {
        // Before the old one goes, so that the slots which both use live on.
        let mut element = self.compile(entity, wiring);
        let starts: Vec<(SlotId, f32)> = (wiring.inputs.iter())
            .map(|(name, &start)| (self.inputs.acquire(entity, name), finite_or_zero(start)))
            .collect();
        element
            .program
            .inputs
            .extend(starts.iter().map(|&(slot, _)| slot));
        self.remove_element(entity);

        let id = self.free_elements.pop().unwrap_or_else(|| {
            self.elements.push(None);
            (self.elements.len() - 1) as ElementId
        });
        for (slot, start) in starts {
            self.inputs.links[slot as usize].start = start;
        }
        for &slot in &element.program.inputs {
            let input = &mut self.inputs.links[slot as usize];
            input.owner = Some(id);
            if input.writers.is_empty() {
                self.inputs.values[slot as usize] = input.start;
            }
        }
        self.elements[id as usize] = Some(element);
        self.element_ids.insert(entity, id);
        self.to_compute.add(id);
        self.to_dispatch.add(id);
    }

    fn compile(&mut self, entity: Entity, wiring: &Wiring) -> Element {
        let mut program = Program::default();
        let mut slot_of = |name: &str| self.inputs.acquire(entity, name);
        let mut compile = |formula| program.compile(formula, &mut slot_of);
        let outputs = (wiring.outputs.iter())
            .map(|(name, formula)| (self.outputs.acquire(entity, name), compile(formula)))
            .collect();
        let actions = (wiring.actions.iter())
            .map(|action| CompiledAction {
                when: compile(&action.when),
                threshold: action.threshold,
                effects: (action.effects.iter())
                    .map(|effect| CompiledEffect {
                        effect: effect.clone(),
                        arguments: effect
                            .formulas()
                            .map(|(_, formula)| compile(formula))
                            .collect(),
                    })
                    .collect(),
            })
            .collect();
        Element {
            entity,
            program,
            outputs,
            actions,
        }
    }

    /// Its wires remain, and carry 0 from the next Transport.
    pub fn remove_element(&mut self, entity: Entity) {
        let Some(id) = self.element_ids.remove(&entity) else {
            return;
        };
        self.free_elements.push(id);
        let Some(element) = self.elements[id as usize].take() else {
            return;
        };
        for slot in element.program.inputs {
            let input = &mut self.inputs.links[slot as usize];
            (input.owner, input.start) = (None, 0.0);
            self.inputs.release(slot);
        }
        for (slot, _) in element.outputs {
            self.outputs.set(slot, 0.0);
            for &target in &self.outputs.links[slot as usize].targets {
                self.to_deliver.add(target);
            }
            self.outputs.release(slot);
        }
    }

    pub fn set_circuit(&mut self, entity: Entity, circuit: &Circuit) {
        let mut written = HashSet::new();
        let wires: Vec<(SlotId, SlotId)> = (circuit.wires.iter().rev())
            .filter(|wire| written.insert((wire.to, wire.input.as_str())))
            .map(|wire| {
                let source = self.outputs.acquire(wire.from, &wire.output);
                (source, self.inputs.acquire(wire.to, &wire.input))
            })
            .collect();
        self.remove_circuit(entity);

        for &(source, target) in &wires {
            self.inputs.links[target as usize].writers.push(Writer {
                circuit: entity,
                priority: circuit.priority,
                source,
            });
            self.outputs.links[source as usize].targets.push(target);
            self.to_deliver.add(target);
        }
        self.circuits.insert(entity, wires);
    }

    /// The inputs of a circuit that two circuits of the highest priority write.
    pub fn contested_inputs(&self, circuit: Entity) -> impl Iterator<Item = (Entity, &str)> {
        let targets = self
            .circuits
            .get(&circuit)
            .into_iter()
            .flatten()
            .map(|&(_, target)| target);
        let is_contested = |target: &SlotId| {
            let priorities = || {
                self.inputs.links[*target as usize]
                    .writers
                    .iter()
                    .map(|writer| writer.priority)
            };
            let highest = priorities().max();
            priorities()
                .filter(|&priority| Some(priority) == highest)
                .count()
                > 1
        };
        targets
            .filter(is_contested)
            .map(|target| self.inputs.name(target))
    }

    /// Its inputs return to their starting values at the next Transport.
    pub fn remove_circuit(&mut self, entity: Entity) {
        let wires = self.circuits.remove(&entity).unwrap_or_default();
        // Newest first, so that each is found at the end of a long list of targets.
        for (source, target) in wires.into_iter().rev() {
            let targets = &mut self.outputs.links[source as usize].targets;
            if let Some(index) = targets.iter().rposition(|&listed| listed == target) {
                targets.swap_remove(index);
            }
            let writers = &mut self.inputs.links[target as usize].writers;
            writers.retain(|writer| writer.circuit != entity);
            self.to_deliver.add(target);
            self.outputs.release(source);
            self.inputs.release(target);
        }
    }
}
