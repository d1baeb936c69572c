//! Adds, replaces, freezes and removes elements, at a cost that follows the element and its wires.

use bevy::prelude::*;
use smallvec::SmallVec;

use super::{
    Catalog, ElementState, Network,
    batches::{Seat, Stage},
    compiler::CompiledAction,
    op::{Op, finite_or_zero},
    ports::PortId,
    store::Cell,
};
use crate::Wiring;

#[derive(Clone)]
pub(super) struct Element {
    pub seat: Seat,
    pub context: ElementContext,
    pub is_paused: bool,
    /// Its inputs, in the order of reading.
    pub inputs: SmallVec<[PortId; 4]>,
    pub outputs: SmallVec<[PortId; 4]>,
    pub actions: Box<[CompiledAction]>,
    /// The kind and the reading of each use of a sensor.
    pub sensors: Box<[(usize, Cell)]>,
}

/// What the world says of an element, apart from its `Wiring`.
#[derive(Clone, Copy)]
pub(crate) struct ElementContext {
    /// Orders the effects of different elements.
    pub rank: u64,
    pub is_disabled: bool,
}

impl Network {
    /// Compiles a checked `Wiring`. It goes on from `restored`, or else from its present state.
    ///
    /// Returns whether it lists an input that none of its formulas reads.
    pub fn set_element(
        &mut self,
        entity: Entity,
        wiring: &Wiring,
        context: ElementContext,
        restored: Option<ElementState>,
        catalog: &Catalog,
    ) -> bool {
        self.outdate_copy();
        // Before the old one goes, so that the ports which both use live on.
        let compiled = self.compile(entity, wiring, catalog);
        let is_paused = self.elements.get(&entity).is_some_and(|old| old.is_paused);
        let is_restored = restored.is_some();
        let state = restored.or_else(|| self.state(entity));
        let pulses = if is_restored {
            Vec::new()
        } else {
            self.waiting_pulses(entity)
        };
        self.remove_element(entity);

        let seat = self.batches.take_seat(compiled.code);
        for &(name, port) in &compiled.inputs {
            let input = &mut self.inputs[port];
            input.start = finite_or_zero(wiring.inputs.get(name).copied().unwrap_or_default());
            input.merge = wiring.merge.get(name).copied().unwrap_or_default();
            let delivered = match &state {
                Some(state) if is_restored => state.inputs.get(name).copied(),
                _ => input.is_fed.then_some(self.store[input.cell]),
            };
            input.is_fed = delivered.is_some();
            self.store[input.cell] = delivered.map_or(input.start, finite_or_zero);
            self.store.readers[input.cell.index()] = seat;
            self.to_relink.add(port);
        }
        for &port in &compiled.outputs {
            self.outputs[port].is_computed = true;
            self.relink_targets(port);
        }
        let sensors = compiled.sensors.into_iter().map(|(cell, call)| {
            let kind = call.kind;
            self.store.readers[cell.index()] = seat;
            self.listen(entity, cell, call);
            (kind, cell)
        });
        let element = Element {
            seat,
            context,
            is_paused,
            inputs: compiled.inputs.iter().map(|&(_, port)| port).collect(),
            outputs: compiled.outputs,
            actions: compiled.actions.into(),
            sensors: sensors.collect(),
        };
        if let Some(state) = state {
            self.resume(&element, state);
        }
        self.resume_pulses(entity, pulses);
        self.batches
            .set_frozen(seat, is_paused || context.is_disabled);
        self.elements.insert(entity, element);
        compiled.read_inputs < compiled.inputs.len()
    }

    /// Its wires remain, and carry 0 from the next Transport.
    pub fn remove_element(&mut self, entity: Entity) {
        let Some(element) = self.elements.remove(&entity) else {
            return;
        };
        self.outdate_copy();
        for &port in &element.inputs {
            let input = &mut self.inputs[port];
            (input.start, input.merge) = default();
            self.store.readers[input.cell.index()] = Seat::NONE;
            self.release_input(port);
        }
        for &port in &element.outputs {
            self.outputs[port].is_computed = false;
            self.store[self.outputs[port].cell] = 0.0;
            self.relink_targets(port);
            self.release_output(port);
        }
        self.stop_listening(entity, &element);
        let code = self.batches.leave_seat(element.seat);
        for &op in code.all() {
            match op {
                Op::Sine(slot) => _ = self.store.waves.remove(slot),
                Op::Remember { slot, .. } => _ = self.store.memory.remove(slot),
                Op::Gate(slot) => _ = self.store.gates.remove(slot),
                _ => {}
            }
        }
        // The cells of outputs are their ports', and those of effects are the element's own.
        for &op in code.of(Stage::Dispatch) {
            if let Op::Store(cell) = op {
                self.store.remove_cell(cell);
            }
        }
    }

    fn relink_targets(&mut self, output: PortId) {
        self.outputs[output]
            .targets
            .iter()
            .for_each(|&target| self.to_relink.add(target));
    }

    pub fn is_paused(&self, entity: Entity) -> bool {
        self.elements
            .get(&entity)
            .is_some_and(|element| element.is_paused)
    }

    pub fn set_paused(&mut self, entity: Entity, is_paused: bool) {
        self.freeze(entity, is_paused, |element| &mut element.is_paused);
    }

    pub fn set_disabled(&mut self, entity: Entity, is_disabled: bool) {
        self.freeze(entity, is_disabled, |element| {
            &mut element.context.is_disabled
        });
    }

    /// A frozen element takes no part in any stage, and its outputs hold.
    fn freeze(&mut self, entity: Entity, is_on: bool, reason: fn(&mut Element) -> &mut bool) {
        if let Some(element) = self.elements.get_mut(&entity)
            && std::mem::replace(reason(element), is_on) != is_on
        {
            self.batches.set_frozen(
                element.seat,
                element.is_paused || element.context.is_disabled,
            );
            element
                .inputs
                .iter()
                .for_each(|&port| self.to_relink.add(port));
            self.outdate_copy();
        }
    }
}
