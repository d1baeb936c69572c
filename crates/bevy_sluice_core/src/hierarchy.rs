//! The way up from an entity.

use bevy::prelude::*;

/// An entity, and then its ancestors from the nearest.
pub fn lineage(world: &World, entity: Entity) -> impl Iterator<Item = Entity> {
    std::iter::successors(Some(entity), |&member| {
        world.get::<ChildOf>(member).map(ChildOf::parent)
    })
}
