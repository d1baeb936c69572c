//! Who listens to each kind of sensor, and their readings.

use bevy::{ecs::entity::EntityHashMap, prelude::*};
use smallvec::SmallVec;

use super::{
    Network, Parsed, catalog::Call, elements::Element, lanes::finite_or_zero, store::Cell,
};

/// Each use that each element makes of one kind of sensor.
pub(crate) type Listeners = EntityHashMap<SmallVec<[(Cell, Parsed); 1]>>;

pub(crate) enum Reading {
    Level(Cell, f32),
    Pulse(Entity, Cell, f32),
}

impl Network {
    pub(super) fn listen(&mut self, entity: Entity, cell: Cell, call: Call) {
        self.listeners(call.kind)
            .entry(entity)
            .or_default()
            .push((cell, call.parameters));
    }

    pub(super) fn stop_listening(&mut self, entity: Entity, element: &Element) {
        for &kind in &element.sensor_kinds {
            self.listeners[kind].remove(&entity);
        }
        // The pulses of any other element have ended before an edit.
        if element.is_paused && !element.sensor_kinds.is_empty() {
            self.pulses.retain(|&(pulsed, _)| pulsed != entity);
        }
    }

    pub fn listeners(&mut self, kind: usize) -> &mut Listeners {
        if self.listeners.len() <= kind {
            self.listeners.resize_with(kind + 1, default);
        }
        &mut self.listeners[kind]
    }

    pub fn sense(&mut self, reading: Reading) {
        match reading {
            Reading::Level(cell, value) => self.store.sense(cell, finite_or_zero(value)),
            Reading::Pulse(entity, cell, value) => {
                self.pulses.push((entity, cell));
                self.store
                    .sense(cell, finite_or_zero(self.store[cell] + value));
            }
        }
    }

    /// Call it before a tick's edits. A paused element keeps its pulses for the tick that it next runs.
    pub fn end_pulses(&mut self) {
        self.pulses.retain(|&(entity, cell)| {
            let is_kept = self
                .elements
                .get(&entity)
                .is_some_and(|element| element.is_paused);
            if !is_kept {
                self.store.sense(cell, 0.0);
            }
            is_kept
        });
    }
}
