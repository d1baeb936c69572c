//! Saving a circuit with its memory, and restoring it.

mod address;
mod lookup;
mod matching;
mod outcome;
mod restore;
pub(crate) mod snapshot;

use std::collections::BTreeMap;

use bevy::prelude::*;
use bevy_sluice_core::file::{Document, FileError, MAX_DEPTH, Problem};
use ron::extensions::Extensions;
use serde::{Deserialize, Serialize};

use crate::{
    Circuit, Wiring, edits::Edits, file::inputs_set_by_game, members::Members,
    network::ElementState,
};
use address::{Address, addresses};
use outcome::Outcome;
pub(crate) use restore::restore_saves;

use lookup::WorldLookup;

const VERSION: u32 = 2;

/// What the game has written is saved as it is. The tick takes a number there that is not finite.
const AUTHORED_FIELDS: [&str; 2] = ["wiring", "set_by_game"];

/// A circuit as it stood between two ticks: its elements and wires, all that they remember, and what their
/// effects have done to lights, blocks, visibility and transforms.
///
/// Insert it on a circuit's entity to restore it. That happens at the start of the next tick on which any file
/// and scene there have loaded, and the component is then removed.
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice_wiring::*};
/// # let (mut world, level) = { let mut world = World::new(); let level = world.spawn_empty().id(); (world, level) };
/// let text = SavedCircuit::capture(&world, level).to_ron()?;
/// world.entity_mut(level).insert(SavedCircuit::from_ron("slot 1", text.as_bytes())?);
/// # Ok::<(), bevy_sluice_core::file::FileError>(())
/// ```
#[derive(Component, Clone, Debug, PartialEq)]
#[component(storage = "SparseSet")]
pub struct SavedCircuit {
    contents: Contents,
    keeps_wiring: bool,
}

#[derive(Serialize, Deserialize, Clone, Debug, PartialEq)]
#[serde(deny_unknown_fields)]
struct Contents {
    #[serde(default)]
    version: u32,
    members: Vec<Member>,
}

#[derive(Serialize, Deserialize, Clone, Debug, PartialEq)]
#[serde(deny_unknown_fields)]
struct Member {
    address: Address,
    /// How many entities shared the name of each step of its address, unless all were alone. For one outside the
    /// root, how many in the world shared its whole path. Version 1 lacks it.
    #[serde(default, skip_serializing_if = "is_default")]
    counts: Vec<u32>,
    #[serde(default, skip_serializing_if = "is_default")]
    wiring: Option<Wiring>,
    /// The starting values that are not from a file.
    #[serde(default, skip_serializing_if = "is_default")]
    set_by_game: BTreeMap<String, f32>,
    #[serde(default, skip_serializing_if = "is_default")]
    state: ElementState,
    #[serde(default, skip_serializing_if = "is_default")]
    outcome: Outcome,
    #[serde(default, skip_serializing_if = "is_default")]
    circuit: Option<SavedWires>,
}

#[derive(Serialize, Deserialize, Clone, Debug, PartialEq)]
#[serde(deny_unknown_fields)]
struct SavedWires {
    priority: i32,
    wires: Vec<[End; 2]>,
}

/// An index into the members, or `None` for a despawned entity, and the name of an output or input.
type End = (Option<usize>, String);

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl SavedCircuit {
    /// Takes the elements and circuits at and under `root`, and both ends of every wire there.
    pub fn capture(world: &World, root: Entity) -> Self {
        Self::capture_with(world, root, &default())
    }

    fn capture_with(world: &World, root: Entity, lookup: &WorldLookup) -> Self {
        let members = Members::of(world, root);
        let end = |entity, name: &String| (members.index_of(entity), name.clone());
        let saved_wires = |circuit: &Circuit| SavedWires {
            priority: circuit.priority,
            wires: circuit
                .wires
                .iter()
                .map(|wire| [end(wire.from, &wire.output), end(wire.to, &wire.input)])
                .collect(),
        };
        let mut addresses = addresses(world, root, &members);
        let member = |entity: Entity| {
            let address = addresses.of.remove(&entity).unwrap_or_default();
            let counts: Vec<u32> = if address.outside && address.is_named() {
                vec![lookup.named(world, &address.names()).len() as u32]
            } else {
                address
                    .groups()
                    .map(|(group, _)| addresses.counts[&group])
                    .collect()
            };
            // One that fails its check is not running, and may be too deep to copy.
            let wiring = world
                .get::<Wiring>(entity)
                .filter(|wiring| wiring.check().is_ok());
            Member {
                circuit: world
                    .get(entity)
                    .filter(|_| !address.outside)
                    .map(saved_wires),
                state: Edits::state(world, entity).unwrap_or_default(),
                outcome: wiring
                    .map(|wiring| Outcome::capture(world, entity, wiring, lookup))
                    .unwrap_or_default(),
                wiring: wiring.cloned(),
                set_by_game: inputs_set_by_game(world, entity),
                counts: if counts.iter().any(|&count| count > 1) {
                    counts
                } else {
                    Vec::new()
                },
                address,
            }
        };
        Self {
            contents: Contents {
                version: VERSION,
                members: members.iter().map(member).collect(),
            },
            keeps_wiring: false,
        }
    }

    /// Has it restore only the state, into the elements and wires that are there: for a level that a
    /// newer build of the game has rewired.
    pub fn keeping_wiring(self) -> Self {
        Self {
            keeps_wiring: true,
            ..self
        }
    }

    /// The text of a save. It fails only over the limits of a file, where [`from_ron`](Self::from_ron) would refuse it.
    pub fn to_ron(&self) -> Result<String, FileError> {
        const NAME: &str = "the circuit's save";
        let text = self
            .to_text()
            .map_err(|error| FileError::new(NAME, error.to_string()))?;
        Document::with_any_numbers_in(&AUTHORED_FIELDS, NAME, text.as_bytes())?;
        Ok(text)
    }

    /// Reads the text of a save. `name` appears in errors.
    pub fn from_ron(name: &str, text: impl AsRef<[u8]>) -> Result<Self, FileError> {
        let document = Document::with_any_numbers_in(&AUTHORED_FIELDS, name, text.as_ref())?;
        document.version(VERSION)?;
        Self::checked(document.parse()?).map_err(|problem| document.error(problem))
    }

    fn to_text(&self) -> Result<String, ron::Error> {
        let options = ron_options().without_recursion_limit();
        let mut text = format!("(version: {}, members: [\n", self.contents.version);
        for member in &self.contents.members {
            options.to_writer(&mut text, member)?;
            text += ",\n";
        }
        Ok(text + "])\n")
    }

    /// Reads a save from a snapshot, which holds whatever runs, past the limits of a file too.
    fn from_text(bytes: &[u8]) -> Result<Self, Problem> {
        // `ron` counts up to four levels for a pair of brackets.
        let contents = ron_options()
            .with_recursion_limit(4 * MAX_DEPTH)
            .from_bytes(bytes);
        let contents: Contents = contents.map_err(|error| Problem::new(error.code.to_string()))?;
        Problem::check_range("version", contents.version, 1..=VERSION)?;
        Self::checked(contents)
    }

    fn checked(mut contents: Contents) -> Result<Self, Problem> {
        contents.version = contents.version.max(1);
        for (index, member) in contents.members.iter().enumerate() {
            member
                .check(contents.members.len())
                .map_err(|problem| problem.within(index).within("members"))?;
        }
        Ok(Self {
            contents,
            keeps_wiring: false,
        })
    }
}

fn ron_options() -> ron::Options {
    ron::Options::default()
        .with_default_extension(Extensions::IMPLICIT_SOME | Extensions::UNWRAP_VARIANT_NEWTYPES)
}

impl Member {
    fn check(&self, members: usize) -> Result<(), Problem> {
        self.wiring
            .iter()
            .try_for_each(Wiring::check)
            .map_err(|problem| problem.within("wiring"))?;
        if !self.outcome.is_finite() {
            return Err(Problem::new("a number is not finite").within("outcome"));
        }
        let mut wires = self.circuit.iter().flat_map(|circuit| &circuit.wires);
        match wires.position(|ends| ends.iter().any(|&(member, _)| member >= Some(members))) {
            Some(wire) => Err(Problem::new(format!(
                "a wire ends past the last of the {members} members"
            ))
            .within(wire)
            .within("wires")
            .within("circuit")),
            None => Ok(()),
        }
    }
}
