//! Gives a file's elements to entities. Binding again changes only what the file has changed.

use bevy::{
    ecs::{
        entity::{EntityHashMap, EntityHashSet},
        entity_disabling::Disabled,
        query::Allow,
        system::SystemParam,
    },
    platform::collections::HashMap,
    prelude::*,
};
use bevy_sluice_core::{Scenes, WarnOnce, file::FileError};

use super::{
    CircuitFile, CircuitSource, SpawnedElement, Unbound,
    expand::{Expanded, FlatElement},
    level::Level,
    link::{Linker, Stop},
    merge::{FileCircuit, FileWiring, keep_edits, keep_inputs, redirected},
    source::{Bound, BoundElement, DuplicateName, release},
};
use crate::{
    Circuit, Wire, Wiring,
    edits::Edits,
    network::{Catalog, UnknownNames},
};

pub(super) fn bind_circuits(
    mut sources: Query<(Entity, &CircuitSource, &mut Bound), (With<Unbound>, Allow<Disabled>)>,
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
                    Ok(expanded) => {
                        faults.extend(binder.bind(root, file, expanded, &mut bound.elements).err())
                    }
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
    elements:
        Query<'w, 's, (Option<&'static Wiring>, Option<&'static FileWiring>), Allow<Disabled>>,
    circuits: Query<'w, 's, (&'static Circuit, &'static FileCircuit), Allow<Disabled>>,
}

impl Binder<'_, '_> {
    fn bind(
        &mut self,
        root: Entity,
        file: &CircuitFile,
        expanded: Expanded,
        bound: &mut Vec<BoundElement>,
    ) -> Result<(), FileError> {
        let found = self.level.find_elements(root, &expanded).map_err(|duplicate| {
            let DuplicateName { element, entities: [(one, _), (other, _)] } = &duplicate;
            let cause = format!("the element `{element}` could be either of two entities of that name, {one} and {other}");
            self.commands.entity(root).try_insert(duplicate);
            FileError::new(&file.name, cause)
        })?;
        for (entity, index) in found.near_misses {
            let (element, file) = (&expanded.elements[index].name, &file.name);
            let cause = format!(
                "it is not the element `{element}` of {file}, since their names differ in case"
            );
            self.commands.warn_once(entity, cause);
        }
        let found = found.entities;
        let mut cloned: EntityHashMap<Entity> = (found.iter().flatten())
            .filter_map(|&entity| Some((self.elements.get(entity).ok()?.1?.known_as, entity)))
            .collect();
        let before: HashMap<&str, &BoundElement> =
            bound.iter().map(|old| (old.name.as_str(), old)).collect();
        let mut elements = Vec::with_capacity(found.len());
        let (mut new, mut replaced) = (Vec::new(), EntityHashMap::new());
        for (element, found) in expanded.elements.into_iter().zip(found) {
            let before = before.get(element.name.as_str()).copied();
            let entity = match (found, before) {
                (Some(found), _) => self.update(found, &element, before),
                // What the game has despawned stays gone, until the file says something new of it.
                (None, Some(old))
                    if !self.elements.contains(old.entity) && old.wiring == element.wiring =>
                {
                    old.entity
                }
                (None, _) => {
                    let entity = self.commands.spawn_empty().id();
                    new.push((Name::new(element.name.clone()), element.given_to(entity)));
                    entity
                }
            };
            replaced.extend(before.map(|old| (old.entity, entity)));
            let FlatElement { name, wiring, .. } = element;
            elements.push(BoundElement {
                name,
                entity,
                wiring,
            });
        }

        drop(before);
        self.commands
            .queue(move |world: &mut World| furnish(world, root, new));

        let wires = expanded.wires.iter().map(|&[(from, output), (to, input)]| {
            Wire::new(elements[from].entity, output, elements[to].entity, input)
        });
        let said = Circuit::new(wires).with_priority(file.text.priority);
        let mut root = self.commands.entity(root);
        match self.circuits.get(root.id()) {
            Ok((present, FileCircuit(old))) => {
                cloned.extend(&replaced);
                let merged = keep_edits(
                    &said,
                    &redirected(old, &cloned),
                    &redirected(present, &replaced),
                );
                if merged != *present {
                    let (old, new) = (redirected(present, &replaced).wires, merged.wires.clone());
                    root.commands().queue(move |world: &mut World| {
                        Edits::carry_renamed_inputs(world, &old, &new)
                    });
                    root.try_insert(merged);
                }
            }
            Err(_) => _ = root.try_insert(said.clone()),
        }
        root.try_insert(FileCircuit(said))
            .try_remove::<DuplicateName>();

        let left = std::mem::replace(bound, elements);
        if left.is_empty() {
            return Ok(());
        }
        let kept: EntityHashSet = bound.iter().map(|element| element.entity).collect();
        release(
            &mut self.commands,
            left.iter()
                .map(|old| old.entity)
                .filter(|old| !kept.contains(old)),
            |old| self.level.spawned.contains(old),
        );
        Ok(())
    }

    fn update(
        &mut self,
        found: Entity,
        element: &FlatElement,
        before: Option<&BoundElement>,
    ) -> Entity {
        let (present, said) = self.elements.get(found).unwrap_or_default();
        // One that a save has spawned has a `Wiring`, and no record of the file's.
        let old = (said.map(|said| &said.wiring)).or(present.and(before).map(|old| &old.wiring));
        let mut entity = self.commands.entity(found);
        match (old, present) {
            (Some(old), _) if *old == element.wiring => {}
            (Some(old), Some(present)) => {
                _ = entity.try_insert(keep_inputs(&element.wiring, old, present))
            }
            _ => _ = entity.try_insert(Wiring::clone(&element.wiring)),
        }
        if said.is_some_and(|said| said.place != element.place)
            && self.level.spawned.contains(found)
        {
            entity.try_insert(Transform::from_translation(element.place));
        }
        entity.try_insert(element.given_to(found));
        // A scene that spawns again has new entities for the old elements.
        if let (None, Some(&BoundElement { entity: old, .. })) = (old, before) {
            self.commands
                .queue(move |world: &mut World| Edits::carry_state(world, old, found));
        }
        found
    }
}

/// Makes elements of empty entities. As one batch, Bevy works out their archetype only once.
fn furnish(world: &mut World, root: Entity, new: Vec<(Name, FileWiring)>) {
    let bundles = new.into_iter().map(|(name, said)| {
        let (place, wiring) = (
            Transform::from_translation(said.place),
            Wiring::clone(&said.wiring),
        );
        (
            said.known_as,
            (name, SpawnedElement, place, ChildOf(root), wiring, said),
        )
    });
    _ = world.try_insert_batch(bundles);
}

impl FlatElement {
    fn given_to(&self, known_as: Entity) -> FileWiring {
        FileWiring {
            wiring: self.wiring.clone(),
            place: self.place,
            known_as,
        }
    }
}
