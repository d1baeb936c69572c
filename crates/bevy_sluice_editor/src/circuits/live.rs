//! Finds a file in the running game: where it is used, and the entities and values of its elements.

use std::collections::HashMap;

use bevy::{ecs::system::SystemState, prelude::*};
use bevy_sluice_wiring::{CircuitSource, Signals};

use super::{
    Documents,
    edit::Pin,
    nodes::{Node, sub_circuits},
};
use crate::{files::Files, widgets::path};

/// A file may be used thousands of times, and nobody picks from such a list.
const MAX_USES: usize = 100;

/// One use of a file: by a `CircuitSource`, as its own file or as a sub-circuit of that.
#[derive(Clone, PartialEq)]
pub(super) struct Use {
    pub source: Entity,
    /// What the names of its elements start with, such as `lock/far/`.
    pub prefix: String,
}

impl Use {
    pub fn all_of(
        path: &str,
        world: &mut World,
        files: &mut Files,
        documents: &mut Documents,
    ) -> Vec<Self> {
        let mut sources = world.query::<(Entity, &CircuitSource)>();
        let start = |(source, file): (Entity, &CircuitSource)| {
            Some((
                Self {
                    source,
                    prefix: String::new(),
                },
                file.0.path()?.to_string(),
            ))
        };
        let mut queue: std::collections::VecDeque<_> =
            sources.iter(world).filter_map(start).collect();
        let mut uses = Vec::new();
        // The count also ends the search of a file that includes itself.
        for _ in 0..100 * MAX_USES {
            let Some((found, file)) = queue.pop_front().filter(|_| uses.len() < MAX_USES) else {
                break;
            };
            if file == path {
                uses.push(found);
            } else if let Some(Ok(circuit)) = documents.read(&file, files) {
                queue.extend(
                    sub_circuits(&circuit)
                        .into_iter()
                        .map(|(name, file)| (found.within(&name), file)),
                );
            }
        }
        uses
    }

    pub fn within(&self, sub_circuit: &str) -> Self {
        Self {
            source: self.source,
            prefix: format!("{}{sub_circuit}/", self.prefix),
        }
    }

    pub fn title(&self, world: &World) -> String {
        let level = world
            .get::<Name>(self.source)
            .map_or(self.source.to_string(), Name::to_string);
        format!("{level}/{}", self.prefix)
            .trim_end_matches('/')
            .to_owned()
    }

    /// Its elements and those of its sub-circuits, by their names within it.
    pub fn elements<'a>(&self, world: &'a World) -> impl Iterator<Item = (&'a str, Entity)> {
        let all = CircuitSource::elements(world, self.source);
        all.filter_map(|(name, entity)| Some((name.strip_prefix(&self.prefix)?, entity)))
    }
}

/// An input or an output of an element in the world.
#[derive(Clone, PartialEq)]
pub(super) struct Signal {
    pub entity: Entity,
    pub name: String,
}

/// The signals at the pins of the nodes that are shown, by (is an output, pin).
#[derive(Default)]
pub(super) struct Live(HashMap<(bool, Pin), (Signal, f32)>);

impl Live {
    pub fn read<'a>(
        world: &mut World,
        used: &Use,
        nodes: impl Iterator<Item = &'a Node>,
        documents: &Documents,
    ) -> Self {
        let mut wanted: HashMap<String, Vec<_>> = HashMap::new();
        for node in nodes {
            let outputs = node.outputs.iter().map(|(name, _)| (true, name));
            for (is_output, name) in node.inputs.iter().map(|name| (false, name)).chain(outputs) {
                if let Some((element, inner)) = end_within(node, name, is_output, documents) {
                    wanted
                        .entry(element)
                        .or_default()
                        .push(((is_output, (node.name.clone(), name.clone())), inner));
                }
            }
        }
        let mut state = SystemState::<Signals>::new(world);
        let Ok(signals) = state.get(world) else {
            return Self::default();
        };
        let mut live = HashMap::new();
        for (element, entity) in used.elements(world) {
            for (pin, name) in wanted.remove(element).into_iter().flatten() {
                let value = if pin.0 {
                    signals.output(entity, &name)
                } else {
                    signals.input(entity, &name)
                };
                let signal = Signal { entity, name };
                live.insert(pin, (signal, value));
            }
        }
        Self(live)
    }

    pub fn at(&self, is_output: bool, pin: &Pin) -> Option<&(Signal, f32)> {
        self.0.get(&(is_output, pin.clone()))
    }
}

/// Follows a port down to an element. Of several ends, the first stands for all.
fn end_within(node: &Node, name: &str, is_output: bool, documents: &Documents) -> Option<Pin> {
    let (mut owner, mut name, mut file) = (node.name.clone(), name.to_owned(), node.file.clone());
    for _ in 0..64 {
        let Some(circuit) = file.as_deref().map(|file| documents.get(file)) else {
            return Some((owner, name));
        };
        let circuit = circuit?;
        let (.., end) = circuit
            .ports()
            .find(|port| port.0 == is_output && port.1 == name)?;
        let is_nested = circuit.text().get(&path!["circuits", end.0]).is_some();
        let nested = is_nested.then(|| {
            sub_circuits(circuit)
                .into_iter()
                .find(|(name, _)| name == end.0)
        });
        (owner, name, file) = (
            format!("{owner}/{}", end.0),
            end.1.to_owned(),
            nested.flatten().map(|(_, file)| file),
        );
    }
    None
}
