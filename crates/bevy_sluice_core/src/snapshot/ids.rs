//! Names for entities that hold from one run to the next.

use std::collections::BTreeMap;

use bevy::{
    ecs::{
        entity::EntityHashMap,
        entity_disabling::Disabled,
        query::{Allow, QueryFilter},
    },
    prelude::*,
};

/// Each of some entities by the path of its `Name`s, such as `harbour/gate`.
///
/// Namesakes are `#1`, `#2` and so on, in the order of their parents' children. At the top of the world that
/// is the order of their indices, which despawning reshuffles, so give those names of their own.
#[derive(Clone, Debug)]
pub struct StableIds(BTreeMap<String, Entity>);

impl StableIds {
    /// Those that pass a filter, disabled or not.
    pub fn of<Filter: QueryFilter>(world: &mut World) -> Self {
        let entities: Vec<_> = world
            .query_filtered::<Entity, (Filter, Allow<Disabled>)>()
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
        let numbered = keyed
            .chunk_by(|a, b| a.0 == b.0)
            .flat_map(|namesakes| namesakes.iter().enumerate());
        Self(
            numbered
                .map(|(nth, (path, _, entity))| {
                    (
                        if nth == 0 {
                            path.clone()
                        } else {
                            format!("{path}#{nth}")
                        },
                        *entity,
                    )
                })
                .collect(),
        )
    }

    /// In the order of the ids.
    pub fn iter(&self) -> impl Iterator<Item = (&str, Entity)> {
        self.0.iter().map(|(id, &entity)| (id.as_str(), entity))
    }

    /// Finds the entity of each saved value. Those that have none are left out, with one warning.
    pub fn pair<T>(&self, saved: impl IntoIterator<Item = (String, T)>) -> Vec<(Entity, T)> {
        let (mut found, mut lost) = (Vec::new(), Vec::new());
        for (id, value) in saved {
            match self.0.get(&id) {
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
        found
    }
}
