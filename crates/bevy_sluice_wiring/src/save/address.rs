//! How a save finds its entities again.

use bevy::{ecs::entity::EntityHashMap, platform::collections::HashMap, prelude::*};
use serde::{Deserialize, Serialize};

use super::is_default;
use crate::members::{Members, is_wired};

#[derive(Serialize, Deserialize, Clone, Debug, Default, PartialEq, Eq, Hash)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Address {
    /// The `Name`s on the way down, ending with the entity's own or `""`. The root has none.
    pub path: Vec<String>,
    /// How many come before it with the same path.
    #[serde(skip_serializing_if = "is_default")]
    nth: u32,
    /// It is not under the root, and its path starts at the top of the world.
    #[serde(skip_serializing_if = "is_default")]
    pub outside: bool,
}

/// Of every member, and of everything named under the root.
pub(super) fn addresses(world: &World, root: Entity, members: &Members) -> EntityHashMap<Address> {
    let (mut found, mut counts) = (EntityHashMap::new(), HashMap::new());
    let mut number = |path: Vec<String>, outside| {
        let count = counts.entry((path.clone(), outside)).or_insert(0);
        *count += 1;
        Address {
            path,
            nth: *count - 1,
            outside,
        }
    };
    let mut to_visit = vec![root];
    while let Some(entity) = to_visit.pop() {
        if entity == root || world.get::<Name>(entity).is_some() || is_wired(world, entity) {
            found.insert(entity, number(path(world, entity, Some(root)), false));
        }
        to_visit.extend(world.get::<Children>(entity).into_iter().flatten().rev());
    }
    for entity in members.iter() {
        found
            .entry(entity)
            .or_insert_with(|| number(path(world, entity, None), true));
    }
    found
}

pub(super) fn path(world: &World, entity: Entity, root: Option<Entity>) -> Vec<String> {
    let lineage = std::iter::successors(Some(entity), |&member| {
        world.get::<ChildOf>(member).map(ChildOf::parent)
    });
    let name = |member| {
        world
            .get::<Name>(member)
            .map(Name::to_string)
            .or((member == entity).then(String::new))
    };
    let mut names: Vec<_> = lineage
        .take_while(|&member| Some(member) != root)
        .filter_map(name)
        .collect();
    names.reverse();
    names
}
