//! Copies of the network. What edits alone change is copied once, and shared until the next edit.

use std::sync::Arc;

use bevy::ecs::entity::EntityHashMap;
use smallvec::SmallVec;

use super::{Cell, Mask, Network, Row, Worklist, gate::Gate, memory::Memory};

pub(crate) struct NetworkCopy {
    structure: Arc<Network>,
    values: Vec<Row>,
    chunks: Vec<ChunkCopy>,
    to_compute: Worklist,
    to_dispatch: Worklist,
    pulses: EntityHashMap<SmallVec<[Cell; 2]>>,
    /// The values of the inputs that nothing reads.
    unread: Vec<f32>,
}

struct ChunkCopy {
    to_compute: Mask,
    to_dispatch: Mask,
    memory: Vec<Memory>,
    gates: Vec<Gate>,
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
        let store = &self.store;
        let chunks = store.chunks.iter().map(|chunk| ChunkCopy {
            to_compute: chunk.to_compute,
            to_dispatch: chunk.to_dispatch,
            memory: chunk.memory.clone(),
            gates: chunk.gates.clone(),
        });
        NetworkCopy {
            structure,
            values: store.values.clone(),
            chunks: chunks.collect(),
            to_compute: store.to_compute.clone(),
            to_dispatch: store.to_dispatch.clone(),
            pulses: self.pulses.clone(),
            unread: self
                .junctions
                .iter()
                .filter_map(|junction| Some(self.inputs[junction.unread_input()?].unread))
                .collect(),
        }
    }

    pub fn restore(&mut self, copy: &NetworkCopy) {
        let structure = Arc::downgrade(&copy.structure);
        if !self.structure.ptr_eq(&structure) {
            *self = Self {
                structure,
                ..Self::clone(&copy.structure)
            };
        }
        let store = &mut self.store;
        store.values.clone_from(&copy.values);
        store.to_compute.clone_from(&copy.to_compute);
        store.to_dispatch.clone_from(&copy.to_dispatch);
        for (chunk, copy) in store.chunks.iter_mut().zip(&copy.chunks) {
            (chunk.to_compute, chunk.to_dispatch) = (copy.to_compute, copy.to_dispatch);
            chunk.memory.clone_from(&copy.memory);
            chunk.gates.clone_from(&copy.gates);
        }
        self.pulses.clone_from(&copy.pulses);
        for (input, &value) in self
            .junctions
            .iter()
            .filter_map(|junction| junction.unread_input())
            .zip(&copy.unread)
        {
            self.inputs[input].unread = value;
        }
    }
}
