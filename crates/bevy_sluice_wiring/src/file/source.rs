//! The component that puts a file to use, and what makes it bind again.

use std::sync::Arc;

use bevy::{
    ecs::{entity_disabling::Disabled, query::Allow},
    platform::collections::HashSet,
    prelude::*,
    world_serialization::WorldInstanceReady,
};
use bevy_sluice_core::Pending;

use super::{
    CircuitFile,
    link::Includes,
    merge::{FileCircuit, FileWiring},
};
use crate::{Circuit, Wiring};

/// Builds this entity's [`Circuit`] from a file, and follows the file's edits.
///
/// Each element goes to the entity of the same `Name` under this one, once any scene there has
/// loaded. An element with no such entity is spawned as a child.
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice_wiring::*};
/// fn load(mut commands: Commands, assets: Res<AssetServer>) {
///     commands.spawn(CircuitSource(assets.load("counter.circuit.ron")));
/// }
/// ```
#[derive(Component, Reflect, Clone, Debug, Default, PartialEq)]
#[reflect(Component, Default)]
#[require(Transform, Visibility, Bound)]
#[type_path = "bevy_sluice_wiring"]
pub struct CircuitSource(pub Handle<CircuitFile>);

impl CircuitSource {
    /// Whether an element was spawned for a file, because the level has no entity of its name.
    pub fn has_spawned(world: &World, element: Entity) -> bool {
        world.get::<SpawnedElement>(element).is_some()
    }

    /// The entities that the file on `source` has given its elements to, each with a full name such as `counter/bit0/lamp`.
    pub fn elements(world: &World, source: Entity) -> impl Iterator<Item = (&str, Entity)> {
        let bound = world
            .get::<Bound>(source)
            .into_iter()
            .flat_map(|bound| &bound.elements);
        bound.map(|element| (element.name.as_str(), element.entity))
    }
}

/// A [`CircuitSource`] for a level editor: the path of a `.circuit.ron` file, from the folder of the level's own file.
#[derive(Component, Reflect, Clone, Debug, Default, PartialEq, Eq)]
#[reflect(Component, Default, Clone)]
#[type_path = "bevy_sluice_wiring"]
pub struct CircuitPath(pub String);

impl bevy_sluice_core::FileByPath for CircuitPath {
    type Asset = CircuitFile;

    fn path(&self) -> &str {
        &self.0
    }

    fn apply(mut entity: EntityWorldMut, file: Handle<CircuitFile>) {
        entity.insert(CircuitSource(file));
    }
}

#[derive(Component, Default)]
pub(super) struct Bound {
    pub elements: Vec<BoundElement>,
    pub includes: Includes,
}

/// Where one of the file's elements went. The game may have despawned that entity since.
pub(super) struct BoundElement {
    pub name: String,
    pub entity: Entity,
    pub wiring: Arc<Wiring>,
}

/// Two entities that one element could be, and the `Name` of each.
#[derive(Component)]
#[component(storage = "SparseSet")]
pub(super) struct DuplicateName {
    pub element: String,
    pub entities: [(Entity, Name); 2],
}

/// An element that exists only because a file or a save asked for it.
#[derive(Component, Clone)]
#[require(Visibility)]
pub(crate) struct SpawnedElement;

pub(crate) type Unbound = Pending<CircuitSource>;

pub(super) fn source_inserted(insertion: On<Insert, CircuitSource>, mut commands: Commands) {
    commands
        .entity(insertion.entity)
        .try_insert(Unbound::default());
}

pub(super) fn source_removed(
    removal: On<Remove, CircuitSource>,
    mut commands: Commands,
    bindings: Query<&Bound, Allow<Disabled>>,
    spawned: Query<(), (With<SpawnedElement>, Allow<Disabled>)>,
) {
    if let Ok(bound) = bindings.get(removal.entity) {
        let entities = bound.elements.iter().map(|element| element.entity);
        release(&mut commands, entities, |entity| spawned.contains(entity));
    }
    commands
        .entity(removal.entity)
        .try_remove::<(Circuit, Bound, FileCircuit, DuplicateName, Unbound)>();
}

pub(super) fn scene_respawned(
    ready: On<WorldInstanceReady>,
    mut commands: Commands,
    parents: Query<&ChildOf, Allow<Disabled>>,
    sources: Query<Entity, (With<CircuitSource>, Allow<Disabled>)>,
) {
    let lineage = std::iter::once(ready.entity).chain(parents.iter_ancestors(ready.entity));
    if let Some(source) = sources.iter_many(lineage).next() {
        commands.entity(source).try_insert(Unbound::default());
    }
}

pub(super) fn note_reloads(
    mut commands: Commands,
    mut events: MessageReader<AssetEvent<CircuitFile>>,
    sources: Query<(Entity, &CircuitSource, &Bound), Allow<Disabled>>,
) {
    let loaded: HashSet<_> = (events.read())
        .filter_map(|event| match *event {
            AssetEvent::Added { id } | AssetEvent::Modified { id } => Some(id),
            _ => None,
        })
        .collect();
    if loaded.is_empty() {
        return;
    }
    for (entity, source, bound) in &sources {
        if bound
            .includes
            .values()
            .chain([&source.0])
            .any(|file| loaded.contains(&file.id()))
        {
            commands.entity(entity).try_insert(Unbound::default());
        }
    }
}

/// A binding that failed on two entities of one name is tried again once either is renamed or gone.
pub(super) fn note_renames(
    mut commands: Commands,
    sources: Query<(Entity, &DuplicateName), Allow<Disabled>>,
    names: Query<&Name, Allow<Disabled>>,
) {
    for (source, duplicate) in &sources {
        if duplicate
            .entities
            .iter()
            .any(|(entity, name)| names.get(*entity) != Ok(name))
        {
            commands
                .entity(source)
                .try_remove::<DuplicateName>()
                .try_insert(Unbound::default());
        }
    }
}

pub(super) fn release(
    commands: &mut Commands,
    elements: impl DoubleEndedIterator<Item = Entity>,
    was_spawned: impl Fn(Entity) -> bool,
) {
    // Last first, since Bevy looks for a departing child from the end of its parent's list.
    for entity in elements.rev() {
        match commands.get_entity(entity) {
            Ok(mut element) if was_spawned(entity) => element.try_despawn(),
            Ok(mut element) => _ = element.try_remove::<(Wiring, FileWiring)>(),
            Err(_) => {}
        }
    }
}
