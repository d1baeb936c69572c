//! How a save finds its entities again.

use bevy::{ecs::entity::EntityHashMap, platform::collections::HashMap, prelude::*};
use serde::{Deserialize, Serialize};

use super::is_default;
use crate::{Circuit, CircuitSource, Wiring, members::Members};

#[derive(Serialize, Deserialize, Clone, Debug, Default, PartialEq, Eq, Hash)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Address {
    /// The named entities and the circuits on the way down, ending with the entity itself. The root has none.
    pub path: Vec<Step>,
    /// It is not under the root, and its path starts at the top of the world.
    #[serde(skip_serializing_if = "is_default")]
    pub outside: bool,
}

/// A `Name` or `""`, and how many of that name come before it under the last step.
pub(super) type Step = (String, u32);

/// Entities that only their order tells apart: the steps above them, and their name.
pub(super) type Group = (Vec<Step>, String);

/// The addresses in one circuit.
pub(super) struct Addresses {
    pub of: EntityHashMap<Address>,
    /// How many each group under the root has.
    pub counts: HashMap<Group, u32>,
}

impl Address {
    /// The group of each step under the root, with its place in that group.
    pub fn groups(&self) -> impl Iterator<Item = (Group, u32)> {
        let steps = self.path.iter().enumerate().filter(|_| !self.outside);
        steps.map(|(depth, (name, nth))| ((self.path[..depth].to_vec(), name.clone()), *nth))
    }
    pub fn names(&self) -> Vec<&str> {
        self.path.iter().map(|(name, _)| name.as_str()).collect()
    }

    pub fn is_named(&self) -> bool {
        self.path.last().is_some_and(|(name, _)| !name.is_empty())
    }
}

/// The addresses of every member, and of everything named under the root.
pub(super) fn addresses(world: &World, root: Entity, members: &Members) -> Addresses {
    let mut found = EntityHashMap::from([(root, Address::default())]);
    let mut counts = HashMap::new();
    let children = |parent| world.get::<Children>(parent).into_iter().flatten().rev();
    let mut to_visit: Vec<_> = children(root).map(|&child| (child, root)).collect();
    while let Some((entity, mut last_step)) = to_visit.pop() {
        let name = world.get::<Name>(entity).map(Name::as_str);
        let is_step = name.is_some()
            || world.get::<Circuit>(entity).is_some()
            || world.get::<CircuitSource>(entity).is_some();
        if is_step || world.get::<Wiring>(entity).is_some() {
            let name = name.unwrap_or_default();
            let mut address = found[&last_step].clone();
            address.path.push((
                name.to_owned(),
                take_number(counts.entry((last_step, name)).or_insert(0)),
            ));
            found.insert(entity, address);
        }
        if is_step {
            last_step = entity;
        }
        to_visit.extend(children(entity).map(|&child| (child, last_step)));
    }

    let groups = counts
        .into_iter()
        .map(|((above, name), count)| ((found[&above].path.clone(), name.to_owned()), count));
    let groups = groups.collect();
    let mut counts = HashMap::new();
    for entity in members.iter() {
        found.entry(entity).or_insert_with(|| {
            let names = names_from_top(world, entity);
            let mut path: Vec<Step> = names.iter().map(|&name| (name.to_owned(), 0)).collect();
            path[names.len() - 1].1 = take_number(counts.entry(names.clone()).or_insert(0));
            Address {
                path,
                outside: true,
            }
        });
    }
    Addresses {
        of: found,
        counts: groups,
    }
}

fn take_number(count: &mut u32) -> u32 {
    std::mem::replace(count, *count + 1)
}

/// Ends with the entity's own, or `""`.
pub(super) fn names_from_top(world: &World, entity: Entity) -> Vec<&str> {
    let name = |member| world.get::<Name>(member).map(Name::as_str);
    let mut names = vec![name(entity).unwrap_or_default()];
    names.extend(
        bevy_sluice_core::lineage(world, entity)
            .skip(1)
            .filter_map(name),
    );
    names.reverse();
    names
}
