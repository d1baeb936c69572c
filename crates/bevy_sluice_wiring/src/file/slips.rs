//! Warns of what a file may say, but probably does not mean.

use bevy::prelude::*;
use bevy_sluice_core::{
    file::{Document, FileError, Problem, nearest},
    tick_rate,
};

use super::{
    CircuitFile,
    format::{FileWire, Owner, Text},
};
use crate::{Merge, expression::Name};

/// Finding a warning's line takes a pass over the file, so only this many are shown.
const MAX_WARNINGS: usize = 20;

/// What feeds an input of an element.
#[derive(Clone, Copy)]
enum Feed<'a> {
    Wire(&'a FileWire),
    Port(&'a str),
}

/// An input, and what feeds it.
type Fed<'a> = (&'a str, Feed<'a>);

struct Slips<'a> {
    text: &'a Text,
    shown: Vec<Problem>,
    count: usize,
}

pub(super) fn find(text: &Text, document: &Document) -> Vec<FileError> {
    let wired = text.wires.iter().map(|wire| (&wire.to, Feed::Wire(wire)));
    let ports = text
        .inputs
        .iter()
        .flat_map(|(port, ends)| ends.iter().map(|end| (end, Feed::Port(port))));
    // A list for each element, in one pass.
    let mut fed: Vec<smallvec::SmallVec<[Fed; 2]>> = vec![default(); text.elements.len()];
    for (end, feed) in wired.chain(ports) {
        if let Owner::Element(element) = end.owner {
            fed[element as usize].push((&end.name, feed));
        }
    }
    let mut slips = Slips {
        text,
        shown: Vec::new(),
        count: 0,
    };
    let mut read = Vec::new();
    for (element, fed) in fed.iter_mut().enumerate() {
        read.clear();
        text.elements[element]
            .1
            .visit_read_inputs(|input| read.push(input));
        read.sort_unstable();
        read.dedup();
        fed.sort_by_key(|&(input, _)| input);
        slips.unread(element, &read, fed);
        slips.unfed(element, &read, fed);
        slips.overridden(element, fed);
    }
    let hidden = slips.count - slips.shown.len();
    let more = (hidden > 0).then(|| Problem::new(format!("there are {hidden} more warnings")));
    slips
        .shown
        .into_iter()
        .chain(more)
        .map(|problem| document.warning(problem))
        .collect()
}

impl Slips<'_> {
    fn add(&mut self, problem: impl FnOnce() -> Problem) {
        self.count += 1;
        if self.count <= MAX_WARNINGS {
            self.shown.push(problem());
        }
    }

    fn unread(&mut self, element: usize, read: &[&str], fed: &[Fed]) {
        let (text, (owner, wiring)) = (self.text, &self.text.elements[element]);
        let is_unread = |input: &str| read.binary_search(&input).is_err();
        let problem = |input: &str| {
            Problem::unknown("input", input, read.iter().copied())
                .with_cause(format!("nothing in `{owner}` reads the input `{input}`"))
        };
        for &(input, feed) in fed.iter().filter(|fed| is_unread(fed.0)) {
            self.add(|| match feed {
                Feed::Wire(wire) => text.at_wire(wire, false, problem(input)),
                Feed::Port(port) => problem(input).within(port).within("inputs"),
            });
        }
        let listed = wiring.inputs.keys().map(|input| ("inputs", input));
        let merged = wiring.merge.keys().map(|input| ("merge", input));
        for (field, input) in listed.chain(merged).filter(|(_, input)| is_unread(input)) {
            self.add(|| {
                problem(input)
                    .on_key()
                    .within(input)
                    .within(field)
                    .within(owner)
                    .within("elements")
            });
        }
    }

    fn unfed(&mut self, element: usize, read: &[&str], fed: &[Fed]) {
        let (text, (owner, wiring)) = (self.text, &self.text.elements[element]);
        for &input in read {
            if fed.binary_search_by_key(&input, |fed| fed.0).is_ok()
                || wiring.inputs.contains_key(input)
            {
                continue;
            }
            self.add(|| {
                let problem = if wiring.outputs.contains_key(input) {
                    Problem::new(format!("`{input}` is an output of `{owner}`, but is read as an input, which nothing feeds"))
                        .with_hint(format!("did you mean `self.{}`?", Name(input)))
                } else {
                    let known = fed.iter().map(|fed| fed.0).chain(wiring.inputs.keys().map(String::as_str));
                    let hint = match nearest(input, &known.collect::<Vec<_>>()) {
                        Some(name) => Some(Name(name).to_string()),
                        None => output_like(text, input),
                    };
                    Problem::new(format!("nothing feeds the input `{input}` of `{owner}`")).with_hint(match hint {
                        Some(name) => format!("did you mean `{name}`?"),
                        None => "wire it, or list it under `inputs` if the game sets it".to_owned(),
                    })
                };
                text.at_input(element, input, problem)
            });
        }
    }

    fn overridden(&mut self, element: usize, fed: &[Fed]) {
        let (text, (_, wiring)) = (self.text, &self.text.elements[element]);
        for pair in fed.windows(2) {
            if let [(input, Feed::Wire(first)), (other, Feed::Wire(second))] = *pair
                && input == other
                && first.from != second.from
                && wiring
                    .merge
                    .get(input)
                    .is_none_or(|&merge| merge == Merge::Last)
            {
                self.add(|| overridden(text, first, second));
            }
        }
    }
}

pub(super) fn overridden(text: &Text, first: &FileWire, second: &FileWire) -> Problem {
    let [from, to, winner] = [&first.from, &first.to, &second.from].map(|end| text.written(end));
    let problem = Problem::new(format!(
        "the wire from `{from}` does nothing, since the later one from `{winner}` also feeds `{to}`"
    ))
    .with_hint("to take both, give the input a `merge` of `Max`, `Min` or `Sum`");
    text.at_wire(first, true, problem)
}

/// An output of the same name as an input, or of the element that has its name, as an expression would read it.
fn output_like(text: &Text, input: &str) -> Option<String> {
    text.elements.iter().find_map(|(owner, wiring)| {
        let output = wiring
            .outputs
            .keys()
            .find(|output| *output == input || owner == input)?;
        Some(format!("{}.{}", Name(owner), Name(output)))
    })
}

/// Seconds became ticks when the file was read, so at another rate they are the wrong length.
pub(super) fn warn_of_tick_rates(
    mut events: MessageReader<AssetEvent<CircuitFile>>,
    files: Res<Assets<CircuitFile>>,
    time: Res<Time<Fixed>>,
    mut last_rate: Local<f64>,
) {
    let rate = tick_rate(&time);
    let mut due: Vec<_> = (events.read())
        .filter_map(|event| match *event {
            AssetEvent::Added { id } | AssetEvent::Modified { id } => Some(id),
            _ => None,
        })
        .collect();
    if std::mem::replace(&mut *last_rate, rate) != rate {
        due = files.ids().collect();
    }
    for file in due.into_iter().filter_map(|id| files.get(id)) {
        if let Some(own) = file
            .text
            .tick_rate
            .filter(|own| (own / rate - 1.0).abs() > 1e-3)
        {
            warn!(
                "{}: its times are for {own} ticks a second, but the game runs {rate}: write `tick_rate: {rate}` in the file",
                file.name
            );
        }
    }
}
