//! The Transport stage.

use smallvec::SmallVec;

use super::{Network, op::finite_or_zero, ports::PortId, store::Cell};
use crate::Merge;

/// Following one changed output costs about as much as this many cells or steps, on a tick that goes over all.
const FOLLOW_COST: usize = 64;

/// An input that cannot simply copy one cell, since it has several wires that count.
#[derive(Clone)]
pub(super) struct Junction {
    input: PortId,
    cell: Cell,
    merge: Merge,
    feeds: SmallVec<[Cell; 4]>,
}

impl Junction {
    #[inline]
    fn value(&self, cells: &[f32], terms: &mut Vec<f32>) -> f32 {
        let values = self.feeds.iter().map(|feed| cells[feed.index()]);
        match (self.merge, &self.feeds[..]) {
            (Merge::Sum, &[one, other]) => {
                finite_or_zero(cells[one.index()] + cells[other.index()])
            }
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
        let mut changed = std::mem::take(&mut self.store.changed);
        if changed.len() * FOLLOW_COST > self.store.sources.len() + self.batches.ops {
            self.deliver_everything();
        } else {
            self.deliver_changes(&changed);
        }
        changed.clear();
        self.store.changed = changed;
    }

    /// Waking every element is cheaper than finding out which few could sleep.
    fn deliver_everything(&mut self) {
        let sources = &self.store.sources[..];
        let values = &mut self.store.values.items[..sources.len()];
        for (cell, source) in sources.iter().enumerate() {
            values[cell] = values[source.index()];
        }
        for junction in &self.junctions {
            values[junction.cell.index()] = junction.value(values, &mut self.scratch.terms);
        }
        self.batches.wake_all();
    }

    fn deliver_changes(&mut self, changed: &[Cell]) {
        for &source in changed {
            let (port, value) = (self.store.ports[source.index()], self.store[source]);
            for nth in 0..self.outputs[port].targets.len() {
                let input = &self.inputs[self.outputs[port].targets[nth]];
                match input.junction {
                    Some(junction) => self.to_deliver.add(junction),
                    None if self.store.sources[input.cell.index()] == source => {
                        self.deliver(input.cell, value)
                    }
                    // Another wire overrides this one, or its element is frozen.
                    None => {}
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
        let value = junction.value(&self.store.values.items, &mut self.scratch.terms);
        self.deliver(junction.cell, value);
    }

    /// Works out where an input takes its value from, and delivers that. A frozen element's takes nothing.
    fn relink(&mut self, port: PortId) {
        let junction = self.inputs[port].junction.take();
        self.remove_junction(junction);
        let input = &mut self.inputs[port];
        let feeds: SmallVec<[Cell; 4]> = input
            .feeds()
            .map(|writer| self.outputs[writer.source].cell)
            .collect();
        input.is_fed = !feeds.is_empty();
        let (cell, start) = (input.cell, input.start);
        self.store.sources[cell.index()] = cell;
        match feeds[..] {
            _ if self.batches.is_frozen(self.store.readers[cell.index()]) => {}
            [] => self.deliver(cell, start),
            [source] => {
                self.store.sources[cell.index()] = source;
                self.deliver(cell, self.store[source]);
            }
            _ => {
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
