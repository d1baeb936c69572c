//! Entities that come and go in play. Bevy cannot spawn an entity again under its old id, so one that a checkpoint
//! still holds is disabled and not despawned.

use std::sync::Arc;

use bevy::{
    ecs::{entity::EntityHashMap, entity_disabling::Disabled, query::Allow},
    prelude::*,
};

/// For a shot, debris or anything else that the tick spawns. Restoring a [`Checkpoint`](crate::Checkpoint) from before
/// its spawn removes it, and one from before its [`despawn_reversibly`](ReversibleCommands::despawn_reversibly) brings it back.
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice_core::*};
/// fn burst(mut commands: Commands, barrel: Entity) {
///     commands.entity(barrel).despawn_reversibly();
///     commands.spawn((Name::new("stave"), Reversible));
/// }
/// ```
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Default, Clone)]
#[require(Lease)]
#[type_path = "bevy_sluice_core"]
pub struct Reversible;

/// Each checkpoint that holds the entity has a clone of this.
#[derive(Component, Default)]
#[component(clone_behavior = Ignore)]
pub(super) struct Lease(Arc<()>);

impl Lease {
    fn is_held(&self) -> bool {
        Arc::strong_count(&self.0) > 1
    }
}

/// Marks what is about to be despawned, or is `Disabled` in place of that.
#[derive(Component)]
pub struct Retired;

/// Despawning that a rollback can undo.
pub trait ReversibleCommands: crate::Sealed {
    /// Despawns the entity, if it is still there. While a checkpoint holds it as a [`Reversible`], it and all under it
    /// are `Disabled` instead, and they go with the last such checkpoint.
    fn despawn_reversibly(&mut self);
}

impl ReversibleCommands for EntityCommands<'_> {
    fn despawn_reversibly(&mut self) {
        let entity = self.id();
        self.commands()
            .queue(move |world: &mut World| retire(world, entity));
    }
}

fn retire(world: &mut World, root: Entity) {
    // The physics engine lets go of it in the same way whether a checkpoint holds it or not.
    for_each_under(world, root, |mut entity| {
        if entity.id() == root || !entity.contains::<Disabled>() {
            entity.insert(Retired);
        }
    });
    if !world.get::<Lease>(root).is_some_and(Lease::is_held) {
        _ = world.try_despawn(root);
        return;
    }
    for_each_under(world, root, |mut entity| {
        if entity.contains::<Retired>() {
            entity.insert_if_new(Disabled);
        }
    });
}

fn for_each_under(world: &mut World, root: Entity, visit: impl Fn(EntityWorldMut)) {
    let mut left = vec![root];
    while let Some(entity) = left.pop() {
        left.extend(world.get::<Children>(entity).into_iter().flatten());
        _ = world.get_entity_mut(entity).map(&visit);
    }
}

/// The reversible entities that were in play.
pub(super) type Alive = EntityHashMap<Arc<()>>;

pub(super) fn capture(world: &mut World) -> Alive {
    let mut alive = world.query_filtered::<(Entity, &Lease), (Without<Retired>, Allow<Disabled>)>();
    alive
        .iter(world)
        .map(|(entity, lease)| (entity, lease.0.clone()))
        .collect()
}

pub(super) fn bring_back(world: &mut World, alive: &Alive) {
    for &root in alive.keys() {
        if world.get::<Retired>(root).is_some() {
            for_each_under(world, root, |mut entity| {
                if entity.contains::<Retired>() {
                    entity.remove::<(Retired, Disabled)>();
                }
            });
        }
    }
}

pub(super) fn remove_newer(world: &mut World, alive: &Alive) {
    for entity in capture(world).into_keys().collect::<Vec<_>>() {
        if !alive.contains_key(&entity) {
            retire(world, entity);
        }
    }
}

pub(super) fn sweep(
    mut commands: Commands,
    retired: Query<(Entity, &Lease), (With<Retired>, Allow<Disabled>)>,
) {
    for (entity, _) in retired.iter().filter(|(_, lease)| !lease.is_held()) {
        commands.entity(entity).try_despawn();
    }
}
