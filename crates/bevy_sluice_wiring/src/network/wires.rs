//! Adds and removes circuits, at a cost that follows their own wires.

use bevy::prelude::*;
use smallvec::SmallVec;

use super::{Network, ports::PortId, store::Cell};
use crate::{Circuit, Merge};

#[derive(Default)]
pub(super) struct Input {
    /// `None` while no element reads or lists it.
    pub cell: Option<Cell>,
    /// Its value while it has no cell.
    pub unread: f32,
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
    priority: i32,
    pub source: PortId,
}

#[derive(Default)]
pub(super) struct Output {
    pub cell: Cell,
    /// The inputs that its wires lead to.
    pub targets: SmallVec<[PortId; 4]>,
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
                    self.outputs.acquire(wire.from, &wire.output),
                    self.inputs.acquire(wire.to, &wire.input),
                )
            })
            .collect();
        self.remove_circuit(entity);
        for &(source, target) in &wires {
            self.inputs[target].writers.push(Writer {
                circuit: entity,
                priority: circuit.priority,
                source,
            });
            self.outputs[source].targets.push(target);
            self.to_relink.add(target);
        }
        self.circuits.insert(entity, wires);
    }

    /// Its inputs return to their starting values at the next Transport.
    pub fn remove_circuit(&mut self, entity: Entity) {
        let mut wires = self.circuits.remove(&entity).unwrap_or_default();
        // One pass over each port's list, however many of the wires it has.
        wires.sort_unstable_by_key(|&(_, target)| target);
        for into_one in wires.chunk_by(|a, b| a.1 == b.1) {
            self.inputs[into_one[0].1]
                .writers
                .retain(|writer| writer.circuit != entity);
        }
        wires.sort_unstable();
        for from_one in wires.chunk_by(|a, b| a.0 == b.0) {
            let targets = &mut self.outputs[from_one[0].0].targets;
            targets.sort_unstable();
            let mut leaving = from_one.iter().map(|&(_, target)| target).peekable();
            targets.retain(|target| leaving.next_if_eq(target).is_none());
        }
        for (source, target) in wires {
            self.outputs.release(source);
            self.release_input(target);
        }
    }

    pub(super) fn release_input(&mut self, port: PortId) {
        match self.inputs.release(port) {
            Some(input) => self.remove_junction(input.junction),
            None => self.to_relink.add(port),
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
