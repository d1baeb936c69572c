//! Writes sub-circuits out, so that a port is only another name for the ends within and adds no delay.

use std::sync::Arc;

use bevy::{
    platform::collections::{HashMap, HashSet},
    prelude::*,
};

use super::{
    format::{End, Owner},
    link::Linked,
};
use crate::Wiring;

/// An index into the elements, and the name of an output or input.
type FlatEnd<'a> = (usize, &'a str);

#[derive(Default)]
pub(super) struct Expanded<'a> {
    pub elements: Vec<FlatElement>,
    /// The wires of a sub-circuit come before those of the file that uses it.
    pub wires: Vec<[FlatEnd<'a>; 2]>,
    /// The full name of each sub-circuit.
    pub circuits: HashSet<String>,
}

pub(super) struct FlatElement {
    /// Its name, with the sub-circuits on the way to it: `counter/bit0/lamp`.
    pub name: String,
    pub wiring: Arc<Wiring>,
    /// Where it is spawned if the level has no such entity.
    pub place: Vec3,
}

/// The ports of a circuit, by (is an output, name).
type Ports<'a> = HashMap<(bool, &'a str), FlatEnds<'a>>;

type FlatEnds<'a> = smallvec::SmallVec<[FlatEnd<'a>; 1]>;

impl<'a> Expanded<'a> {
    pub fn new(linked: &Linked<'a>) -> Self {
        let mut expanded = Self::default();
        expanded.add(linked, "", Vec3::ZERO);
        expanded
    }

    fn add(&mut self, linked: &Linked<'a>, prefix: &str, origin: Vec3) -> Ports<'a> {
        let text = &linked.file.text;
        let place = |name: &str| origin + text.places.get(name).copied().unwrap_or_default();
        let first = self.elements.len();
        self.elements
            .extend(text.elements.iter().map(|(name, wiring)| FlatElement {
                name: [prefix, name].concat(),
                wiring: wiring.clone(),
                place: place(name),
            }));
        let mut inner_ports = Vec::new();
        for ((name, circuit), inner) in text.circuits.iter().zip(&linked.circuits) {
            let ports = self.add(inner, &format!("{prefix}{name}/"), place(name));
            for (port, &value) in &circuit.inputs {
                for &(element, input) in &ports[&(false, port.as_str())] {
                    Arc::make_mut(&mut self.elements[element].wiring).set_input(input, value);
                }
            }
            self.circuits.insert(format!("{prefix}{name}"));
            inner_ports.push(ports);
        }

        let resolve = |end: &'a End, is_source| match end.owner {
            Owner::Element(index) => FlatEnds::from_buf([(first + index as usize, &*end.name)]),
            Owner::Circuit(index) => inner_ports[index as usize][&(is_source, &*end.name)].clone(),
        };
        for wire in &text.wires {
            let source = resolve(&wire.from, true)[0];
            for &target in &resolve(&wire.to, false) {
                self.wires.push([source, target]);
            }
        }
        let inputs = text.inputs.iter().map(|(port, ends)| {
            (
                (false, port.as_str()),
                ends.iter().flat_map(|end| resolve(end, false)).collect(),
            )
        });
        inputs
            .chain(
                text.outputs
                    .iter()
                    .map(|(port, end)| ((true, port.as_str()), resolve(end, true))),
            )
            .collect()
    }
}
