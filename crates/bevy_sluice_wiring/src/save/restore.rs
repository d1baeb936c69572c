//! Puts a save into the world.

use std::collections::VecDeque;

use bevy::{
    ecs::{entity::EntityHashSet, entity_disabling::Disabled, query::Allow, system::SystemState},
    platform::collections::HashMap,
    prelude::*,
};
use bevy_sluice_core::{Scenes, WarnOnce, WorldOrigin};

use super::{
    Member, SavedCircuit,
    address::{Address, addresses},
    lookup::WorldLookup,
    matching::{Match, Matches},
};
use crate::{
    Circuit, Wire, Wiring,
    edits::Edits,
    file::{SpawnedElement, Unbound},
    members::Members,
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
    let mut lookup = WorldLookup::default();
    for root in roots {
        if let Some(save) = world
            .get_entity_mut(root)
            .ok()
            .and_then(|mut root| root.take())
        {
            restore(world, root, save, &mut lookup);
        }
    }
    Ok(())
}

fn restore(world: &mut World, root: Entity, save: SavedCircuit, lookup: &mut WorldLookup) {
    let present = Members::of(world, root);
    let addresses = addresses(world, root, &present);
    let Matches {
        members: mut matches,
        spared,
        mut by_address,
    } = Matches::new(world, &present, addresses, &save.contents, lookup);
    let saved = save.contents.members;
    report_doubts(world, root, &saved, &matches);
    if !save.keeps_wiring {
        let kept: EntityHashSet = matches
            .iter()
            .filter_map(|found| found.entity())
            .chain(spared.iter().copied())
            .collect();
        let added: Vec<_> = present
            .inside()
            .filter(|entity| !kept.contains(entity))
            .collect();
        // Last first, since Bevy looks for a departing child from the end of its parent's list.
        added
            .into_iter()
            .rev()
            .for_each(|entity| unwire(world, entity, root));
        for (found, member) in matches.iter_mut().zip(&saved) {
            if *found != Match::Doubtful
                && found
                    .entity()
                    .is_none_or(|entity| world.get_entity(entity).is_err())
            {
                *found = Match::Found(if member.address.outside && member.address.is_named() {
                    spawn_outside(world, member, lookup)
                } else {
                    spawn(world, root, member, &mut by_address)
                });
            }
        }
        for (found, member) in matches.iter().zip(&saved) {
            if let Some(entity) = found.entity() {
                rewire(world, entity, member, &matches, &spared);
            }
        }
    }
    let circuits = saved
        .iter()
        .filter_map(|member| member.circuit.as_ref())
        .filter(|_| save.keeps_wiring);
    let old: Vec<_> = circuits
        .flat_map(|circuit| &circuit.wires)
        .map(|ends| wire(ends, &matches))
        .collect();
    for (found, member) in matches.into_iter().zip(saved) {
        if let Some(entity) = found.entity().filter(|_| member.wiring.is_some()) {
            if let Some(mut wiring) = world.get_mut::<Wiring>(entity) {
                wiring.inputs.extend(member.set_by_game);
            }
            member.outcome.restore(world, entity);
            Edits::restore(world, entity, member.state);
        }
    }
    if save.keeps_wiring {
        let circuits = present
            .inside()
            .filter_map(|entity| world.get::<Circuit>(entity));
        let new: Vec<_> = circuits.flat_map(|circuit| circuit.wires.clone()).collect();
        Edits::carry_renamed_inputs(world, &old, &new);
    }
}

fn wire([from, to]: &[super::End; 2], matches: &[Match]) -> Wire {
    let end = |member: Option<usize>| {
        member
            .and_then(|index| matches[index].entity())
            .unwrap_or(Entity::PLACEHOLDER)
    };
    Wire::new(end(from.0), &from.1, end(to.0), &to.1)
}

fn report_doubts(world: &mut World, root: Entity, saved: &[Member], matches: &[Match]) {
    let mut skipped = saved
        .iter()
        .zip(matches)
        .filter(|(_, found)| **found == Match::Doubtful);
    if let Some((Member { address, .. }, _)) = skipped.next() {
        let which = match address.is_named() {
            true => format!("named `{}`", address.names().join("/")),
            false => "that have no Name".to_owned(),
        };
        let cause = format!(
            "its save's state for {} elements is skipped, because the number of those {which} has changed: give each a Name of its own",
            1 + skipped.count()
        );
        world.commands().warn_once(root, cause);
        world.flush();
    }
}

/// Unwires what has been added since the save.
fn unwire(world: &mut World, entity: Entity, root: Entity) {
    match world.get_entity_mut(entity) {
        Ok(spawned) if entity != root && spawned.contains::<SpawnedElement>() => spawned.despawn(),
        Ok(mut entity) => drop(entity.remove::<(Wiring, Circuit)>()),
        Err(_) => {}
    }
}

/// Spawns a missing member under the last entity on its path that is still there, and named by the rest of the path.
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

/// Where it was, and not under the root, so that every other circuit which shares it finds it by its name.
fn spawn_outside(world: &mut World, member: &Member, lookup: &mut WorldLookup) -> Entity {
    let names = member.address.names();
    let parent =
        (1..names.len())
            .rev()
            .find_map(|depth| match *lookup.named(world, &names[..depth]) {
                [parent] if world.get_entity(parent).is_ok() => Some((parent, depth)),
                _ => None,
            });
    let name = Name::new(names[parent.map_or(0, |(_, depth)| depth)..].join("/"));
    let pose = match parent {
        Some(_) => member.outcome.transform,
        None => (member.outcome).transform_from(world.resource::<WorldOrigin>().offset()),
    };
    let entity = world.spawn((SpawnedElement, pose, name)).id();
    if let Some((parent, _)) = parent {
        world
            .entity_mut(parent)
            .insert_if_new((Transform::default(), Visibility::default()))
            .add_child(entity);
    }
    lookup.add(&names, entity);
    entity
}

fn rewire(
    world: &mut World,
    entity: Entity,
    member: &Member,
    matches: &[Match],
    spared: &EntityHashSet,
) {
    let is_doubtful =
        |&(member, _): &super::End| member.is_some_and(|index| matches[index] == Match::Doubtful);
    // The wires of an element that is skipped stay as they are too.
    let present = world
        .get::<Circuit>(entity)
        .into_iter()
        .flat_map(|circuit| &circuit.wires);
    let kept: Vec<Wire> = present
        .filter(|wire| spared.contains(&wire.from) || spared.contains(&wire.to))
        .cloned()
        .collect();
    let mut entity = world.entity_mut(entity);
    match &member.wiring {
        Some(wiring) => entity.insert(wiring.clone()),
        // One that fails its check was not saved, and does not run.
        None if entity
            .get::<Wiring>()
            .is_some_and(|wiring| wiring.check().is_err()) =>
        {
            &mut entity
        }
        None => entity.remove::<Wiring>(),
    };
    if let Some(circuit) = &member.circuit {
        let certain = circuit
            .wires
            .iter()
            .filter(|ends| !ends.iter().any(is_doubtful));
        let wires = certain.map(|ends| wire(ends, matches));
        entity.insert(Circuit::new(wires.chain(kept)).with_priority(circuit.priority));
    } else if !member.address.outside {
        entity.remove::<Circuit>();
    }
}
