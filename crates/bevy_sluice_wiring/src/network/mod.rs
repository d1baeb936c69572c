//! Every element and wire of the world, compiled. There is no `World` in here: an entity is only a key.
//!
//! Elements whose formulas differ only in names and numbers have one [`Shape`](shape::Shape), and sit side by
//! side in a chunk, where each step is worked out for all of them at once. Names resolve once, to ports. A
//! port exists while an element or a wire refers to it, so either can come and go without touching the other.
//! A tick follows lists of what has changed.

mod catalog;
mod checkpoint;
mod elements;
mod evaluate;
mod gate;
mod memory;
mod ports;
mod sensing;
mod shape;
mod simd;
mod stages;
mod state;
mod store;
mod transport;
mod wires;
mod worklist;

use bevy::{ecs::entity::EntityHashMap, platform::collections::HashMap, prelude::*};
use smallvec::SmallVec;

pub(crate) use catalog::{Catalog, Kind, Origin, Parsed, UnknownNames, built_in};
pub(crate) use checkpoint::NetworkCopy;
use elements::Element;
pub(crate) use elements::ElementContext;
pub(crate) use evaluate::Clock;
use ports::{PortId, Ports};
pub(crate) use sensing::{Listeners, Reading};
use simd::{Mask, Row};
pub(crate) use stages::{Fired, FiredEffects};
pub(crate) use state::ElementState;
use store::{Cell, Store};
use transport::Junction;
use wires::{CompiledCircuit, Input, Link, Output};
use worklist::Worklist;

#[derive(Resource, Default, Clone)]
pub(crate) struct Network {
    store: Store,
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
    /// The outputs that the last Compute changed, as a row and its lanes.
    changed: Vec<(u32, Mask)>,
    /// Inputs whose wires, or the places of whose ends, have been edited.
    to_relink: Worklist,
    /// Inputs that still list the wires of a circuit which has been edited or removed.
    to_prune: Worklist,
    to_deliver: Worklist,
    stack: Vec<Row>,
    terms: Vec<f32>,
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
        ports.map(|&(port, _)| (self.outputs.name(port).1, self.output_value(port)))
    }

    fn input_value(&self, port: PortId) -> f32 {
        let input = &self.inputs[port];
        input.cell.map_or(input.unread, |cell| self.store[cell])
    }

    fn output_value(&self, port: PortId) -> f32 {
        self.store[self.outputs[port].cell]
    }
}
