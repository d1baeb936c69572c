//! Puts a save into the world.

use std::collections::VecDeque;

use bevy::{
    ecs::{entity::EntityHashSet, system::SystemState},
    platform::collections::HashMap,
    prelude::*,
};
use bevy_sluice_core::Scenes;

use super::{
    Member, SavedCircuit,
    address::{addresses, path},
};
use crate::{
    Circuit, Wire, Wiring,
    file::{SpawnedElement, Unbound},
    members::Members,
    systems::Edits,
};

pub(crate) fn restore_saves(
    world: &mut World,
    waiting: &mut SystemState<(
        Query<Entity, (With<SavedCircuit>, Without<Unbound>)>,
        Scenes,
    )>,
) -> Result {
    let (roots, scenes) = waiting.get(world)?;
    let roots: Vec<Entity> = roots
        .iter()
        .filter(|&root| !scenes.are_loading(root))
        .collect();
    for root in roots {
        if let Some(save) = world
            .get_entity_mut(root)
            .ok()
            .and_then(|mut root| root.take())
        {
            restore(world, root, save);
        }
    }
    Ok(())
}

fn restore(world: &mut World, root: Entity, save: SavedCircuit) {
    let (present, saved) = (Members::of(world, root), save.contents.members);
    let mut entities = find(world, root, &present, &saved);
    if !save.keeps_wiring {
        let kept: EntityHashSet = entities.iter().flatten().copied().collect();
        present
            .inside()
            .filter(|entity| !kept.contains(entity))
            .for_each(|entity| unwire(world, entity));
        for (entity, member) in entities.iter_mut().zip(&saved) {
            entity.take_if(|entity| world.get_entity(*entity).is_err());
            entity.get_or_insert_with(|| spawn(world, root, member));
        }
        for (&entity, member) in entities.iter().flatten().zip(&saved) {
            rewire(world.entity_mut(entity), member, &entities);
        }
    }
    for (entity, member) in entities.into_iter().zip(saved) {
        if let Some(entity) = entity.filter(|_| member.wiring.is_some()) {
            member.outcome.restore(world, entity);
            Edits::restore(world, entity, member.state);
        }
    }
}

fn find(
    world: &mut World,
    root: Entity,
    present: &Members,
    saved: &[Member],
) -> Vec<Option<Entity>> {
    let mut by_address: HashMap<_, _> = addresses(world, root, present)
        .into_iter()
        .map(|(entity, address)| (address, entity))
        .collect();
    let mut entities: Vec<_> = saved
        .iter()
        .map(|member| by_address.remove(&member.address))
        .collect();

    // What lies outside and no present wire leads to can only be known by its name.
    let mut lost: HashMap<&[String], VecDeque<usize>> = HashMap::new();
    for (index, member) in saved
        .iter()
        .enumerate()
        .filter(|&(index, member)| member.address.outside && entities[index].is_none())
    {
        lost.entry(&member.address.path)
            .or_default()
            .push_back(index);
    }
    if !lost.is_empty() {
        let claimed: EntityHashSet = entities.iter().flatten().copied().collect();
        let mut named: Vec<Entity> = world
            .query_filtered::<Entity, With<Name>>()
            .iter(world)
            .filter(|entity| !claimed.contains(entity))
            .collect();
        named.sort_unstable_by_key(|entity| entity.index_u32());
        for entity in named {
            if let Some(index) = lost
                .get_mut(&path(world, entity, None)[..])
                .and_then(VecDeque::pop_front)
            {
                entities[index] = Some(entity);
            }
        }
    }
    entities
}

/// For what has been added since the save.
fn unwire(world: &mut World, entity: Entity) {
    match world.get_entity_mut(entity) {
        Ok(entity) if entity.contains::<SpawnedElement>() => entity.despawn(),
        Ok(mut entity) => drop(entity.remove::<(Wiring, Circuit)>()),
        Err(_) => {}
    }
}

fn spawn(world: &mut World, root: Entity, member: &Member) -> Entity {
    world
        .entity_mut(root)
        .insert_if_new((Transform::default(), Visibility::default()));
    let mut entity = world.spawn((SpawnedElement, member.outcome.transform, ChildOf(root)));
    if let Some(name) = member.address.path.last().filter(|name| !name.is_empty()) {
        entity.insert(Name::new(name.clone()));
    }
    entity.id()
}

fn rewire(mut entity: EntityWorldMut, member: &Member, entities: &[Option<Entity>]) {
    match &member.wiring {
        Some(wiring) => entity.insert(wiring.clone()),
        None => entity.remove::<Wiring>(),
    };
    let end = |member: Option<usize>| {
        member
            .and_then(|index| entities[index])
            .unwrap_or(Entity::PLACEHOLDER)
    };
    if let Some(circuit) = &member.circuit {
        let wires = circuit
            .wires
            .iter()
            .map(|[from, to]| Wire::new(end(from.0), &from.1, end(to.0), &to.1));
        entity.insert(Circuit::new(wires).with_priority(circuit.priority));
    } else if !member.address.outside {
        entity.remove::<Circuit>();
    }
}
