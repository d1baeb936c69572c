//! What saves need to know of the whole world. Each list is made once, and only if some save asks for it.

use std::cell::OnceCell;

use bevy::{
    ecs::{entity_disabling::Disabled, query::Allow},
    platform::collections::HashMap,
    prelude::*,
};

use super::address::names_from_top;

#[derive(Default)]
pub(super) struct WorldLookup {
    /// The named entities by their paths, in the order of their indices.
    named: OnceCell<HashMap<String, Vec<Entity>>>,
    #[cfg(feature = "_physics")]
    blocks: OnceCell<HashMap<IVec3, bool>>,
}

impl WorldLookup {
    /// The entities whose `Name`s from the top of the world make this path.
    pub fn named(&self, world: &World, names: &[&str]) -> &[Entity] {
        let list = || {
            let query = world.try_query_filtered::<Entity, (With<Name>, Allow<Disabled>)>();
            let mut all: Vec<Entity> = query
                .map(|mut query| query.iter(world).collect())
                .unwrap_or_default();
            all.sort_unstable_by_key(|entity| entity.index_u32());
            let mut named: HashMap<String, Vec<Entity>> = HashMap::new();
            for entity in all {
                named
                    .entry(names_from_top(world, entity).join("/"))
                    .or_default()
                    .push(entity);
            }
            named
        };
        self.named
            .get_or_init(list)
            .get(&names.join("/"))
            .map_or(&[], Vec::as_slice)
    }

    /// Adds an entity that a restore has spawned, so that the next finds it.
    pub fn add(&mut self, names: &[&str], entity: Entity) {
        if let Some(named) = self.named.get_mut() {
            named.entry(names.join("/")).or_default().push(entity);
        }
    }

    /// Whether the block at some coordinates is solid, if there is one.
    #[cfg(feature = "_physics")]
    pub fn is_solid(&self, world: &World, coords: IVec3) -> Option<bool> {
        let list = || {
            let solid = |mut blocks: QueryState<&crate::Block>| {
                blocks
                    .iter(world)
                    .map(|block| (block.coords, block.solid))
                    .collect()
            };
            world.try_query().map(solid).unwrap_or_default()
        };
        let known =
            crate::physics::blocks::BlockPlaces::find(world, coords).map(|block| block.solid);
        known.or_else(|| self.blocks.get_or_init(list).get(&coords).copied())
    }

    #[cfg(not(feature = "_physics"))]
    pub fn is_solid(&self, _: &World, _: IVec3) -> Option<bool> {
        None
    }
}
