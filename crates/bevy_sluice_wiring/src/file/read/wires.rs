//! Reads wires and ports, and finds what each of their ends stands for.

use std::{collections::BTreeMap, sync::Arc};

use bevy::platform::collections::{HashMap, HashSet};
use bevy_sluice_core::file::{FileError, Problem, Value};
use smallvec::{SmallVec, smallvec};

use super::{Outcome, parts};
use crate::{
    expression::Reference,
    file::format::{End, FileWire, Owner, Text},
};

pub(in crate::file) const MAX_WIRES: u64 = 4_000_000;

/// How many bytes of names the patterns of one file may be tried on.
const MAX_COMPARED: usize = 200_000_000;

/// Splits at the last dot, since glTF names contain dots.
pub(in crate::file) fn split_end(end: &str) -> (&str, &str) {
    end.rsplit_once('.').unwrap_or((end, ""))
}

/// The two ends of `"from -> to"`.
pub(in crate::file) fn split_wire(wire: &str) -> Option<[&str; 2]> {
    wire.split_once("->")
        .map(|(from, to)| [from.trim(), to.trim()])
}

/// Whether a name is the pattern with some text in place of each `*`.
fn matches(pattern: &str, name: &str) -> bool {
    let mut pieces = pattern.split('*');
    let (first, last) = (
        pieces.next().unwrap_or_default(),
        pieces.next_back().unwrap_or_default(),
    );
    let middle = name
        .strip_prefix(first)
        .and_then(|rest| rest.strip_suffix(last));
    middle
        .and_then(|middle| pieces.try_fold(middle, |rest, piece| Some(rest.split_once(piece)?.1)))
        .is_some()
}

/// Those of a sorted list that start with `prefix`, each with its index.
fn starting_with<'a, T>(
    list: &'a [(String, T)],
    prefix: &'a str,
) -> impl Iterator<Item = (u32, &'a str)> {
    let first = list.partition_point(|(name, _)| name.as_str() < prefix);
    let names = list[first..].iter().map(|(name, _)| name.as_str());
    (first as u32..)
        .zip(names)
        .take_while(move |(_, name)| name.starts_with(prefix))
}

pub(super) struct Ends<'a> {
    text: &'a Text,
    owners: HashMap<&'a str, Owner>,
    names: HashSet<Arc<str>>,
    compared: usize,
}

type Ports = (BTreeMap<String, Vec<End>>, BTreeMap<String, End>);

impl<'a> Ends<'a> {
    pub fn new(text: &'a Text) -> Self {
        let elements = (0..)
            .zip(&text.elements)
            .map(|(index, (name, _))| (name.as_str(), Owner::Element(index)));
        let circuits = (0..)
            .zip(&text.circuits)
            .map(|(index, (name, _))| (name.as_str(), Owner::Circuit(index)));
        let mut owners = HashMap::with_capacity(text.elements.len() + text.circuits.len());
        owners.extend(elements.chain(circuits));
        Self {
            text,
            owners,
            names: HashSet::new(),
            compared: 0,
        }
    }

    pub fn owner(&self, name: &str) -> Result<Owner, Problem> {
        let unknown = || Problem::unknown("element", name, self.owners.keys().copied());
        self.owners.get(name).copied().ok_or_else(unknown)
    }

    fn end(&mut self, owner: Owner, name: &str) -> End {
        let name = self
            .names
            .get_or_insert_with(name, |name| name.into())
            .clone();
        End { owner, name }
    }

    /// A sub-circuit's ports are known only once its file has loaded.
    fn source(&mut self, owner: Owner, name: &str) -> Result<End, Problem> {
        if let Owner::Element(index) = owner {
            let outputs = &self.text.elements[index as usize].1.outputs;
            if !outputs.contains_key(name) {
                return Err(Problem::unknown(
                    "output",
                    name,
                    outputs.keys().map(String::as_str),
                ));
            }
        }
        Ok(self.end(owner, name))
    }

    /// The ends that a text stands for. An element's own name comes before a pattern.
    fn resolve(&mut self, written: &str, is_source: bool) -> Result<SmallVec<[End; 1]>, Problem> {
        let (owner, name) = split_end(written);
        if name.is_empty() {
            return Err(Problem::new(format!(
                "`{owner}` is not of the form `element.name`"
            )));
        }
        let owner = match self.owners.get(owner) {
            Some(&owner) => owner,
            None if owner.contains('*') => return self.matching(owner, name, is_source),
            None => self.owner(owner)?,
        };
        Ok(smallvec![if is_source {
            self.source(owner, name)?
        } else {
            self.end(owner, name)
        }])
    }

    /// Elements that lack the output, or never read the input, are passed over.
    fn matching(
        &mut self,
        pattern: &str,
        name: &str,
        is_source: bool,
    ) -> Result<SmallVec<[End; 1]>, Problem> {
        let (text, prefix) = (self.text, pattern.split('*').next().unwrap_or_default());
        let elements = starting_with(&text.elements, prefix)
            .map(|(index, name)| (Owner::Element(index), name));
        let circuits = starting_with(&text.circuits, prefix)
            .map(|(index, name)| (Owner::Circuit(index), name));
        let (mut ends, mut has_matched) = (SmallVec::new(), false);
        for (owner, own_name) in elements.chain(circuits) {
            self.compared += 8 + own_name.len() + pattern.len();
            if self.compared > MAX_COMPARED {
                let problem = Problem::new(format!(
                    "patterns have searched more than the limit of {MAX_COMPARED} bytes"
                ));
                return Err(problem.with_hint("start each with some letters, before its `*`"));
            }
            if !matches(pattern, own_name) {
                continue;
            }
            has_matched = true;
            let mut has_end = true;
            if let Owner::Element(index) = owner {
                let wiring = &text.elements[index as usize].1;
                has_end = if is_source {
                    wiring.outputs.contains_key(name)
                } else {
                    wiring.inputs.contains_key(name)
                };
                if !is_source {
                    wiring.visit_read_inputs(|read| {
                        (has_end, self.compared) = (has_end || read == name, self.compared + 8)
                    });
                }
            }
            if has_end {
                ends.push(self.end(owner, name));
            }
        }
        let kind = if is_source { "output" } else { "input" };
        match (ends.is_empty(), has_matched) {
            (false, _) => Ok(ends),
            (true, true) => Err(Problem::new(format!(
                "no element that matches `{pattern}` has the {kind} `{name}`"
            ))),
            (true, false) => Err(Problem::new(format!("no element matches `{pattern}`"))),
        }
    }

    /// The ends of a value that is one end's text.
    fn read(&mut self, value: Value, is_source: bool) -> Outcome<SmallVec<[End; 1]>> {
        self.resolve(&value.string()?, is_source)
            .map_err(|problem| value.error(problem))
    }

    pub fn add_listed(
        &mut self,
        value: Value,
        index: u32,
        wires: &mut Vec<FileWire>,
    ) -> Outcome<()> {
        let (sources, targets) = if value.is_string() {
            let text = value.string()?;
            let malformed = || {
                value.error(Problem::new(
                    "a wire is written `\"element.output -> element.input\"`",
                ))
            };
            let [from, to] = split_wire(&text).ok_or_else(malformed)?;
            let (start, end) = (text.len() - text.trim_start().len(), text.trim_end().len());
            let fault = |span| move |problem| value.error_in_string(span, problem);
            let sources = self
                .resolve(from, true)
                .map_err(fault(start..start + from.len()))?;
            (
                sources,
                self.resolve(to, false)
                    .map_err(fault(end - to.len()..end))?,
            )
        } else {
            let [from, to] = value.named("Wire")?.fields(&["from", "to"])?;
            let (from, to) = (
                from.ok_or_else(|| value.missing("from"))?,
                to.ok_or_else(|| value.missing("to"))?,
            );
            (self.read(from, true)?, self.read(to, false)?)
        };
        if wires.len() as u64 + sources.len() as u64 * targets.len() as u64 > MAX_WIRES {
            return Err(too_many(value));
        }
        for from in &sources {
            for to in &targets {
                wires.push(FileWire {
                    from: from.clone(),
                    to: to.clone(),
                    listed: Some(index),
                });
            }
        }
        Ok(())
    }

    /// One wire for each output that an element's expressions name.
    pub fn add_implied(
        &mut self,
        element: u32,
        references: &[(Reference, Value)],
        wires: &mut Vec<FileWire>,
    ) -> Outcome<()> {
        let (own, mut wired) = (Owner::Element(element), HashSet::new());
        for (reference, value) in references {
            let fault = |span: &std::ops::Range<usize>, problem| {
                value.error_in_string(span.clone(), problem)
            };
            let owner = reference
                .element
                .as_deref()
                .map_or(Ok(own), |name| self.owner(name));
            let owner = owner.map_err(|problem| fault(&reference.element_span, problem))?;
            let from = self
                .source(owner, &reference.output)
                .map_err(|problem| fault(&reference.output_span, problem))?;
            if wired.insert(&reference.input) {
                wires.push(FileWire {
                    from,
                    to: self.end(own, &reference.input),
                    listed: None,
                });
            }
        }
        Ok(())
    }

    pub fn ports(&mut self, inputs: Option<Value>, outputs: Option<Value>) -> Outcome<Ports> {
        let (mut ports, mut count) = (Ports::default(), 0);
        for port in parts(inputs, '}')? {
            let ends = ports.0.entry(port.quoted_key()?).or_default();
            for value in port.parts(']')? {
                let more = self.read(value.without_key()?, false)?;
                count += more.len() as u64;
                if count > MAX_WIRES {
                    return Err(too_many(value));
                }
                ends.extend(more);
            }
        }
        for port in parts(outputs, '}')? {
            let name = port.quoted_key()?;
            let Ok([end]) = self.read(port, true)?.into_inner() else {
                return Err(port.error(Problem::new(
                    "a port has one source, and this pattern matches several",
                )));
            };
            ports.1.insert(name, end);
        }
        Ok(ports)
    }
}

fn too_many(value: Value) -> FileError {
    value.error(Problem::new(format!(
        "with its patterns written out, this is over the limit of {MAX_WIRES} wires"
    )))
}
