//! A component that can only be replaced, in a checkpoint.

use bevy::{
    ecs::{entity::EntityHashSet, entity_disabling::Disabled, query::Allow},
    prelude::*,
};

use super::{CheckpointPart, Phase, Since};

/// Copies `C`. Its hooks run for each insertion, so a restore inserts only a value that differs.
pub(crate) struct Immutables<C: Component>(QueryState<(Entity, &'static C), Allow<Disabled>>);

impl<C: Component> FromWorld for Immutables<C> {
    fn from_world(world: &mut World) -> Self {
        Self(QueryState::new(world))
    }
}

impl<C: Component + Copy + PartialEq> CheckpointPart for Immutables<C> {
    type Saved = Vec<(Entity, C)>;
    const PHASE: Phase = Phase::Components;

    fn capture(&mut self, world: &mut World) -> Self::Saved {
        self.0
            .iter(world)
            .map(|(entity, &value)| (entity, value))
            .collect()
    }

    fn restore(&mut self, world: &mut World, saved: &Self::Saved, since: Since) {
        let present = self.capture(world);
        if present == *saved {
            return;
        }
        let known: EntityHashSet = saved.iter().map(|&(entity, _)| entity).collect();
        for (entity, _) in present
            .into_iter()
            .filter(|(entity, _)| !known.contains(entity))
        {
            if let Ok(mut entity) = world.get_entity_mut(entity)
                && !since.holds(entity.spawn_tick())
            {
                entity.remove::<C>();
            }
        }
        for &(entity, value) in saved {
            if let Ok(mut entity) = world.get_entity_mut(entity)
                && entity.get() != Some(&value)
            {
                entity.insert(value);
            }
        }
    }
}
