//! Adds, replaces, freezes and removes elements, at a cost that follows the element and its wires.

use std::ops::Range;

use bevy::prelude::*;
use smallvec::SmallVec;

use super::{
    Catalog, ElementState, Network,
    ports::PortId,
    shape::{Compiled, CompiledAction},
    simd::finite_or_zero,
    store::ChunkSlot,
};
use crate::Wiring;

#[derive(Clone)]
pub(super) struct Element {
    pub seat: ChunkSlot,
    pub context: ElementContext,
    pub is_paused: bool,
    /// Its inputs, in the order of their rows.
    pub inputs: SmallVec<[PortId; 4]>,
    /// Its outputs, each with its share of the memory.
    pub outputs: Box<[(PortId, Range<usize>)]>,
    pub actions: Box<[CompiledAction]>,
    pub sensor_kinds: Box<[usize]>,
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
    pub fn set_element(
        &mut self,
        entity: Entity,
        wiring: &Wiring,
        context: ElementContext,
        restored: Option<ElementState>,
        catalog: &Catalog,
    ) {
        self.outdate_copy();
        let mut compiled = Compiled::new(wiring, catalog);
        // Before the old one goes, so that the ports which both use live on.
        let inputs: SmallVec<_> = compiled
            .inputs
            .iter()
            .map(|name| self.inputs.acquire(entity, name))
            .collect();
        let outputs: Box<[_]> = compiled
            .outputs
            .iter()
            .map(|(name, _, memory)| (self.outputs.acquire(entity, name), memory.clone()))
            .collect();
        let is_paused = self.elements.get(&entity).is_some_and(|old| old.is_paused);
        let is_restored = restored.is_some();
        let state = restored.or_else(|| self.state(entity)).unwrap_or_default();
        let pulses = if is_restored {
            Vec::new()
        } else {
            self.waiting_pulses(entity)
        };
        self.remove_element(entity);

        for ((&port, &name), value) in inputs
            .iter()
            .zip(&compiled.inputs)
            .zip(&mut compiled.values)
        {
            let input = &mut self.inputs[port];
            input.start = finite_or_zero(wiring.inputs.get(name).copied().unwrap_or_default());
            input.merge = wiring.merge.get(name).copied().unwrap_or_default();
            let delivered = match is_restored {
                true => state.inputs.get(name).copied(),
                false => input.is_fed.then_some(input.unread),
            };
            input.is_fed = delivered.is_some();
            *value = delivered.map_or(input.start, finite_or_zero);
        }
        state.resume_in(&mut compiled);

        let seat = self.store.take_seat(
            entity,
            compiled.shape,
            &compiled.values,
            compiled.memory,
            compiled.gates,
        );
        for (row, &port) in (0..).zip(&inputs) {
            self.inputs[port].cell = Some(self.store.cell(seat, row));
            self.to_relink.add(port);
        }
        for (&(port, _), &(_, row, _)) in outputs.iter().zip(&compiled.outputs) {
            let cell = self.store.cell(seat, row);
            self.store.ports.as_flattened_mut()[cell.index()] = port;
            self.outputs[port].cell = cell;
            self.relink_targets(port);
        }
        let sensor_kinds = compiled.sensors.iter().map(|(_, call)| call.kind).collect();
        for (row, call) in compiled.sensors {
            self.listen(entity, self.store.cell(seat, row), call);
        }
        self.resume_pulses(entity, pulses);
        self.store
            .set_frozen(seat, is_paused || context.is_disabled);
        self.elements.insert(
            entity,
            Element {
                seat,
                context,
                is_paused,
                inputs,
                outputs,
                actions: compiled.actions.into(),
                sensor_kinds,
            },
        );
    }

    /// Its wires remain, and carry 0 from the next Transport.
    pub fn remove_element(&mut self, entity: Entity) {
        let Some(element) = self.elements.remove(&entity) else {
            return;
        };
        self.outdate_copy();
        for &port in &element.inputs {
            let value = self.input_value(port);
            let input = &mut self.inputs[port];
            (input.cell, input.unread, input.start, input.merge) = (None, value, 0.0, default());
            self.release_input(port);
        }
        for &(port, _) in &element.outputs {
            self.outputs[port].cell = default();
            self.relink_targets(port);
            self.outputs.release(port);
        }
        self.stop_listening(entity, &element);
        self.store.leave_seat(element.seat);
    }

    fn relink_targets(&mut self, output: PortId) {
        self.outputs[output]
            .targets
            .iter()
            .for_each(|&target| self.to_relink.add(target));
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
            self.store.set_frozen(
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
