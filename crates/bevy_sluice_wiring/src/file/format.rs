//! The `.circuit.ron` format.

use std::collections::{BTreeMap, BTreeSet};

use bevy::prelude::*;
use bevy_sluice_core::file::{Document, FileError, Problem, RonAsset};
use serde::Deserialize;

use crate::Wiring;

const VERSION: u32 = 1;

/// Finding a warning's line takes a pass over the file, so only this many are shown.
const MAX_WARNINGS: usize = 20;

/// The elements and wires of a `.circuit.ron` file. [`CircuitSource`](crate::CircuitSource) puts one to use.
#[derive(Asset, TypePath, Debug)]
pub struct CircuitFile {
    pub(super) name: String,
    pub(super) priority: i32,
    pub(super) elements: BTreeMap<String, Wiring>,
    pub(super) wires: Vec<NamedWire>,
}

#[derive(Debug)]
pub(super) struct NamedWire {
    pub from: Port,
    pub to: Port,
}

#[derive(Debug)]
pub(super) struct Port {
    pub element: String,
    pub name: String,
}

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
struct Text {
    #[serde(rename = "version")]
    _version: u32,
    priority: i32,
    elements: BTreeMap<String, Wiring>,
    wires: Vec<WireText>,
}

#[derive(Deserialize)]
#[serde(rename = "Wire", deny_unknown_fields)]
struct WireText {
    from: String,
    to: String,
}

impl CircuitFile {
    /// Each element with its name, in byte order.
    pub fn elements(&self) -> impl Iterator<Item = (&str, &Wiring)> {
        self.elements
            .iter()
            .map(|(name, wiring)| (name.as_str(), wiring))
    }

    fn check(name: &str, text: Text) -> Result<Self, Problem> {
        let Text {
            priority,
            elements,
            wires,
            ..
        } = text;
        for (name, wiring) in &elements {
            check_element(wiring)
                .map_err(|problem| problem.within(name.as_str()).within("elements"))?;
        }
        let wires = wires.iter().enumerate().map(|(index, wire)| {
            resolve(wire, &elements).map_err(|problem| problem.within(index).within("wires"))
        });
        Ok(Self {
            name: name.to_owned(),
            priority,
            wires: wires.collect::<Result<_, _>>()?,
            elements,
        })
    }

    fn unread_inputs(&self) -> impl Iterator<Item = Problem> {
        let mut read: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
        for (name, wiring) in self.elements() {
            let inputs = read.entry(name).or_default();
            for formula in wiring.formulas() {
                formula.visit_inputs(&mut |input| _ = inputs.insert(input));
            }
        }
        self.wires
            .iter()
            .enumerate()
            .filter_map(move |(index, NamedWire { to, .. })| {
                let inputs = &read[to.element.as_str()];
                (!inputs.contains(to.name.as_str())).then(|| {
                    Problem::unknown("input", &to.name, inputs.iter().copied())
                        .with_cause(format!(
                            "nothing in `{}` reads the input `{}`",
                            to.element, to.name
                        ))
                        .within("to")
                        .within(index)
                        .within("wires")
                })
            })
    }
}

impl RonAsset for CircuitFile {
    const EXTENSIONS: &'static [&'static str] = &["circuit.ron"];

    fn read(document: Document) -> Result<Self, FileError> {
        document.version(VERSION)?;
        let file = Self::check(document.name(), document.parse()?)
            .map_err(|problem| document.error(problem))?;
        for (shown, problem) in file.unread_inputs().enumerate() {
            if shown == MAX_WARNINGS {
                warn!(
                    "{}: more wires lead to inputs that nothing reads",
                    file.name
                );
                break;
            }
            warn!("{}", document.warning(problem));
        }
        Ok(file)
    }
}

fn check_element(wiring: &Wiring) -> Result<(), Problem> {
    if let Some(name) = wiring.outputs.keys().find(|name| name.contains('.')) {
        let problem = Problem::new(format!(
            "the output `{name}` has a dot in its name, so no wire could reach it"
        ));
        return Err(problem.on_key().within(name.as_str()).within("outputs"));
    }
    wiring.check()
}

fn resolve(wire: &WireText, elements: &BTreeMap<String, Wiring>) -> Result<NamedWire, Problem> {
    let from = port(&wire.from, elements).map_err(|problem| problem.within("from"))?;
    let to = port(&wire.to, elements).map_err(|problem| problem.within("to"))?;
    let outputs = &elements[&from.element].outputs;
    if !outputs.contains_key(&from.name) {
        return Err(
            Problem::unknown("output", &from.name, outputs.keys().map(String::as_str))
                .within("from"),
        );
    }
    Ok(NamedWire { from, to })
}

/// Splits at the last dot, since glTF names contain dots.
fn port(end: &str, elements: &BTreeMap<String, Wiring>) -> Result<Port, Problem> {
    let Some((element, name)) = end.rsplit_once('.').filter(|(_, name)| !name.is_empty()) else {
        return Err(Problem::new(format!(
            "`{end}` is not of the form `element.name`"
        )));
    };
    if !elements.contains_key(element) {
        return Err(Problem::unknown(
            "element",
            element,
            elements.keys().map(String::as_str),
        ));
    }
    Ok(Port {
        element: element.to_owned(),
        name: name.to_owned(),
    })
}
