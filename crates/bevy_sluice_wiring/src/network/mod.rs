//! Every element and wire of the world, compiled. There is no `World` in here: an entity is only a key.
//!
//! Names resolve once, to slots in flat arrays. A slot exists while an element or a wire refers to it,
//! so either can come and go without touching the other. A tick follows lists of what has changed.

mod edit;
mod program;
mod slots;
mod tick;
mod worklist;

use std::ops::Range;

use bevy::{ecs::entity::EntityHashMap, prelude::*};

use crate::Effect;
use program::Program;
pub(crate) use program::{Clock, Sensor};
use slots::{SlotId, Slots};
pub(crate) use tick::Fired;
use worklist::Worklist;

type ElementId = u32;

#[derive(Resource, Default)]
pub(crate) struct Network {
    elements: Vec<Option<Element>>,
    free_elements: Vec<ElementId>,
    element_ids: EntityHashMap<ElementId>,
    /// The wires that each circuit has in force, as (source, target).
    circuits: EntityHashMap<Vec<(SlotId, SlotId)>>,
    inputs: Slots<Input>,
    outputs: Slots<Output>,
    to_compute: Worklist,
    to_deliver: Worklist,
    to_dispatch: Worklist,
    stack: Vec<f32>,
}

struct Element {
    entity: Entity,
    program: Program,
    outputs: Vec<(SlotId, Range<usize>)>,
    actions: Vec<CompiledAction>,
}

struct CompiledAction {
    when: Range<usize>,
    threshold: f32,
    effects: Vec<CompiledEffect>,
}

struct CompiledEffect {
    effect: Effect,
    /// The code of each of the effect's formulas.
    arguments: Vec<Range<usize>>,
}

#[derive(Default)]
struct Input {
    start: f32,
    owner: Option<ElementId>,
    /// At most one per circuit.
    writers: Vec<Writer>,
}

struct Writer {
    circuit: Entity,
    priority: i32,
    source: SlotId,
}

#[derive(Default)]
struct Output {
    /// The inputs that its wires lead to.
    targets: Vec<SlotId>,
}

impl Network {
    pub fn input(&self, entity: Entity, name: &str) -> f32 {
        self.inputs.value_named(entity, name)
    }

    pub fn output(&self, entity: Entity, name: &str) -> f32 {
        self.outputs.value_named(entity, name)
    }

    /// An element's input and output values, in an order that depends only on its `Wiring`.
    pub fn values(&self, entity: Entity) -> impl Iterator<Item = f32> {
        self.element(entity).into_iter().flat_map(|element| {
            let inputs = element
                .program
                .inputs
                .iter()
                .map(|&slot| self.inputs.values[slot as usize]);
            let outputs = element
                .outputs
                .iter()
                .map(|(slot, _)| self.outputs.values[*slot as usize]);
            inputs.chain(outputs)
        })
    }

    pub fn sensors(&self, entity: Entity) -> impl Iterator<Item = Sensor> {
        let element = self.element(entity).into_iter();
        element.flat_map(|element| element.program.sensors.iter().map(|&(sensor, _)| sensor))
    }

    fn element(&self, entity: Entity) -> Option<&Element> {
        self.elements[*self.element_ids.get(&entity)? as usize].as_ref()
    }
}
