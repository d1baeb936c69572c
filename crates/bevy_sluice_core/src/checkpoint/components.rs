//! One type of component in a checkpoint.

use std::sync::{Arc, Weak};

use bevy::{
    ecs::{
        change_detection::Tick,
        component::Mutable,
        entity::EntityHashSet,
        entity_disabling::Disabled,
        query::{Allow, QueryFilter},
    },
    prelude::*,
};

use super::{CheckpointPart, Phase, Since};

/// Copies `C` from the entities that pass `F`. A value that has not changed is shared with the checkpoint before.
///
/// An entity that was spawned after a checkpoint keeps its `C` through a restore.
pub struct Components<C: Component, F: QueryFilter + 'static = ()> {
    query: Option<QueryState<(Entity, Ref<'static, C>), (F, Allow<Disabled>)>>,
    last: Weak<Vec<Entry<C>>>,
    intake: Option<fn(&World) -> Tick>,
    removes: bool,
    is_spared: fn(EntityRef, Since) -> bool,
}

/// One entity's component.
pub struct Entry<C> {
    entity: Entity,
    added: Tick,
    changed: Tick,
    value: Arc<C>,
}

impl<C: Component, F: QueryFilter> Default for Components<C, F> {
    fn default() -> Self {
        Self {
            query: None,
            last: Weak::new(),
            intake: None,
            removes: true,
            is_spared: |_, _| false,
        }
    }
}

impl<C: Component, F: QueryFilter> Components<C, F> {
    /// For a component whose changes go into other state that is restored too. `intake` tells when they last did.
    ///
    /// A restore then counts as a change only for a value that was still waiting. Otherwise it would be applied twice.
    pub fn taken_in_at(mut self, intake: fn(&World) -> Tick) -> Self {
        self.intake = Some(intake);
        self
    }

    /// Leaves the component on an entity that did not have it, or did not pass `F`.
    pub fn never_removed(mut self) -> Self {
        self.removes = false;
        self
    }

    /// Treats these entities as new ones, which keep what they have.
    pub fn sparing(mut self, is_spared: fn(EntityRef, Since) -> bool) -> Self {
        self.is_spared = is_spared;
        self
    }

    fn present<'a>(
        &'a mut self,
        world: &'a mut World,
    ) -> impl Iterator<Item = (Entity, Ref<'a, C>)> {
        self.query
            .get_or_insert_with(|| QueryState::new(world))
            .iter(world)
    }
}

impl<C: Component<Mutability = Mutable> + Clone, F: QueryFilter + 'static> CheckpointPart
    for Components<C, F>
{
    type Saved = (Arc<Vec<Entry<C>>>, Option<Tick>);

    const PHASE: Phase = Phase::Components;

    fn capture(&mut self, world: &mut World) -> Self::Saved {
        let intake = self.intake.map(|intake| intake(world));
        let last = self.last.upgrade().unwrap_or_default();
        let stamps = self
            .present(world)
            .map(|(entity, value)| (entity, value.last_changed()));
        if stamps.eq(last.iter().map(|entry| (entry.entity, entry.changed))) {
            self.last = Arc::downgrade(&last);
            return (last, intake);
        }

        let entries = self
            .present(world)
            .enumerate()
            .map(|(index, (entity, value))| {
                let (added, changed) = (value.added(), value.last_changed());
                let kept = last
                    .get(index)
                    .filter(|old| (old.entity, old.changed) == (entity, changed));
                let value =
                    kept.map_or_else(|| Arc::new(C::clone(&value)), |old| old.value.clone());
                Entry {
                    entity,
                    added,
                    changed,
                    value,
                }
            });
        let entries = Arc::new(entries.collect());
        self.last = Arc::downgrade(&entries);
        (entries, intake)
    }

    fn restore(&mut self, world: &mut World, (entries, intake): &Self::Saved, since: Since) {
        let saved = || entries.iter().map(|entry| entry.entity);
        if !self.present(world).map(|(entity, _)| entity).eq(saved()) {
            let saved: EntityHashSet = saved().collect();
            let extra: Vec<_> = self
                .present(world)
                .map(|(entity, _)| entity)
                .filter(|entity| !saved.contains(entity))
                .collect();
            for entity in extra {
                // One of the game's observers may despawn any of them meanwhile.
                let Ok(mut entity) = world.get_entity_mut(entity) else {
                    continue;
                };
                let is_new = since.holds(entity.spawn_tick())
                    || (self.is_spared)(entity.as_readonly(), since);
                if self.removes && !is_new {
                    entity.remove::<C>();
                } else if let Some(mut value) = entity.get_mut::<C>().filter(|_| intake.is_some()) {
                    value.set_changed();
                }
            }
        }

        for entry in entries.iter() {
            let Ok(mut entity) = world.get_entity_mut(entry.entity) else {
                continue;
            };
            let is_spared = (self.is_spared)(entity.as_readonly(), since);

            match entity.get_mut::<C>() {
                Some(value) if is_spared || value.last_changed() == entry.changed => {}
                Some(mut value) => *value = C::clone(&entry.value),
                None => _ = entity.insert(C::clone(&entry.value)),
            }
            let Some((intake, mut value)) = intake.zip(world.get_mut::<C>(entry.entity)) else {
                continue;
            };
            if !is_spared && since.is_after(entry.added, intake) {
                value.set_added();
            } else if is_spared || since.is_after(entry.changed, intake) {
                value.set_changed();
            } else {
                value.set_last_added(entry.added);
                value.set_last_changed(entry.changed);
            }
        }
    }
}
