//! Every element and wire of the world, compiled. There is no `World` in here: an entity is only a key.
//!
//! Each element compiles to postfix code, and sits in a batch of some hundreds. Where few of a batch are awake,
//! each runs its own code. Where many are, they run by the batch's [`Plan`](plan::Plan), which has all their
//! steps sorted by operation. Names resolve once, to ports. A port exists while an element or a wire refers to
//! it, so either can come and go without touching the other. A tick follows lists of what has changed.

mod batches;
mod bulk;
mod catalog;
mod checkpoint;
mod compiler;
mod elements;
mod evaluate;
mod gate;
mod memory;
mod op;
mod plan;
mod ports;
mod scratch;
mod seats;
mod sensing;
mod slab;
mod stages;
mod state;
mod store;
mod transport;
mod wires;
mod worklist;

use bevy::{ecs::entity::EntityHashMap, platform::collections::HashMap, prelude::*};
use smallvec::SmallVec;

use batches::Batches;
pub(crate) use catalog::{Catalog, Kind, Origin, Parsed, UnknownNames, built_in};
pub(crate) use checkpoint::NetworkCopy;
use elements::Element;
pub(crate) use elements::ElementContext;
pub(crate) use op::Clock;
use ports::{PortId, Ports};
use scratch::Scratch;
pub(crate) use sensing::{Listeners, Reading};
pub(crate) use stages::{Fired, FiredEffects};
pub(crate) use state::ElementState;
use store::{Cell, Store};
use transport::Junction;
use wires::{CompiledCircuit, Input, Link, Output};
use worklist::Worklist;

#[derive(Resource, Default, Clone)]
pub(crate) struct Network {
    store: Store,
    batches: Batches,
    elements: EntityHashMap<Element>,
    circuits: EntityHashMap<CompiledCircuit>,
    /// Counts the edits of circuits.
    revision: u64,
    /// The links, by (output, input), so that a wire leaves an output that many share at no more cost.
    links: HashMap<(PortId, PortId), Link>,
    inputs: Ports<Input>,
    outputs: Ports<Output>,
    junctions: Vec<Junction>,
    /// The listeners, by kind of sensor.
    listeners: Vec<Listeners>,
    /// Readings that go back to 0 once their element has seen them.
    pulses: EntityHashMap<SmallVec<[Cell; 2]>>,
    /// Inputs whose wires, or the elements at whose ends, have been edited.
    to_relink: Worklist,
    /// Inputs that still list the wires of a circuit which has been edited or removed.
    to_prune: Worklist,
    to_deliver: Worklist,
    scratch: Scratch,
    /// A copy that differs from this one only in its values, if a checkpoint has one.
    structure: std::sync::Weak<Network>,
}

impl Network {
    pub fn input(&self, entity: Entity, name: &str) -> f32 {
        self.inputs
            .find(entity, name)
            .map_or(0.0, |port| self.input_value(port))
    }

    pub fn output(&self, entity: Entity, name: &str) -> f32 {
        self.outputs
            .find(entity, name)
            .map_or(0.0, |port| self.output_value(port))
    }

    /// The entities of all elements and circuits.
    pub fn members(&self) -> impl Iterator<Item = Entity> {
        self.elements.keys().chain(self.circuits.keys()).copied()
    }

    /// The inputs that an element reads or lists, with their values.
    pub fn inputs_of(&self, entity: Entity) -> impl Iterator<Item = (&str, f32)> {
        let ports = self
            .elements
            .get(&entity)
            .into_iter()
            .flat_map(|element| &element.inputs);
        ports.map(|&port| (self.inputs.name(port).1, self.input_value(port)))
    }

    pub fn outputs_of(&self, entity: Entity) -> impl Iterator<Item = (&str, f32)> {
        let ports = self
            .elements
            .get(&entity)
            .into_iter()
            .flat_map(|element| &element.outputs);
        ports.map(|&port| (self.outputs.name(port).1, self.output_value(port)))
    }

    fn input_value(&self, port: PortId) -> f32 {
        self.store[self.inputs[port].cell]
    }

    fn output_value(&self, port: PortId) -> f32 {
        self.store[self.outputs[port].cell]
    }

    /// Sets an input or a reading, and wakes its element if that is a change.
    #[inline]
    fn deliver(&mut self, cell: Cell, value: f32) {
        if std::mem::replace(&mut self.store[cell], value) != value {
            self.batches.wake(self.store.readers[cell.index()]);
        }
    }
}
