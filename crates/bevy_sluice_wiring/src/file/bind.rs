//! Gives a file's elements to entities. Binding again changes only what the file has changed.

use std::sync::Arc;

use bevy::{
    ecs::{
        entity::{EntityHashMap, EntityHashSet},
        entity_disabling::Disabled,
        query::Allow,
        system::SystemParam,
    },
    platform::collections::HashSet,
    prelude::*,
};
use bevy_sluice_core::{Scenes, WarnOnce, file::FileError};

use super::{
    CircuitFile, CircuitSource, SpawnedElement, Unbound,
    expand::{Expanded, FlatElement},
    level::{Level, Namesakes},
    link::{Linker, Stop},
    source::{Bound, release},
};
use crate::{Circuit, Wire, Wiring, network::Catalog, systems::UnknownNames};

/// What the file last said of an element. Where its `Wiring` differs, the game has edited it.
#[derive(Component, Clone)]
pub(super) struct FileWiring {
    wiring: Arc<Wiring>,
    place: Vec3,
    /// The entity as `FileWires` has it, which on a clone is the original.
    known_as: Entity,
}

/// The wires that the file last gave. Where the `Circuit` differs, the game has edited it.
#[derive(Component, Clone)]
pub(super) struct FileWires(Vec<Wire>);

pub(super) fn bind_circuits(
    mut sources: Query<(Entity, &CircuitSource, &mut Bound), With<Unbound>>,
    (files, server): (Res<Assets<CircuitFile>>, Res<AssetServer>),
    (catalog, mut unknown): (Res<Catalog>, ResMut<UnknownNames>),
    scenes: Scenes,
    mut binder: Binder,
    mut errors: MessageWriter<FileError>,
) {
    let mut faults = Vec::new();
    for (root, CircuitSource(handle), bound) in &mut sources {
        let bound = bound.into_inner();
        match files.get(handle) {
            Some(_) if scenes.are_loading(root) => continue,
            Some(file) => {
                let mut linker = Linker {
                    server: &server,
                    files: &files,
                    catalog: &catalog,
                    unknown: &mut unknown,
                    includes: &mut bound.includes,
                    linked: default(),
                    chain: Vec::new(),
                };
                let linked = linker.link(handle.id(), file);
                match linked.map(|linked| Expanded::new(&linked)) {
                    Ok(expanded) => faults.extend(
                        binder
                            .bind(root, file, &expanded)
                            .map(|elements| binder.replace(&mut bound.elements, elements))
                            .err(),
                    ),
                    Err(Stop::Fault(fault)) => faults.push(fault),
                    Err(Stop::Loading) => continue,
                }
            }
            None if !server.is_managed(handle) => binder
                .commands
                .warn_once(root, "its CircuitSource has a handle to no file"),
            None if server.load_state(handle).is_failed() => {}
            None => continue,
        }
        binder.commands.entity(root).try_remove::<Unbound>();
    }
    // Every use of a file finds the same fault.
    faults.dedup();
    for fault in faults {
        error!("{fault}");
        errors.write(fault);
    }
}

#[derive(SystemParam)]
pub(super) struct Binder<'w, 's> {
    commands: Commands<'w, 's>,
    level: Level<'w, 's>,
    elements: Query<'w, 's, (&'static Wiring, &'static FileWiring), Allow<Disabled>>,
    circuits: Query<'w, 's, (&'static Circuit, &'static FileWires)>,
}

impl Binder<'_, '_> {
    fn bind(
        &mut self,
        root: Entity,
        file: &CircuitFile,
        expanded: &Expanded,
    ) -> Result<Vec<Entity>, FileError> {
        let found = self.level.find_elements(root, expanded).map_err(|namesakes| {
            let Namesakes { element, entities: [(one, _), (other, _)] } = &namesakes;
            let cause = format!("the element `{element}` could be either of two entities of that name, {one} and {other}");
            self.commands.entity(root).try_insert(namesakes);
            FileError::new(&file.name, cause)
        })?;
        let renamed: EntityHashMap<Entity> = (found.iter().flatten())
            .filter_map(|&entity| Some((self.elements.get(entity).ok()?.1.known_as, entity)))
            .collect();
        let entities: Vec<Entity> = expanded
            .elements
            .iter()
            .zip(found)
            .map(|(element, found)| self.bind_element(root, element, found))
            .collect();

        let wires: Vec<Wire> = expanded
            .wires
            .iter()
            .map(|&[(from, output), (to, input)]| {
                Wire::new(entities[from], output, entities[to], input)
            })
            .collect();
        let present = self.circuits.get(root).ok();
        let merged = present.map_or_else(
            || wires.clone(),
            |(circuit, old)| keep_edits(&wires, old, &renamed, circuit),
        );
        let circuit = Circuit::new(merged).with_priority(file.text.priority);
        let mut root = self.commands.entity(root);
        if present.is_none_or(|(present, _)| *present != circuit) {
            root.try_insert(circuit);
        }
        root.try_insert(FileWires(wires)).try_remove::<Namesakes>();
        Ok(entities)
    }

    fn bind_element(
        &mut self,
        root: Entity,
        element: &FlatElement,
        found: Option<Entity>,
    ) -> Entity {
        let FlatElement {
            name,
            wiring,
            place,
        } = element;
        let said = |known_as| FileWiring {
            wiring: wiring.clone(),
            place: *place,
            known_as,
        };
        let Some(found) = found else {
            let id = self.commands.spawn_empty().id();
            let parts = (
                Name::new(name.clone()),
                SpawnedElement,
                Transform::from_translation(*place),
                ChildOf(root),
            );
            return self
                .commands
                .entity(id)
                .insert((parts, Wiring::clone(wiring), said(id)))
                .id();
        };
        let mut entity = self.commands.entity(found);
        match self.elements.get(found) {
            Ok((present, old)) => {
                if old.wiring != *wiring {
                    entity.try_insert(keep_inputs(wiring, &old.wiring, present));
                }
                if old.place != *place && self.level.spawned.contains(found) {
                    entity.try_insert(Transform::from_translation(*place));
                }
            }
            Err(_) => _ = entity.try_insert(Wiring::clone(wiring)),
        }
        entity.try_insert(said(found)).id()
    }

    fn replace(&mut self, bound: &mut Vec<Entity>, elements: Vec<Entity>) {
        let kept: EntityHashSet = elements.iter().copied().collect();
        for old in std::mem::replace(bound, elements)
            .into_iter()
            .filter(|old| !kept.contains(old))
        {
            release(&mut self.commands, old, self.level.spawned.contains(old));
        }
    }
}

/// An input that the game has set stays so, unless the file's own value for it has changed.
fn keep_inputs(new: &Wiring, old: &Wiring, present: &Wiring) -> Wiring {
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

/// Wires that the game has cut stay cut, and those that it has added stay last.
fn keep_edits(
    new: &[Wire],
    old: &FileWires,
    renamed: &EntityHashMap<Entity>,
    present: &Circuit,
) -> Vec<Wire> {
    let now = |entity| renamed.get(&entity).copied().unwrap_or(entity);
    let old: HashSet<Wire> = old
        .0
        .iter()
        .map(|wire| Wire {
            from: now(wire.from),
            to: now(wire.to),
            ..wire.clone()
        })
        .collect();
    let (in_file, in_world): (HashSet<&Wire>, HashSet<&Wire>) =
        (new.iter().collect(), present.wires.iter().collect());
    let uncut = new
        .iter()
        .filter(|&wire| in_world.contains(wire) || !old.contains(wire));
    let added = present
        .wires
        .iter()
        .filter(|&wire| !old.contains(wire) && !in_file.contains(wire));
    uncut.chain(added).cloned().collect()
}
