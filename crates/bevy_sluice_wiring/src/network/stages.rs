//! The Compute and Dispatch stages, over the chunks that are awake.

use std::ops::Range;

use bevy::prelude::*;

use super::{
    Clock, Network, Parsed,
    evaluate::{Machine, STACK_ROWS},
    simd::{Mask, lanes_in},
};

/// One firing of one effect.
pub(crate) struct Fired {
    rank: u64,
    pub element: Entity,
    order: usize,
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
        self.stack.resize(STACK_ROWS, default());
        let store = &mut self.store;
        store.to_compute.retain(|id| {
            let chunk = &mut store.chunks[id as usize];
            let (lanes, first_row) = (chunk.to_compute & !chunk.frozen, chunk.first_row);
            let mut machine = Machine {
                rows: &mut store.values[first_row..],
                memory: &mut chunk.memory,
                memories: chunk.shape.memories,
                stack: &mut self.stack,
                clock,
            };
            chunk.to_compute = machine.run(&chunk.shape.compute, lanes, |row, changed| {
                self.changed.push((first_row as u32 + row, changed))
            });
            chunk.to_compute != 0
        });
    }

    pub fn dispatch(&mut self, clock: Clock, fired: &mut FiredEffects) {
        fired.values.clear();
        fired.by_kind.iter_mut().for_each(Vec::clear);
        let store = &mut self.store;
        store.to_dispatch.retain(|id| {
            let chunk = &mut store.chunks[id as usize];
            let (lanes, rows) = (
                chunk.to_dispatch & !chunk.frozen,
                &mut store.values[chunk.first_row..],
            );
            let mut machine = Machine {
                rows,
                memory: &mut chunk.memory,
                memories: chunk.shape.memories,
                stack: &mut self.stack,
                clock,
            };
            chunk.to_dispatch = machine.run(&chunk.shape.dispatch, lanes, |_, _| {});
            let conditions = &chunk.shape.conditions;
            for (action, &condition) in conditions.iter().enumerate() {
                for lane in lanes_in(lanes) {
                    let (fires, is_restless) = chunk.gates[lane * conditions.len() + action]
                        .step(rows[condition as usize][lane]);
                    chunk.to_dispatch |= Mask::from(is_restless) << lane;
                    if fires && let Some(element) = self.elements.get(&chunk.entities[lane]) {
                        for (call, values) in &element.actions[action].effects {
                            let values = values.iter().map(|&row| rows[row as usize][lane]);
                            fired.add(
                                call.kind,
                                element.context.rank,
                                chunk.entities[lane],
                                call.parameters.clone(),
                                values,
                            );
                        }
                    }
                }
            }
            chunk.to_dispatch != 0
        });
        // Where elements sit and when they woke is history, and must not decide the order of effects.
        for of_kind in &mut fired.by_kind {
            of_kind
                .sort_unstable_by_key(|fired| (fired.rank, fired.element.index_u32(), fired.order));
        }
    }
}

impl FiredEffects {
    fn add(
        &mut self,
        kind: usize,
        rank: u64,
        element: Entity,
        parameters: Parsed,
        values: impl Iterator<Item = f32>,
    ) {
        if self.by_kind.len() <= kind {
            self.by_kind.resize_with(kind + 1, Vec::new);
        }
        let (first, order) = (self.values.len(), self.by_kind[kind].len());
        self.values.extend(values);
        self.by_kind[kind].push(Fired {
            rank,
            element,
            order,
            parameters,
            values: first..self.values.len(),
        });
    }
}
