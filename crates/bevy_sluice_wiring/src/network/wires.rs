//! Adds and removes circuits, at a cost that follows their own wires.

use bevy::{platform::collections::hash_map::Entry, prelude::*};
use smallvec::SmallVec;

use super::{Network, batches::Seat, ports::PortId, store::Cell};
use crate::{Circuit, Merge};

#[derive(Default, Clone)]
pub(super) struct Input {
    pub cell: Cell,
    pub start: f32,
    pub merge: Merge,
    /// Whether it had a wire at the last Transport.
    pub is_fed: bool,
    pub junction: Option<u32>,
    /// The wires of one circuit lie together, as they are listed.
    pub writers: SmallVec<[Writer; 1]>,
}

#[derive(Clone, Copy)]
pub(super) struct Writer {
    circuit: Entity,
    /// Which of the circuit's edits it belongs to.
    revision: u64,
    priority: i32,
    pub source: PortId,
}

#[derive(Default, Clone)]
pub(super) struct Output {
    pub cell: Cell,
    /// Whether an element has this output.
    pub is_computed: bool,
    /// The inputs that its wires lead to, each once.
    pub targets: SmallVec<[PortId; 4]>,
}

#[derive(Clone)]
pub(super) struct CompiledCircuit {
    revision: u64,
    /// Each wire, as (output, input).
    wires: Vec<(PortId, PortId)>,
}

/// All the wires from one output to one input.
#[derive(Clone)]
pub(super) struct Link {
    wires: u32,
    /// The input's place among the output's targets.
    slot: u32,
}

impl Input {
    /// The wires that count: all if it merges, else the last of each circuit of the highest priority.
    pub fn feeds(&self) -> impl Iterator<Item = &Writer> {
        let highest = self.writers.iter().map(|writer| writer.priority).max();
        let is_merged = self.merge != Merge::Last;
        (self
            .writers
            .chunk_by(move |a, b| !is_merged && a.circuit == b.circuit))
        .filter_map(<[_]>::last)
        .filter(move |writer| is_merged || Some(writer.priority) == highest)
    }
}

impl Network {
    pub fn set_circuit(&mut self, entity: Entity, circuit: &Circuit) {
        // Before the old ones go, so that the ports which both use live on.
        let wires: Vec<(PortId, PortId)> = (circuit.wires.iter())
            .map(|wire| {
                (
                    self.acquire_output(wire.from, &wire.output),
                    self.acquire_input(wire.to, &wire.input),
                )
            })
            .collect();
        self.remove_circuit(entity);
        self.outdate_copy();
        self.revision += 1;
        self.links
            .reserve(wires.len().saturating_sub(self.links.len()));
        for &(source, target) in &wires {
            self.inputs[target].writers.push(Writer {
                circuit: entity,
                revision: self.revision,
                priority: circuit.priority,
                source,
            });
            let targets = &mut self.outputs[source].targets;
            let link = self.links.entry((source, target)).or_insert_with(|| {
                targets.push(target);
                Link {
                    wires: 0,
                    slot: targets.len() as u32 - 1,
                }
            });
            link.wires += 1;
            self.to_relink.add(target);
        }
        self.circuits.insert(
            entity,
            CompiledCircuit {
                revision: self.revision,
                wires,
            },
        );
    }

    /// Its inputs return to their starting values at the next Transport.
    pub fn remove_circuit(&mut self, entity: Entity) {
        let Some(circuit) = self.circuits.remove(&entity) else {
            return;
        };
        self.outdate_copy();
        for (source, target) in circuit.wires {
            self.unlink(source, target);
            self.to_prune.add(target);
            self.release_output(source);
            self.release_input(target);
        }
    }

    fn unlink(&mut self, source: PortId, target: PortId) {
        let Entry::Occupied(mut link) = self.links.entry((source, target)) else {
            return;
        };
        link.get_mut().wires -= 1;
        if link.get().wires == 0 {
            let (slot, targets) = (link.remove().slot, &mut self.outputs[source].targets);
            targets.swap_remove(slot as usize);
            if let Some(moved) = targets
                .get(slot as usize)
                .and_then(|&moved| self.links.get_mut(&(source, moved)))
            {
                moved.slot = slot;
            }
        }
    }

    /// Call it after a tick's edits of circuits. It makes one pass over each input's wires, however many circuits left it.
    pub fn prune_wires(&mut self) {
        while let Some(port) = self.to_prune.pop() {
            let is_live = |writer: &mut Writer| {
                self.circuits
                    .get(&writer.circuit)
                    .is_some_and(|circuit| circuit.revision == writer.revision)
            };
            self.inputs[port].writers.retain(is_live);
        }
    }

    /// Whether an element reads or lists an input.
    pub fn has_input(&self, entity: Entity, name: &str) -> bool {
        self.inputs
            .find(entity, name)
            .is_some_and(|port| self.is_read(port))
    }

    fn is_read(&self, input: PortId) -> bool {
        self.store.readers[self.inputs[input].cell.index()] != Seat::NONE
    }

    /// The indices of a circuit's wires that lack an element's output at one end, or its input at the other.
    pub fn loose_wires(&self, circuit: Entity) -> impl Iterator<Item = usize> {
        let wires = self
            .circuits
            .get(&circuit)
            .into_iter()
            .flat_map(|circuit| &circuit.wires);
        wires.enumerate().filter_map(|(index, &(source, target))| {
            (!self.outputs[source].is_computed || !self.is_read(target)).then_some(index)
        })
    }

    pub(super) fn acquire_input(&mut self, entity: Entity, name: &str) -> PortId {
        self.inputs.acquire(entity, name, || Input {
            cell: self.store.add_cell(),
            ..default()
        })
    }

    pub(super) fn acquire_output(&mut self, entity: Entity, name: &str) -> PortId {
        let port = self.outputs.acquire(entity, name, || Output {
            cell: self.store.add_cell(),
            ..default()
        });
        self.store.ports[self.outputs[port].cell.index()] = port;
        port
    }

    pub(super) fn release_input(&mut self, port: PortId) {
        match self.inputs.release(port) {
            Some(input) => {
                self.remove_junction(input.junction);
                self.store.remove_cell(input.cell);
            }
            None => self.to_relink.add(port),
        }
    }

    pub(super) fn release_output(&mut self, port: PortId) {
        if let Some(output) = self.outputs.release(port) {
            self.store.remove_cell(output.cell);
        }
    }

    /// The inputs, of those edited since the last Transport, that two circuits of the highest priority write.
    pub fn contested_inputs(&self) -> impl Iterator<Item = (Entity, &str)> {
        let is_contested =
            |input: &Input| input.merge == Merge::Last && input.feeds().nth(1).is_some();
        self.to_relink
            .iter()
            .filter(move |&port| is_contested(&self.inputs[port]))
            .map(|port| self.inputs.name(port))
    }
}
