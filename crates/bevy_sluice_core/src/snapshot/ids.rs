//! Names for entities that hold from one run to the next.

use std::collections::{BTreeMap, BTreeSet};

use bevy::{
    ecs::{
        entity::EntityHashMap,
        entity_disabling::Disabled,
        query::{Allow, QueryFilter},
    },
    prelude::*,
};

use super::name_counts::NameCounts;

/// Each of some entities by the path of its `Name`s, such as `harbour/gate`.
///
/// Those with the same name are `#1`, `#2` and so on, in the order of their parents' children. At the top of the world that
/// is the order of their indices, which despawning reshuffles, so give those names of their own.
#[derive(Clone, Debug)]
pub struct StableIds {
    entities: BTreeMap<String, Entity>,
    /// The paths that more or fewer entities have than in the snapshot which is being restored.
    recounted: BTreeSet<String>,
}

impl StableIds {
    /// The ids of the entities that pass a filter, disabled or not.
    pub fn of<Filter: QueryFilter>(world: &mut World) -> Self {
        let entities: Vec<_> = world
            .query_filtered::<Entity, (Filter, Allow<Disabled>, Without<crate::checkpoint::Retired>)>()
            .iter(world)
            .collect();
        Self::new(world, entities)
    }

    /// These entities.
    pub fn new(world: &World, entities: impl IntoIterator<Item = Entity>) -> Self {
        let mut places = EntityHashMap::new();
        let mut place_of = |member: Entity| match world.get::<ChildOf>(member) {
            None => member.index_u32(),
            Some(child) => {
                if !places.contains_key(&member) {
                    places.extend(
                        world
                            .get::<Children>(child.parent())
                            .into_iter()
                            .flatten()
                            .copied()
                            .zip(0..),
                    );
                }
                places.get(&member).copied().unwrap_or_default()
            }
        };
        let mut keyed = Vec::new();
        for entity in entities {
            let mut lineage: Vec<_> = crate::lineage(world, entity).collect();
            lineage.reverse();
            let names = lineage
                .iter()
                .filter_map(|&member| world.get::<Name>(member));
            let path = names
                .map(|name| name.replace('#', "##"))
                .collect::<Vec<_>>()
                .join("/");
            keyed.push((
                path,
                lineage.into_iter().map(&mut place_of).collect::<Vec<_>>(),
                entity,
            ));
        }
        keyed.sort_unstable();
        let name_counts = world.get_resource::<NameCounts>();
        let (mut entities, mut recounted) = (BTreeMap::new(), BTreeSet::new());
        for same_name in keyed.chunk_by(|a, b| a.0 == b.0) {
            let path = &same_name[0].0;
            if name_counts.is_some_and(|name_counts| name_counts.has_changed(path, same_name.len()))
            {
                recounted.insert(path.clone());
            }
            for (nth, &(.., entity)) in same_name.iter().enumerate() {
                entities.insert(
                    if nth == 0 {
                        path.clone()
                    } else {
                        format!("{path}#{nth}")
                    },
                    entity,
                );
            }
        }
        Self {
            entities,
            recounted,
        }
    }

    /// Each id with its entity, in the order of the ids.
    pub fn iter(&self) -> impl Iterator<Item = (&str, Entity)> {
        self.entities
            .iter()
            .map(|(id, &entity)| (id.as_str(), entity))
    }

    /// Finds the entity of each saved value. Those that have none are left out, with one warning.
    ///
    /// So are entities of one name whose number has changed since the snapshot, because their order then tells nothing.
    pub fn pair<T>(&self, saved: impl IntoIterator<Item = (String, T)>) -> Vec<(Entity, T)> {
        let saved: Vec<_> = saved.into_iter().collect();
        // With no counts, an id past the last of its name still shows that some are gone.
        let shrunk: BTreeSet<String> = (saved.iter())
            .filter(|(id, _)| {
                !self.entities.contains_key(id) && self.entities.contains_key(path_of(id))
            })
            .map(|(id, _)| path_of(id).to_owned())
            .collect();
        let (mut found, mut lost, mut doubtful) = (Vec::new(), Vec::new(), Vec::new());
        for (id, value) in saved {
            match self.entities.get(&id) {
                _ if self.recounted.contains(path_of(&id)) || shrunk.contains(path_of(&id)) => {
                    doubtful.push(id)
                }
                Some(&entity) => found.push((entity, value)),
                None => lost.push(id),
            }
        }
        if let Some(first) = lost.first() {
            warn!(
                "a snapshot has state for {} entities that are not in the world, such as `{first}`",
                lost.len()
            );
        }
        if let Some(first) = doubtful.first() {
            let which = match path_of(first) {
                "" => "that have no Name".to_owned(),
                path => format!("named `{path}`"),
            };
            warn!(
                "a snapshot's state for {} entities is skipped, because the number of those {which} has changed: give each a Name of its own",
                doubtful.len()
            );
        }
        found
    }
}

/// An id without its number. A `#` of the name's own is doubled.
fn path_of(id: &str) -> &str {
    let marked = id.trim_end_matches(|digit: char| digit.is_ascii_digit());
    let marks = marked.len() - marked.trim_end_matches('#').len();
    if marks % 2 == 1 {
        &marked[..marked.len() - 1]
    } else {
        id
    }
}
