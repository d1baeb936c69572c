//! Copies of the network. What edits alone change is copied once, and shared until the next edit.

use std::sync::Arc;

use bevy::ecs::entity::EntityHashMap;
use smallvec::SmallVec;

use super::{Cell, Network, gate::Gate, memory::Memory, seats::Seats};

pub(crate) struct NetworkCopy {
    structure: Arc<Network>,
    values: Vec<f32>,
    memory: Vec<Memory>,
    gates: Vec<Gate>,
    awake: Vec<[Seats; 2]>,
    pulses: EntityHashMap<SmallVec<[Cell; 2]>>,
}

impl Network {
    /// Every edit calls this.
    pub(super) fn outdate_copy(&mut self) {
        self.structure = std::sync::Weak::new();
    }

    /// Call it between ticks.
    pub fn copy(&mut self) -> NetworkCopy {
        let structure = self
            .structure
            .upgrade()
            .unwrap_or_else(|| Arc::new(self.clone()));
        self.structure = Arc::downgrade(&structure);
        NetworkCopy {
            structure,
            values: self.store.values.items.clone(),
            memory: self.store.memory.items.clone(),
            gates: self.store.gates.items.clone(),
            awake: self.batches.awake(),
            pulses: self.pulses.clone(),
        }
    }

    pub fn restore(&mut self, copy: &NetworkCopy) {
        let structure = Arc::downgrade(&copy.structure);
        if !self.structure.ptr_eq(&structure) {
            *self = Self {
                structure,
                scratch: std::mem::take(&mut self.scratch),
                ..Self::clone(&copy.structure)
            };
        }
        self.store.values.items.clone_from(&copy.values);
        self.store.memory.items.clone_from(&copy.memory);
        self.store.gates.items.clone_from(&copy.gates);
        self.batches.set_awake(&copy.awake);
        self.pulses.clone_from(&copy.pulses);
    }
}
