//! The parents of the entities whose `Transform` a checkpoint holds, since a transform means nothing under another.

use std::marker::PhantomData;

use bevy::{
    ecs::{
        entity_disabling::Disabled,
        query::{Allow, QueryFilter},
    },
    prelude::*,
};

use super::{CheckpointPart, Phase, Since};

pub(crate) struct Parents<F>(pub PhantomData<fn() -> F>);

impl<F: QueryFilter + 'static> CheckpointPart for Parents<F> {
    type Saved = Vec<(Entity, Option<Entity>)>;

    const PHASE: Phase = Phase::Parents;

    fn capture(&mut self, world: &mut World) -> Self::Saved {
        let mut placed = world.query_filtered::<(Entity, Option<&ChildOf>), (F, Allow<Disabled>)>();
        placed
            .iter(world)
            .map(|(entity, child)| (entity, child.map(ChildOf::parent)))
            .collect()
    }

    fn restore(&mut self, world: &mut World, saved: &Self::Saved, _: Since) {
        let is_there = |entity| world.get_entity(entity).is_ok();
        let has_moved = |&&(entity, parent): &&(Entity, Option<Entity>)| {
            world.get(entity).map(ChildOf::parent) != parent
                && is_there(entity)
                && parent.is_none_or(is_there)
        };
        let moved: Vec<_> = saved.iter().filter(has_moved).collect();
        // All leave first, or two that have changed places would be each other's parent for a moment.
        for (entity, _) in &moved {
            _ = world
                .get_entity_mut(*entity)
                .map(|mut entity| _ = entity.remove::<ChildOf>());
        }
        for &(entity, parent) in moved {
            if let (Ok(mut entity), Some(parent)) = (world.get_entity_mut(entity), parent) {
                entity.insert(ChildOf(parent));
            }
        }
    }
}
