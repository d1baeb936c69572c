//! The `.circuit.ron` format, once it has been read.

use std::{collections::BTreeMap, sync::Arc};

use bevy::prelude::*;
use bevy_sluice_core::file::{Document, FileError, Problem, RonAsset};
use serde::Deserialize;

use super::{read, slips};
use crate::{OutputFormula, Wiring, network::Catalog};

/// A `.circuit.ron` file. [`CircuitSource`](crate::CircuitSource) puts one to use.
#[derive(Asset, TypePath)]
#[type_path = "bevy_sluice_wiring::file::format"]
pub struct CircuitFile {
    pub(super) name: String,
    pub(super) bytes: usize,
    /// What one use of its own elements takes, in bytes.
    pub(super) memory: u64,
    pub(super) text: Text,
    /// The text is kept if it names other files, or a game's sensors or effects, which are checked when it is put to use.
    pub(super) document: Option<Document>,
}

impl std::fmt::Debug for CircuitFile {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter
            .debug_tuple("CircuitFile")
            .field(&self.name)
            .finish()
    }
}

/// What a file says, with its short forms written out.
#[derive(Default, Clone)]
pub(super) struct Text {
    pub priority: i32,
    /// The ticks a second that its times were written for, if it has any in seconds or states a rate.
    pub tick_rate: Option<f64>,
    /// In the order of their names. Every use of the file refers to the one copy.
    pub elements: Vec<(String, Arc<Wiring>)>,
    /// In the order of their names.
    pub circuits: Vec<(String, SubCircuit)>,
    pub wires: Vec<FileWire>,
    /// The ports that it has as a sub-circuit.
    pub inputs: BTreeMap<String, Vec<End>>,
    pub outputs: BTreeMap<String, End>,
    pub places: BTreeMap<String, Vec3>,
    /// Whether it has a game's own sensor or effect.
    pub has_extensions: bool,
}

#[derive(Deserialize, Clone)]
#[serde(deny_unknown_fields)]
pub(super) struct SubCircuit {
    pub file: String,
    #[serde(default)]
    pub inputs: BTreeMap<String, f32>,
}

#[derive(Clone)]
pub(super) struct FileWire {
    pub from: End,
    pub to: End,
    /// Its place in `wires`, which a pattern gives to several. One that an expression implies has none.
    pub listed: Option<u32>,
}

/// An index into a file's elements or sub-circuits.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Owner {
    Element(u32),
    Circuit(u32),
}

/// An output or input of an element, or a port of a sub-circuit.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct End {
    pub owner: Owner,
    /// Ends of one name share it, so a pattern costs no more for a long one.
    pub name: Arc<str>,
}

impl CircuitFile {
    pub(super) fn error(&self, problem: Problem) -> FileError {
        match &self.document {
            Some(document) => document.error(problem),
            None => FileError::new(&self.name, problem.to_string()),
        }
    }
}

impl RonAsset for CircuitFile {
    const EXTENSIONS: &'static [&'static str] = &["circuit.ron"];

    fn read(document: Document) -> Result<Self, FileError> {
        let text = read::text(&document)?;
        for warning in slips::find(&text, &document) {
            warn!("{warning}");
        }
        let elements = text.elements.iter();
        Ok(Self {
            name: document.name().to_owned(),
            bytes: document.size(),
            memory: elements
                .map(|(name, wiring)| super::memory::of_element(name, wiring))
                .sum(),
            document: (text.has_extensions || !text.circuits.is_empty()).then_some(document),
            text,
        })
    }

    fn check_in(&self, world: &World) -> Result<(), FileError> {
        self.text
            .check_extensions(world.resource())
            .map_err(|problem| self.error(problem))
    }
}

impl Text {
    pub fn name_of(&self, owner: Owner) -> &str {
        match owner {
            Owner::Element(index) => &self.elements[index as usize].0,
            Owner::Circuit(index) => &self.circuits[index as usize].0,
        }
    }

    /// An end as a file writes it.
    pub fn written(&self, end: &End) -> String {
        format!("{}.{}", self.name_of(end.owner), end.name)
    }

    /// The elements that may have a game's own sensor or effect.
    fn with_extensions(&self) -> impl Iterator<Item = &(String, Arc<Wiring>)> {
        self.elements.iter().take_while(|_| self.has_extensions)
    }

    /// Fails on the first of a game's sensors or effects whose parameters or values are wrong.
    pub fn check_extensions(&self, catalog: &Catalog) -> Result<(), Problem> {
        self.with_extensions().try_for_each(|(name, wiring)| {
            let locate = |problem: Problem| problem.within(name).within("elements");
            catalog.check(wiring).map_err(locate)
        })
    }

    /// Each element's first sensor or effect that nothing was added for.
    pub fn unknown_extensions(&self, catalog: &Catalog) -> impl Iterator<Item = Problem> {
        self.with_extensions().filter_map(|(name, wiring)| {
            Some(
                catalog
                    .find_unknown(wiring)?
                    .within(name)
                    .within("elements"),
            )
        })
    }

    /// Places a problem at one end of a wire.
    pub fn at_wire(&self, wire: &FileWire, is_source: bool, problem: Problem) -> Problem {
        let (field, end) = if is_source {
            ("from", &wire.from)
        } else {
            ("to", &wire.to)
        };
        match (wire.listed, wire.to.owner) {
            (Some(index), _) => {
                let problem = problem.on_word(&self.written(end)).within(field);
                problem.within(index as usize).within("wires")
            }
            (None, Owner::Element(element)) => {
                self.at_input(element as usize, &wire.to.name, problem)
            }
            (None, Owner::Circuit(_)) => problem,
        }
    }

    /// Places a problem where an element first reads an input.
    pub fn at_input(&self, element: usize, input: &str, problem: Problem) -> Problem {
        let (name, wiring) = &self.elements[element];
        let find = |step: &OutputFormula| match step {
            OutputFormula::Input(read) if read == input => Err(problem.clone().on_word(input)),
            _ => Ok(()),
        };
        let placed = wiring.try_visit(find, |_| Ok(())).err();
        placed.unwrap_or(problem).within(name).within("elements")
    }
}
