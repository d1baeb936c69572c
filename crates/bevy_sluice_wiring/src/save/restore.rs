//! Puts a save into the world.

use std::collections::VecDeque;

use bevy::{
    ecs::{entity::EntityHashSet, entity_disabling::Disabled, query::Allow, system::SystemState},
    platform::collections::HashMap,
    prelude::*,
};
use bevy_sluice_core::Scenes;

use super::{
    Member, SavedCircuit,
    address::{Address, addresses, names_from_top},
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
        Query<Entity, (With<SavedCircuit>, Allow<Disabled>)>,
        Query<(), (With<Unbound>, Allow<Disabled>)>,
        Query<&Children, Allow<Disabled>>,
        Scenes,
    )>,
) -> Result {
    let (roots, unbound, children, scenes) = waiting.get(world)?;
    let is_loading = |root| {
        let mut level = std::iter::once(root).chain(children.iter_descendants(root));
        scenes.are_loading(root) || level.any(|entity| unbound.contains(entity))
    };
    let roots: Vec<Entity> = roots.iter().filter(|&root| !is_loading(root)).collect();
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
    let mut by_address: HashMap<_, _> = (addresses(world, root, &present).into_iter())
        .map(|(entity, address)| (address, entity))
        .collect();
    let mut entities = find(world, &by_address, &saved);
    if !save.keeps_wiring {
        let kept: EntityHashSet = entities.iter().flatten().copied().collect();
        let added: Vec<_> = present
            .inside()
            .filter(|entity| !kept.contains(entity))
            .collect();
        // Last first, since Bevy looks for a departing child from the end of its parent's list.
        added
            .into_iter()
            .rev()
            .for_each(|entity| unwire(world, entity, root));
        for (entity, member) in entities.iter_mut().zip(&saved) {
            entity.take_if(|entity| world.get_entity(*entity).is_err());
            entity.get_or_insert_with(|| spawn(world, root, member, &mut by_address));
        }
        for (&entity, member) in entities.iter().flatten().zip(&saved) {
            rewire(world.entity_mut(entity), member, &entities);
        }
    }
    for (entity, member) in entities.into_iter().zip(saved) {
        if let Some(entity) = entity.filter(|_| member.wiring.is_some()) {
            if let Some(mut wiring) = world.get_mut::<Wiring>(entity) {
                wiring.inputs.extend(member.set_by_game);
            }
            member.outcome.restore(world, entity);
            Edits::restore(world, entity, member.state);
        }
    }
}

fn find(
    world: &mut World,
    by_address: &HashMap<Address, Entity>,
    saved: &[Member],
) -> Vec<Option<Entity>> {
    let mut claimed = EntityHashSet::new();
    let mut entities: Vec<_> = (saved.iter())
        .map(|member| {
            let &entity = by_address.get(&member.address)?;
            // Only the order of wires speaks for such a one, and they may lead to a stranger by now.
            let is_doubtful = member.address.outside && !member.address.is_named();
            let is_alike = || formulas(world.get(entity)) == formulas(member.wiring.as_ref());
            ((!is_doubtful || is_alike()) && claimed.insert(entity)).then_some(entity)
        })
        .collect();

    // What lies outside and no present wire leads to can only be known by its name.
    let mut lost: HashMap<Vec<&str>, VecDeque<usize>> = HashMap::new();
    for (index, member) in saved.iter().enumerate() {
        if member.address.outside && entities[index].is_none() {
            lost.entry(member.address.names())
                .or_default()
                .push_back(index);
        }
    }
    if !lost.is_empty() {
        let mut named: Vec<Entity> = world
            .query_filtered::<Entity, (With<Name>, Allow<Disabled>)>()
            .iter(world)
            .filter(|entity| !claimed.contains(entity))
            .collect();
        named.sort_unstable_by_key(|entity| entity.index_u32());
        for entity in named {
            if let Some(index) = lost
                .get_mut(&names_from_top(world, entity))
                .and_then(VecDeque::pop_front)
            {
                entities[index] = Some(entity);
            }
        }
    }
    entities
}

fn formulas(wiring: Option<&Wiring>) -> Option<impl PartialEq> {
    wiring.map(|wiring| (&wiring.outputs, &wiring.actions))
}

/// For what has been added since the save.
fn unwire(world: &mut World, entity: Entity, root: Entity) {
    match world.get_entity_mut(entity) {
        Ok(spawned) if entity != root && spawned.contains::<SpawnedElement>() => spawned.despawn(),
        Ok(mut entity) => drop(entity.remove::<(Wiring, Circuit)>()),
        Err(_) => {}
    }
}

/// Under the last entity on its path that is still there, and named by the rest of the path.
fn spawn(
    world: &mut World,
    root: Entity,
    member: &Member,
    by_address: &mut HashMap<Address, Entity>,
) -> Entity {
    let (mut above, mut names) = (member.address.clone(), VecDeque::new());
    let parent = loop {
        let Some((name, _)) = above.path.pop() else {
            break root;
        };
        names.push_front(name);
        if above.outside {
            break root;
        }
        if let Some(&parent) = by_address
            .get(&above)
            .filter(|&&parent| world.get_entity(parent).is_ok())
        {
            break parent;
        }
    };
    world
        .entity_mut(parent)
        .insert_if_new((Transform::default(), Visibility::default()));
    let mut entity = world.spawn((SpawnedElement, member.outcome.transform, ChildOf(parent)));
    if member.address.is_named() {
        names.retain(|name| !name.is_empty());
        entity.insert(Name::new(names.make_contiguous().join("/")));
    }
    by_address.insert(member.address.clone(), entity.id());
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
