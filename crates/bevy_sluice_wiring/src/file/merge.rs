//! Merges a file's new text with what the game has done to the old one.

use std::{collections::BTreeMap, sync::Arc};

use bevy::{ecs::entity::EntityHashMap, platform::collections::HashSet, prelude::*};

use crate::{Circuit, Wire, Wiring};

/// What the file last said of an element. Where its `Wiring` differs, the game has edited it.
#[derive(Component, Clone)]
pub(crate) struct FileWiring {
    pub wiring: Arc<Wiring>,
    pub place: Vec3,
    /// The entity as `FileCircuit` has it, which on a clone is the original.
    pub known_as: Entity,
}

/// What the file last gave. Where the `Circuit` differs, the game has edited it.
#[derive(Component, Clone)]
pub(crate) struct FileCircuit(pub Circuit);

/// The starting values of an element's inputs that are the game's and not its file's.
pub(crate) fn inputs_set_by_game(world: &World, element: Entity) -> BTreeMap<String, f32> {
    let Some((present, file)) = world
        .get::<Wiring>(element)
        .zip(world.get::<FileWiring>(element))
    else {
        return default();
    };
    let mut inputs = present.inputs.clone();
    inputs.retain(|name, value| file.wiring.inputs.get(name) != Some(value));
    inputs
}

/// An input that the game has set stays so, unless the file's own value for it has changed.
pub(super) fn keep_inputs(new: &Wiring, old: &Wiring, present: &Wiring) -> Wiring {
    let mut merged = new.clone();
    let untouched = present
        .inputs
        .iter()
        .filter(|(name, _)| old.inputs.get(*name) == new.inputs.get(*name));
    merged
        .inputs
        .extend(untouched.map(|(name, &value)| (name.clone(), value)));
    merged
}

/// Wires that the game has cut stay cut, and those that it has added stay last. So does its priority.
pub(super) fn keep_edits(new: &Circuit, old: &Circuit, present: &Circuit) -> Circuit {
    let [in_new, in_old, in_world] =
        [new, old, present].map(|circuit| circuit.wires.iter().collect::<HashSet<&Wire>>());
    let uncut = (new.wires.iter()).filter(|wire| in_world.contains(wire) || !in_old.contains(wire));
    let added =
        (present.wires.iter()).filter(|wire| !in_old.contains(wire) && !in_new.contains(wire));
    let priority = if new.priority == old.priority {
        present.priority
    } else {
        new.priority
    };
    Circuit::new(uncut.chain(added).cloned()).with_priority(priority)
}

/// A circuit whose wires end at these entities' successors.
pub(super) fn redirected(circuit: &Circuit, successors: &EntityHashMap<Entity>) -> Circuit {
    let mut circuit = circuit.clone();
    for end in (circuit.wires.iter_mut()).flat_map(|wire| [&mut wire.from, &mut wire.to]) {
        *end = successors.get(end).copied().unwrap_or(*end);
    }
    circuit
}
