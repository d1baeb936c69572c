//! Gives a file's elements to the entities of the same `Name`, and spawns the rest.

use std::collections::BTreeMap;

use bevy::{ecs::system::SystemParam, prelude::*, world_serialization::WorldInstanceReady};
use bevy_sluice_core::{Pending, Scenes, WarnOnce, file::FileError};

use super::CircuitFile;
use crate::{Circuit, Wire, Wiring};

/// Builds this entity's [`Circuit`] from a file, and follows the file's edits.
///
/// Each element goes to the entity of the same `Name` under this one, once any scene there has
/// loaded. An element with no such entity is spawned as a child.
#[derive(Component, Reflect, Clone, Debug, Default, PartialEq)]
#[reflect(Component, Default)]
#[require(Transform, Visibility, Bound)]
pub struct CircuitSource(pub Handle<CircuitFile>);

/// The entities that hold the file's elements.
#[derive(Component, Default)]
pub(super) struct Bound(BTreeMap<String, Entity>);

/// An element that exists only because a file asked for it.
#[derive(Component, Clone)]
pub(super) struct SpawnedElement;

type Unbound = Pending<CircuitSource>;

pub(super) fn source_inserted(insertion: On<Insert, CircuitSource>, mut commands: Commands) {
    commands
        .entity(insertion.entity)
        .try_insert(Unbound::default());
}

pub(super) fn source_removed(
    removal: On<Remove, CircuitSource>,
    mut commands: Commands,
    bindings: Query<&Bound>,
    spawned: Query<Has<SpawnedElement>>,
) {
    for &element in bindings
        .get(removal.entity)
        .iter()
        .flat_map(|bound| bound.0.values())
    {
        release(&mut commands, element, spawned.get(element) == Ok(true));
    }
    commands
        .entity(removal.entity)
        .try_remove::<(Circuit, Bound, Unbound)>();
}

pub(super) fn scene_respawned(
    ready: On<WorldInstanceReady>,
    mut commands: Commands,
    parents: Query<&ChildOf>,
    sources: Query<Entity, With<CircuitSource>>,
) {
    let lineage = std::iter::once(ready.entity).chain(parents.iter_ancestors(ready.entity));
    if let Some(source) = sources.iter_many(lineage).next() {
        commands.entity(source).try_insert(Unbound::default());
    }
}

pub(super) fn note_reloads(
    mut commands: Commands,
    mut events: MessageReader<AssetEvent<CircuitFile>>,
    sources: Query<(Entity, &CircuitSource)>,
) {
    for event in events.read() {
        if let AssetEvent::Added { id } | AssetEvent::Modified { id } = *event {
            for (entity, _) in sources.iter().filter(|(_, source)| source.0.id() == id) {
                commands.entity(entity).try_insert(Unbound::default());
            }
        }
    }
}

pub(super) fn bind_circuits(
    mut commands: Commands,
    mut sources: Query<(Entity, &CircuitSource, &mut Bound), With<Unbound>>,
    files: Res<Assets<CircuitFile>>,
    server: Res<AssetServer>,
    scenes: Scenes,
    level: Level,
    mut errors: MessageWriter<FileError>,
) {
    for (root, CircuitSource(handle), mut bound) in &mut sources {
        match files.get(handle) {
            Some(_) if scenes.are_loading(root) => continue,
            Some(file) => match level.find_elements(root, file) {
                Ok(found) => bound.0 = bind(&mut commands, root, file, &found, &bound, &level),
                Err(error) => {
                    error!("{error}");
                    errors.write(error);
                }
            },
            None if !server.is_managed(handle) => {
                commands.warn_once(root, "its CircuitSource has a handle to no file");
            }
            None if server.load_state(handle).is_failed() => {}
            None => continue,
        }
        commands.entity(root).try_remove::<Unbound>();
    }
}

fn bind(
    commands: &mut Commands,
    root: Entity,
    file: &CircuitFile,
    found: &BTreeMap<&str, Entity>,
    before: &Bound,
    level: &Level,
) -> BTreeMap<String, Entity> {
    let mut bound = BTreeMap::new();
    for (name, wiring) in &file.elements {
        let entity = found.get(name.as_str()).copied().unwrap_or_else(|| {
            let element = (
                Name::new(name.clone()),
                SpawnedElement,
                Visibility::default(),
                ChildOf(root),
            );
            commands.spawn(element).id()
        });
        commands.entity(entity).try_insert(wiring.clone());
        bound.insert(name.clone(), entity);
    }
    for (name, &entity) in &before.0 {
        if bound.get(name) != Some(&entity) {
            release(commands, entity, level.spawned.contains(entity));
        }
    }
    let wires = file.wires.iter().map(|wire| {
        Wire::new(
            bound[&wire.from.element],
            &wire.from.name,
            bound[&wire.to.element],
            &wire.to.name,
        )
    });
    commands
        .entity(root)
        .try_insert(Circuit::new(wires).with_priority(file.priority));
    bound
}

fn release(commands: &mut Commands, element: Entity, was_spawned: bool) {
    if let Ok(mut element) = commands.get_entity(element) {
        if was_spawned {
            element.try_despawn();
        } else {
            element.try_remove::<Wiring>();
        }
    }
}

#[derive(SystemParam)]
pub(super) struct Level<'w, 's> {
    children: Query<'w, 's, &'static Children>,
    names: Query<'w, 's, &'static Name>,
    circuits: Query<'w, 's, (), With<CircuitSource>>,
    spawned: Query<'w, 's, (), With<SpawnedElement>>,
    attachments: Query<
        'w,
        's,
        (),
        Or<(
            With<Mesh3d>,
            With<PointLight>,
            With<SpotLight>,
            With<DirectionalLight>,
        )>,
    >,
}

impl Level<'_, '_> {
    fn find_elements<'a>(
        &self,
        root: Entity,
        file: &'a CircuitFile,
    ) -> Result<BTreeMap<&'a str, Entity>, FileError> {
        let (mut authored, mut stand_ins) = (BTreeMap::new(), BTreeMap::new());
        let mut parents = vec![root];
        while let Some(parent) = parents.pop() {
            for &child in self.children.get(parent).into_iter().flatten() {
                // What lies under another circuit file is that file's.
                if !self.circuits.contains(child) {
                    parents.push(child);
                }
                let Ok(name) = self.names.get(child) else {
                    continue;
                };
                let Some((key, _)) = file.elements.get_key_value(name.as_str()) else {
                    continue;
                };
                // glTF puts a node's mesh or light on a child, often under the node's own name.
                if parent != root
                    && self.attachments.contains(child)
                    && self.names.get(parent) == Ok(name)
                {
                    continue;
                }
                if self.spawned.contains(child) {
                    stand_ins.insert(key.as_str(), child);
                } else if let Some(other) = authored.insert(key.as_str(), child) {
                    let cause = format!(
                        "the element `{key}` could be either of two entities of that name, {other} and {child}"
                    );
                    return Err(FileError::new(&file.name, cause));
                }
            }
        }
        // An entity that has turned up since the last binding takes over from a spawned one.
        stand_ins.extend(authored);
        Ok(stand_ins)
    }
}
