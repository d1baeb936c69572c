//! The Transport stage.

use smallvec::SmallVec;

use super::{
    Network,
    ports::PortId,
    simd::{SIMD_WIDTH, finite_or_zero, lanes_in, write_lanes},
    store::{Cell, ChunkId, Store},
};
use crate::Merge;

/// Following one changed output to its inputs costs about as much as copying this many inputs in a row.
const COPIES_PER_FOLLOW: usize = 16;

/// An input that cannot simply copy one cell: it has several wires that count, or nothing reads it.
#[derive(Clone)]
pub(super) struct Junction {
    input: PortId,
    cell: Option<Cell>,
    merge: Merge,
    feeds: SmallVec<[Cell; 4]>,
}

impl Junction {
    /// Its input, if nothing reads that.
    pub fn unread_input(&self) -> Option<PortId> {
        self.cell.is_none().then_some(self.input)
    }
    #[inline]
    fn value(&self, store: &Store, terms: &mut Vec<f32>) -> f32 {
        let values = self.feeds.iter().map(|&feed| store[feed]);
        match (self.merge, &self.feeds[..]) {
            (Merge::Sum, &[one, other]) => finite_or_zero(store[one] + store[other]),
            // In rising order, since the order of circuits is history and must not decide the rounding.
            (Merge::Sum, _) => {
                terms.clear();
                terms.extend(values);
                terms.sort_unstable_by(f32::total_cmp);
                finite_or_zero(terms.iter().copied().map(f64::from).sum::<f64>() as f32)
            }
            (Merge::Min, _) => values.fold(f32::MAX, f32::min),
            (Merge::Max | Merge::Last, _) => values.fold(f32::MIN, f32::max),
        }
    }
}

impl Network {
    pub fn transport(&mut self) {
        while let Some(port) = self.to_relink.pop() {
            self.relink(port);
        }
        let changes: usize = self
            .changed
            .iter()
            .map(|(_, lanes)| lanes.count_ones() as usize)
            .sum();
        if changes * COPIES_PER_FOLLOW > self.store.input_rows * SIMD_WIDTH + self.junctions.len() {
            self.deliver_everything();
        } else {
            self.deliver_changes();
        }
        self.changed.clear();
    }

    fn deliver_everything(&mut self) {
        let store = &mut self.store;
        for id in 0..store.chunks.len() {
            let chunk = &store.chunks[id];
            let (lanes, mut changed) = (chunk.taken & !chunk.frozen, 0);
            for row in chunk.input_rows().filter(|_| lanes != 0) {
                let values = store.values.as_flattened();
                let gathered = std::array::from_fn(|lane| values[store.sources[row][lane].index()]);
                changed |= write_lanes(&mut store.values[row], &gathered, lanes);
            }
            if changed != 0 {
                store.wake(id as ChunkId, changed);
            }
        }
        (0..self.junctions.len()).for_each(|junction| self.deliver_junction(junction));
    }

    fn deliver_changes(&mut self) {
        for &(row, lanes) in &self.changed {
            for lane in lanes_in(lanes) {
                let source = Cell::new(row as usize, lane);
                for &target in &self.outputs[self.store.ports[row as usize][lane]].targets {
                    let input = &self.inputs[target];
                    match (input.junction, input.cell) {
                        (Some(junction), _) => self.to_deliver.add(junction),
                        (None, Some(cell))
                            if self.store.sources.as_flattened()[cell.index()] == source =>
                        {
                            self.store.deliver(cell, self.store[source])
                        }
                        // Another wire overrides this one.
                        _ => {}
                    }
                }
            }
        }
        while let Some(junction) = self.to_deliver.pop() {
            self.deliver_junction(junction as usize);
        }
    }

    #[inline]
    fn deliver_junction(&mut self, index: usize) {
        let junction = &self.junctions[index];
        let value = junction.value(&self.store, &mut self.terms);
        match junction.cell {
            Some(cell) => self.store.deliver(cell, value),
            None => self.inputs[junction.input].unread = value,
        }
    }

    /// Works out where an input takes its value from, and delivers that.
    fn relink(&mut self, port: PortId) {
        let junction = self.inputs[port].junction.take();
        self.remove_junction(junction);
        let input = &mut self.inputs[port];
        let feeds: SmallVec<[Cell; 4]> = input
            .feeds()
            .map(|writer| self.outputs[writer.source].cell)
            .collect();
        input.is_fed = !feeds.is_empty();
        match (input.cell, &feeds[..]) {
            (None, []) => input.unread = 0.0,
            (Some(cell), []) => {
                self.store.set_source(cell, cell);
                self.store.deliver(cell, input.start);
            }
            (Some(cell), &[source]) => {
                self.store.set_source(cell, source);
                self.store.deliver(cell, self.store[source]);
            }
            (cell, _) => {
                cell.into_iter()
                    .for_each(|cell| self.store.set_source(cell, cell));
                input.junction = Some(self.junctions.len() as u32);
                self.junctions.push(Junction {
                    input: port,
                    cell,
                    merge: input.merge,
                    feeds,
                });
                self.deliver_junction(self.junctions.len() - 1);
            }
        }
    }

    pub(super) fn remove_junction(&mut self, junction: Option<u32>) {
        if let Some(index) = junction {
            self.junctions.swap_remove(index as usize);
            if let Some(moved) = self.junctions.get(index as usize) {
                self.inputs[moved.input].junction = junction;
            }
        }
    }
}
