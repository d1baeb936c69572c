//! A circuit file that a tool edits.

mod references;
mod rewiring;

use bevy::prelude::World;
use bevy_sluice_core::file::{Document, FileError, RonDocument, Step};

use super::{
    format::{End, Text},
    read, slips,
};
use crate::{Wiring, network::Catalog};

/// The name of an element or a sub-circuit, and that of one of its outputs, inputs or ports.
type Pin<'a> = (&'a str, &'a str);

/// The text of a circuit file with what it means, for tools. An edit gives a new one, and changes only the lines that it must.
///
/// These edits follow a name wherever the file uses it. For any other, change a clone of [`text`](Self::text).
///
/// ```
/// # use {bevy_sluice_core::file::*, bevy_sluice_wiring::*};
/// let text = br#"(elements: {"a": (outputs: {"on": 1}), "b": (outputs: {"off": "!a.on"})})"#;
/// let circuit = CircuitDocument::new(RonDocument::new("door.circuit.ron", text.to_vec())?)?;
/// let renamed = circuit.rename("a", "lever")?;
/// assert_eq!(renamed.wires().next(), Some([("lever", "on"), ("b", "lever.on")]));
/// # Ok::<(), FileError>(())
/// ```
#[derive(Clone)]
pub struct CircuitDocument {
    text: RonDocument,
    read: Text,
    warnings: Vec<FileError>,
}

impl std::fmt::Debug for CircuitDocument {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.text.fmt(formatter)
    }
}

impl CircuitDocument {
    /// Reads a text as the loader would. It leaves out the checks that need other files or the app.
    pub fn new(text: RonDocument) -> Result<Self, FileError> {
        let document = Document::new(text.name(), text.bytes())?;
        let read = read::text(&document)?;
        let warnings = slips::find(&read, &document);
        Ok(Self {
            text,
            read,
            warnings,
        })
    }

    /// Checks the parameters of an app's own sensors and effects. It gives a warning for the first name that the app lacks.
    pub fn check(&self, world: &World) -> Result<Option<FileError>, FileError> {
        let Some(catalog) = world.get_resource::<Catalog>() else {
            return Ok(None);
        };
        let document = || Document::new(self.text.name(), self.text.bytes());
        if let Err(problem) = self.read.check_extensions(catalog) {
            return Err(document()?.error(problem));
        }
        let unknown = self.read.unknown_extensions(catalog).next();
        unknown
            .map(|problem| Ok(document()?.warning(problem)))
            .transpose()
    }

    /// The file.
    pub fn text(&self) -> &RonDocument {
        &self.text
    }

    /// What is probably a slip.
    pub fn warnings(&self) -> &[FileError] {
        &self.warnings
    }

    /// The elements, in the order of their names.
    pub fn elements(&self) -> impl Iterator<Item = (&str, &Wiring)> {
        self.read
            .elements
            .iter()
            .map(|(name, wiring)| (name.as_str(), &**wiring))
    }

    /// The inputs that an element reads, in the order of their first use.
    pub fn inputs_of(&self, element: &str) -> Vec<&str> {
        let (mut inputs, mut seen) = (Vec::new(), std::collections::BTreeSet::new());
        if let Some(wiring) = self.wiring(element) {
            wiring.visit_read_inputs(|input| inputs.extend(seen.insert(input).then_some(input)));
        }
        inputs
    }

    /// Each wire as `[(element, output), (element, input)]`, with patterns written out and the implied ones too.
    pub fn wires(&self) -> impl Iterator<Item = [(&str, &str); 2]> {
        self.read
            .wires
            .iter()
            .map(|wire| [self.pin(&wire.from), self.pin(&wire.to)])
    }

    /// Each end of the ports that it has as a sub-circuit: whether the port is an output, its name, and the `(element, name)` within.
    pub fn ports(&self) -> impl Iterator<Item = (bool, &str, (&str, &str))> {
        let inputs = self
            .read
            .inputs
            .iter()
            .flat_map(|(port, ends)| ends.iter().map(move |end| (false, port, end)));
        let outputs = self
            .read
            .outputs
            .iter()
            .map(|(port, end)| (true, port, end));
        inputs
            .chain(outputs)
            .map(|(is_output, port, end)| (is_output, port.as_str(), self.pin(end)))
    }

    /// Adds a wire. If an expression implied the one into that input, the expression reads the new output in its place.
    pub fn connect(&self, from: (&str, &str), to: (&str, &str)) -> Result<Self, FileError> {
        let mut text = self.text.clone();
        if let Some([old, _]) = self.implied().find(|[_, input]| *input == to) {
            self.rewrite_references(&mut text, to.0, &|pin| {
                Some(if pin == old { from } else { pin })
            })?;
        } else {
            if text.get(&["wires".into()]).is_none() {
                text.set(&["wires".into()], "[]")?;
            }
            text.set(
                &["wires".into(), Step::Index(usize::MAX)],
                &rewiring::written([from, to]),
            )?;
        }
        Self::new(text)
    }

    /// Cuts a wire. An expression that implied it reads a plain input in its place.
    pub fn disconnect(&self, from: (&str, &str), to: (&str, &str)) -> Result<Self, FileError> {
        self.rewire(&|pin, _| Some(pin), Some([from, to]), &|_| Ok(()))
    }

    /// Renames an element or a sub-circuit.
    pub fn rename(&self, old: &str, new: &str) -> Result<Self, FileError> {
        let finish = |text: &mut RonDocument| {
            // An entry that was left behind in the layout must not stand in the way.
            if old != new && self.text.get(&["layout".into(), old.into()]).is_some() {
                text.remove(&["layout".into(), new.into()])?;
            }
            BY_NAME
                .iter()
                .try_for_each(|&map| text.rename(&[map.into(), old.into()], new))
        };
        self.rewire(
            &|(owner, name), _| Some((if owner == old { new } else { owner }, name)),
            None,
            &finish,
        )
    }

    /// Removes an element or a sub-circuit, with its wires and ports.
    pub fn remove(&self, name: &str) -> Result<Self, FileError> {
        let finish = |text: &mut RonDocument| {
            BY_NAME
                .iter()
                .try_for_each(|&map| text.remove(&[map.into(), name.into()]))
        };
        self.rewire(&|pin, _| (pin.0 != name).then_some(pin), None, &finish)
    }

    /// Renames an output. With `None` it removes it, and its wires.
    pub fn rename_output(
        &self,
        output: (&str, &str),
        new: Option<&str>,
    ) -> Result<Self, FileError> {
        let path = ["elements", output.0, "outputs", output.1].map(Step::from);
        let finish = |text: &mut RonDocument| match new {
            Some(new) => text.rename(&path, new),
            None => text.remove(&path),
        };
        let moved = |pin, is_source| {
            if is_source && pin == output {
                new.map(|new| (output.0, new))
            } else {
                Some(pin)
            }
        };
        self.rewire(&moved, None, &finish)
    }

    fn wiring(&self, element: &str) -> Option<&Wiring> {
        let index = self
            .read
            .elements
            .binary_search_by(|(name, _)| name.as_str().cmp(element));
        Some(&self.read.elements[index.ok()?].1)
    }

    fn pin<'a>(&'a self, end: &'a End) -> Pin<'a> {
        (self.read.name_of(end.owner), &end.name)
    }

    fn implied(&self) -> impl Iterator<Item = [Pin<'_>; 2]> {
        let implied = self.read.wires.iter().filter(|wire| wire.listed.is_none());
        implied.map(|wire| [self.pin(&wire.from), self.pin(&wire.to)])
    }
}

/// The maps whose keys are the names of elements and sub-circuits.
const BY_NAME: [&str; 4] = ["elements", "circuits", "places", "layout"];
