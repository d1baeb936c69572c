//! The `.circuit.ron` format, and what can be checked in one file alone.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use bevy::prelude::*;
use bevy_sluice_core::file::{Document, FileError, Problem, RonAsset};
use serde::{Deserialize, Deserializer};

use crate::{Effect, OutputFormula, Wiring};

const VERSION: u32 = 1;

/// Finding a warning's line takes a pass over the file, so only this many are shown.
const MAX_WARNINGS: usize = 20;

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

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Text {
    #[serde(rename = "version")]
    _version: u32,
    pub priority: i32,
    #[serde(deserialize_with = "shared")]
    pub elements: BTreeMap<String, Arc<Wiring>>,
    pub circuits: BTreeMap<String, SubCircuit>,
    pub wires: Vec<WireText>,
    /// The ports that it has as a sub-circuit.
    pub inputs: BTreeMap<String, Vec<String>>,
    pub outputs: BTreeMap<String, String>,
    pub places: BTreeMap<String, Vec3>,
}

/// Every use of the file refers to the one copy.
fn shared<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<BTreeMap<String, Arc<Wiring>>, D::Error> {
    let elements = BTreeMap::<String, Wiring>::deserialize(deserializer)?;
    Ok(elements
        .into_iter()
        .map(|(name, wiring)| (name, Arc::new(wiring)))
        .collect())
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SubCircuit {
    pub file: String,
    #[serde(default)]
    pub inputs: BTreeMap<String, f32>,
}

#[derive(Deserialize)]
#[serde(rename = "Wire", deny_unknown_fields)]
pub(super) struct WireText {
    pub from: String,
    pub to: String,
}

/// An output or input of an element, or a port of a sub-circuit.
#[derive(Clone, Copy)]
pub(super) struct End<'a> {
    pub owner: &'a str,
    pub name: &'a str,
    pub is_source: bool,
}

impl<'a> End<'a> {
    /// Splits at the last dot, since glTF names contain dots.
    pub fn new(text: &'a str, is_source: bool) -> Self {
        let (owner, name) = text.rsplit_once('.').unwrap_or((text, ""));
        Self {
            owner,
            name,
            is_source,
        }
    }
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
        document.version(VERSION)?;
        let text: Text = document.parse()?;
        text.check().map_err(|problem| document.error(problem))?;
        text.warn_of_unread_inputs(&document);
        Ok(Self {
            name: document.name().to_owned(),
            bytes: document.size(),
            memory: text
                .elements
                .iter()
                .map(|(name, wiring)| super::memory::of_element(name, wiring))
                .sum(),
            document: text.looks_outside().then_some(document),
            text,
        })
    }
}

impl Text {
    /// Every end of a wire or a port, with a way to place a problem at it.
    pub fn try_visit_ends<'a>(
        &'a self,
        mut visit: impl FnMut(End<'a>, &dyn Fn(Problem) -> Problem) -> Result<(), Problem>,
    ) -> Result<(), Problem> {
        let mut visit =
            |end, locate: &dyn Fn(Problem) -> Problem| visit(end, locate).map_err(locate);
        for (index, wire) in self.wires.iter().enumerate() {
            visit(End::new(&wire.from, true), &|problem| {
                problem.within("from").within(index).within("wires")
            })?;
            visit(End::new(&wire.to, false), &|problem| {
                problem.within("to").within(index).within("wires")
            })?;
        }
        for (port, ends) in &self.inputs {
            for (index, end) in ends.iter().enumerate() {
                visit(End::new(end, false), &|problem| {
                    problem.within(index).within(port.as_str()).within("inputs")
                })?;
            }
        }
        self.outputs.iter().try_for_each(|(port, end)| {
            visit(End::new(end, true), &|problem| {
                problem.within(port.as_str()).within("outputs")
            })
        })
    }

    fn check(&self) -> Result<(), Problem> {
        for (name, wiring) in &self.elements {
            let locate = |problem: Problem| problem.within(name.as_str()).within("elements");
            let circuit = name.split('/').next().unwrap_or_default();
            if self.circuits.contains_key(circuit) {
                return Err(locate(
                    Problem::new(format!("the name `{circuit}` belongs to a sub-circuit")).on_key(),
                ));
            }
            refuse_in_names('.', "output", wiring.outputs.keys(), "outputs")
                .and_then(|()| wiring.check())
                .map_err(locate)?;
        }
        refuse_in_names('/', "sub-circuit", self.circuits.keys(), "circuits")?;
        refuse_in_names('.', "port", self.inputs.keys(), "inputs")?;
        refuse_in_names('.', "port", self.outputs.keys(), "outputs")?;
        for name in self.places.keys() {
            self.check_owner(name)
                .map_err(|problem| problem.on_key().within(name.as_str()).within("places"))?;
        }
        self.try_visit_ends(|end, _| {
            if end.name.is_empty() {
                return Err(Problem::new(format!(
                    "`{}` is not of the form `element.name`",
                    end.owner
                )));
            }
            match self.elements.get(end.owner).map(|wiring| &wiring.outputs) {
                Some(outputs) if end.is_source && !outputs.contains_key(end.name) => Err(
                    Problem::unknown("output", end.name, outputs.keys().map(String::as_str)),
                ),
                _ => self.check_owner(end.owner),
            }
        })
    }

    fn check_owner(&self, name: &str) -> Result<(), Problem> {
        if self.elements.contains_key(name) || self.circuits.contains_key(name) {
            return Ok(());
        }
        Err(Problem::unknown(
            "element",
            name,
            self.elements
                .keys()
                .chain(self.circuits.keys())
                .map(String::as_str),
        ))
    }

    fn looks_outside(&self) -> bool {
        let mut has_sensor = false;
        for wiring in self.elements.values() {
            wiring.visit_steps(|step| has_sensor |= matches!(step, OutputFormula::Sensor(..)));
        }
        let mut effects = self.elements.values().flat_map(|wiring| wiring.effects());
        has_sensor
            || !self.circuits.is_empty()
            || effects.any(|effect| matches!(effect, Effect::Custom(..)))
    }

    fn warn_of_unread_inputs(&self, document: &Document) {
        let mut read: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
        for (name, wiring) in &self.elements {
            let inputs = read.entry(name).or_default();
            wiring.visit_read_inputs(|input| _ = inputs.insert(input));
        }
        let mut count = 0;
        let mut check = |End {
                             owner,
                             name,
                             is_source,
                         },
                         locate: &dyn Fn(Problem) -> Problem| {
            let Some(inputs) = read
                .get(owner)
                .filter(|inputs| !is_source && !inputs.contains(name))
            else {
                return;
            };
            count += 1;
            if count <= MAX_WARNINGS {
                let problem = Problem::unknown("input", name, inputs.iter().copied());
                warn!(
                    "{}",
                    document
                        .warning(locate(problem.with_cause(format!(
                            "nothing in `{owner}` reads the input `{name}`"
                        ))))
                );
            }
        };
        _ = self.try_visit_ends(|end, locate| {
            check(end, locate);
            Ok(())
        });
        for (owner, wiring) in &self.elements {
            let merged = wiring.merge.keys().map(|name| ("merge", name));
            for (field, name) in wiring
                .inputs
                .keys()
                .map(|name| ("inputs", name))
                .chain(merged)
            {
                check(
                    End {
                        owner,
                        name,
                        is_source: false,
                    },
                    &|problem| {
                        problem
                            .on_key()
                            .within(name.as_str())
                            .within(field)
                            .within(owner.as_str())
                            .within("elements")
                    },
                );
            }
        }
        if count > MAX_WARNINGS {
            warn!(
                "{}: nothing reads {} more inputs",
                document.name(),
                count - MAX_WARNINGS
            );
        }
    }
}

fn refuse_in_names<'a>(
    mark: char,
    kind: &str,
    mut names: impl Iterator<Item = &'a String>,
    field: &str,
) -> Result<(), Problem> {
    names.find(|name| name.contains(mark)).map_or(Ok(()), |name| {
        let problem = Problem::new(format!("the {kind} `{name}` has a `{mark}` in its name, so it could not be told from a path"));
        Err(problem.on_key().within(name.as_str()).within(field))
    })
}
