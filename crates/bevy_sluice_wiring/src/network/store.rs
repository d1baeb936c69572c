//! What the code of all elements reads and writes, in flat arrays.

use std::ops::{Index, IndexMut};

use bevy::prelude::*;

use super::{
    batches::Seat,
    gate::Gate,
    memory::Memory,
    op::Wave,
    ports::PortId,
    slab::{Slab, put},
};

/// One value in the store: an input, an output, a reading or a value of an effect. The default is always 0.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Cell(u32);

impl Cell {
    pub(super) fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone)]
pub(super) struct Store {
    pub values: Slab<f32>,
    /// The cell that each copies in Transport. One that has no single wire names itself.
    pub sources: Vec<Cell>,
    /// The element that wakes when an input or a reading changes.
    pub readers: Vec<Seat>,
    /// The port of each output.
    pub ports: Vec<PortId>,
    pub memory: Slab<Memory>,
    pub waves: Slab<Wave>,
    pub gates: Slab<Gate>,
    /// The element of each gate, and which of its actions that is.
    pub actions: Vec<(Entity, u32)>,
    /// The outputs that the last Compute changed.
    pub changed: Vec<Cell>,
    /// The gates that have fired in this Dispatch.
    pub fired: Vec<u32>,
}

impl Default for Store {
    fn default() -> Self {
        let mut store = Self {
            values: default(),
            sources: default(),
            readers: default(),
            ports: default(),
            memory: default(),
            waves: default(),
            gates: default(),
            actions: default(),
            changed: default(),
            fired: default(),
        };
        // The first cell belongs to nothing.
        store.add_cell();
        store
    }
}

impl Store {
    pub fn add_cell(&mut self) -> Cell {
        let slot = self.values.add(0.0);
        put(&mut self.sources, slot, Cell(slot));
        put(&mut self.readers, slot, Seat::NONE);
        put(&mut self.ports, slot, 0);
        Cell(slot)
    }

    pub fn remove_cell(&mut self, cell: Cell) {
        self.values.remove(cell.0);
        self.sources[cell.index()] = cell;
    }

    pub fn add_gate(&mut self, gate: Gate, element: Entity, action: usize) -> u32 {
        let slot = self.gates.add(gate);
        put(&mut self.actions, slot, (element, action as u32));
        slot
    }
}

impl Index<Cell> for Store {
    type Output = f32;

    #[inline]
    fn index(&self, cell: Cell) -> &f32 {
        &self.values[cell.0]
    }
}

impl IndexMut<Cell> for Store {
    #[inline]
    fn index_mut(&mut self, cell: Cell) -> &mut f32 {
        &mut self.values[cell.0]
    }
}
