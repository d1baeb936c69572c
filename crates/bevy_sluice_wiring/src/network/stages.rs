//! The Compute and Dispatch stages, over the elements that are awake.

use std::ops::Range;

use bevy::prelude::*;

use super::{Clock, Network, Parsed, batches::Stage, evaluate::Machine};

/// One firing of one effect.
pub(crate) struct Fired {
    rank: u64,
    pub element: Entity,
    /// Which action of the element, and which effect of that.
    order: (u32, usize),
    pub parameters: Parsed,
    pub values: Range<usize>,
}

/// What one Dispatch fired.
#[derive(Default)]
pub(crate) struct FiredEffects {
    /// One element's after another's, each in the order listed.
    pub by_kind: Vec<Vec<Fired>>,
    pub values: Vec<f32>,
}

impl Network {
    pub fn compute(&mut self, clock: Clock) {
        self.batches.update_plans(&mut self.scratch.planner);
        // Room for all, so that the busiest tick allocates no more than the first.
        self.store.changed.reserve(self.store.sources.len());
        self.run(Stage::Compute, clock);
    }

    pub fn dispatch(&mut self, clock: Clock, fired: &mut FiredEffects) {
        // The values of effects have no wires to follow.
        let changed_outputs = self.store.changed.len();
        self.run(Stage::Dispatch, clock);
        self.store.changed.truncate(changed_outputs);

        fired.values.clear();
        fired.by_kind.iter_mut().for_each(Vec::clear);
        for &gate in &self.store.fired {
            self.fire(gate, fired);
        }
        self.store.fired.clear();
        // Where elements sit and when they woke is history, and must not decide the order of effects.
        for of_kind in &mut fired.by_kind {
            of_kind
                .sort_unstable_by_key(|fired| (fired.rank, fired.element.index_u32(), fired.order));
        }
    }

    fn run(&mut self, stage: Stage, clock: Clock) {
        let mut machine = Machine {
            store: &mut self.store,
            registers: self.scratch.registers(),
            clock,
        };
        self.batches.run(stage, &mut machine);
    }

    fn fire(&self, gate: u32, fired: &mut FiredEffects) {
        let (entity, action) = self.store.actions[gate as usize];
        let element = &self.elements[&entity];
        for (effect, (call, cells)) in element.actions[action as usize].effects.iter().enumerate() {
            if fired.by_kind.len() <= call.kind {
                fired.by_kind.resize_with(call.kind + 1, Vec::new);
            }
            let first = fired.values.len();
            fired
                .values
                .extend(cells.iter().map(|&cell| self.store[cell]));
            fired.by_kind[call.kind].push(Fired {
                rank: element.context.rank,
                element: entity,
                order: (action, effect),
                parameters: call.parameters.clone(),
                values: first..fired.values.len(),
            });
        }
    }
}
