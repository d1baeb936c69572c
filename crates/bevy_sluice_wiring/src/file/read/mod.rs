//! Reads a circuit file. Serde cannot tell a formula's short forms from its long one, so this walks the document by hand.

mod element;
mod formula;
mod wires;

use std::{collections::BTreeMap, sync::Arc};

use bevy::prelude::*;
use bevy_sluice_core::file::{Document, FileError, Problem, Value};
use serde::de::DeserializeOwned;

use super::format::{SubCircuit, Text};
use crate::{Wiring, expression::DEFAULT_RATE};
use formula::Formulas;
use wires::Ends;
pub(super) use wires::{MAX_WIRES, split_end, split_wire};

const VERSION: u32 = 1;

const FIELDS: [&str; 10] = [
    "version",
    "priority",
    "tick_rate",
    "elements",
    "circuits",
    "wires",
    "inputs",
    "outputs",
    "places",
    "layout",
];

type Outcome<T> = Result<T, FileError>;

fn or_default<T: DeserializeOwned + Default>(value: Option<Value>) -> Outcome<T> {
    value.map_or_else(|| Ok(T::default()), Value::parse)
}

/// The items of a list or a map that may be left out.
fn parts<'a>(value: Option<Value<'a>>, closer: char) -> Outcome<impl Iterator<Item = Value<'a>>> {
    Ok(value
        .map(|value| value.parts(closer))
        .transpose()?
        .into_iter()
        .flatten())
}

pub(super) fn text(document: &Document) -> Outcome<Text> {
    document.version(VERSION)?;
    let Some(root) = document.root() else {
        return Ok(Text::default());
    };
    let [
        _,
        priority,
        rate,
        elements,
        circuits,
        wires,
        inputs,
        outputs,
        places,
        layout,
    ] = root.fields(&FIELDS)?;
    let rate: Option<f64> = or_default(rate)?;
    Problem::check_range("tick_rate", rate.unwrap_or(DEFAULT_RATE), 1.0..=10_000.0)
        .map_err(|problem| document.error(problem))?;
    // Only an editor uses it.
    or_default::<BTreeMap<String, Vec2>>(layout)?;

    let mut formulas = Formulas::new(rate.unwrap_or(DEFAULT_RATE));
    let mut named = Vec::new();
    for value in parts(elements, '}')? {
        named.push((value.quoted_key()?, value));
    }
    // Every later pass goes by name, and is much quicker if memory is in that order too.
    named.sort_unstable_by(|a, b| a.0.cmp(&b.0));
    let (mut read, mut references) = (
        Vec::with_capacity(named.len()),
        Vec::with_capacity(named.len()),
    );
    for (name, value) in named {
        let first = formulas.references.len();
        let wiring = element::wiring(value, &mut formulas)
            .map_err(|error| first_fault(elements, rate).unwrap_or(error))?;
        read.push((name, Arc::new(wiring)));
        references.push(first..formulas.references.len());
    }
    let mut text = Text {
        priority: or_default(priority)?,
        tick_rate: rate.or(formulas.has_seconds.then_some(DEFAULT_RATE)),
        elements: read,
        circuits: or_default::<BTreeMap<String, SubCircuit>>(circuits)?
            .into_iter()
            .collect(),
        places: or_default(places)?,
        has_extensions: formulas.has_extensions,
        ..default()
    };
    check_names(&text).map_err(|problem| document.error(problem))?;

    let mut ends = Ends::new(&text);
    for name in text.places.keys() {
        let locate =
            |problem: Problem| document.error(problem.on_key().within(name).within("places"));
        ends.owner(name).map_err(locate)?;
    }
    let mut all = Vec::new();
    for (index, value) in (0..).zip(parts(wires, ']')?) {
        ends.add_listed(value.without_key()?, index, &mut all)?;
    }
    for (element, range) in (0..).zip(references) {
        ends.add_implied(element, &formulas.references[range], &mut all)?;
    }
    let ports = ends.ports(inputs, outputs)?;
    drop(ends);
    (text.inputs, text.outputs) = ports;
    text.wires = all;
    refuse_in_names('.', "port", text.inputs.keys(), "inputs")
        .and_then(|()| refuse_in_names('.', "port", text.outputs.keys(), "outputs"))
        .map_err(|problem| document.error(problem))?;
    Ok(text)
}

/// Of several faults, the one to report is the first in the file.
fn first_fault(elements: Option<Value>, rate: Option<f64>) -> Option<FileError> {
    let mut formulas = Formulas::new(rate.unwrap_or(DEFAULT_RATE));
    parts(elements, '}')
        .ok()?
        .find_map(|value| element::wiring(value, &mut formulas).err())
}

fn check_names(text: &Text) -> Result<(), Problem> {
    let check = |name: &str, wiring: &Wiring| {
        let circuit = name.split('/').next().unwrap_or_default();
        if text
            .circuits
            .binary_search_by(|(name, _)| name.as_str().cmp(circuit))
            .is_ok()
        {
            return Err(
                Problem::new(format!("the name `{circuit}` belongs to a sub-circuit")).on_key(),
            );
        }
        refuse_in_names('.', "output", wiring.outputs.keys(), "outputs")
    };
    for (name, wiring) in &text.elements {
        check(name, wiring).map_err(|problem| problem.within(name).within("elements"))?;
    }
    refuse_in_names(
        '/',
        "sub-circuit",
        text.circuits.iter().map(|(name, _)| name),
        "circuits",
    )
}

fn refuse_in_names<'a>(
    mark: char,
    kind: &str,
    mut names: impl Iterator<Item = &'a String>,
    field: &str,
) -> Result<(), Problem> {
    let Some(name) = names.find(|name| name.contains(mark)) else {
        return Ok(());
    };
    let cause = format!(
        "the {kind} `{name}` has a `{mark}` in its name, so it could not be told from a path"
    );
    Err(Problem::new(cause).on_key().within(name).within(field))
}
