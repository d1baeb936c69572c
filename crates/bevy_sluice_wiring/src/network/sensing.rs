//! Who listens to each kind of sensor, and their readings.

use bevy::{ecs::entity::EntityHashMap, prelude::*};
use smallvec::SmallVec;

use super::{Network, Parsed, catalog::Call, elements::Element, op::finite_or_zero, store::Cell};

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
        for &(kind, cell) in &element.sensors {
            self.listeners[kind].remove(&entity);
            self.store.remove_cell(cell);
        }
        self.pulses.remove(&entity);
    }

    /// The pulses that wait for a paused element, each as the kind of sensor, which of its uses, and the value.
    pub(super) fn waiting_pulses(&self, entity: Entity) -> Vec<(usize, usize, f32)> {
        let mut waiting = Vec::new();
        let Some(cells) = self.pulses.get(&entity) else {
            return waiting;
        };
        for (kind, listeners) in self.listeners.iter().enumerate() {
            let uses = listeners.get(&entity).into_iter().flatten().enumerate();
            let pulsed = uses.filter(|(_, (cell, _))| cells.contains(cell));
            waiting.extend(pulsed.map(|(nth, &(cell, _))| (kind, nth, self.store[cell])));
        }
        waiting
    }

    pub(super) fn resume_pulses(&mut self, entity: Entity, waiting: Vec<(usize, usize, f32)>) {
        for (kind, nth, value) in waiting {
            if let Some(&(cell, _)) = self.listeners[kind]
                .get(&entity)
                .and_then(|uses| uses.get(nth))
            {
                self.sense(Reading::Pulse(entity, cell, value));
            }
        }
    }

    pub fn listeners(&mut self, kind: usize) -> &mut Listeners {
        if self.listeners.len() <= kind {
            self.listeners.resize_with(kind + 1, default);
        }
        &mut self.listeners[kind]
    }

    /// A frozen element finds the reading when it goes on.
    pub fn sense(&mut self, reading: Reading) {
        match reading {
            Reading::Level(cell, value) => self.deliver(cell, finite_or_zero(value)),
            Reading::Pulse(entity, cell, value) => {
                let cells = self.pulses.entry(entity).or_default();
                if !cells.contains(&cell) {
                    cells.push(cell);
                }
                self.deliver(cell, finite_or_zero(self.store[cell] + value));
            }
        }
    }

    /// Call it before a tick's edits. A paused element keeps its pulses for the tick that it next runs.
    pub fn end_pulses(&mut self) {
        let mut pulses = std::mem::take(&mut self.pulses);
        pulses.retain(|entity, cells| {
            let is_kept = self
                .elements
                .get(entity)
                .is_some_and(|element| element.is_paused && !element.context.is_disabled);
            if !is_kept {
                cells.iter().for_each(|&cell| self.deliver(cell, 0.0));
            }
            is_kept
        });
        self.pulses = pulses;
    }
}
