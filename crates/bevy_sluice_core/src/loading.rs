//! Whether everything that the simulation depends on has arrived.

use std::marker::PhantomData;

use bevy::{
    asset::UntypedAssetId,
    ecs::{lifecycle::HookContext, system::SystemParam, world::DeferredWorld},
    prelude::*,
    world_serialization::{WorldAssetRoot, WorldInstance, WorldInstanceSpawner},
};

/// A run condition: true once every file and mesh that the plugins wait for has loaded or failed.
///
/// Ticks run while files load. For a run that repeats exactly, pause virtual time until this holds.
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice_core::*};
/// fn start(mut time: ResMut<Time<Virtual>>) {
///     time.unpause();
/// }
///
/// App::new().add_systems(Update, start.run_if(sluice_ready));
/// ```
pub fn sluice_ready(loading: Loading) -> bool {
    loading.is_done()
}

/// [`sluice_ready`], for use inside a system.
#[derive(SystemParam)]
pub struct Loading<'w> {
    pending: Res<'w, PendingCount>,
}

impl Loading<'_> {
    /// True once nothing is [`Pending`].
    pub fn is_done(&self) -> bool {
        self.pending.0 == 0
    }
}

#[derive(Resource, Default)]
pub struct PendingCount(usize);

/// Keeps [`sluice_ready`] false while it is on an entity. `Subject` tells one wait from another.
#[derive(Component)]
#[component(storage = "SparseSet", on_add = count_in, on_remove = count_out)]
pub struct Pending<Subject: 'static>(PhantomData<fn() -> Subject>);

impl<Subject> Default for Pending<Subject> {
    fn default() -> Self {
        Self(PhantomData)
    }
}

impl<Subject> Pending<Subject> {
    /// Starts or ends this wait on an entity, which may be gone by then.
    pub fn set(commands: &mut Commands, entity: Entity, is_pending: bool) {
        if is_pending {
            commands.entity(entity).try_insert_if_new(Self::default());
        } else {
            commands.entity(entity).try_remove::<Self>();
        }
    }
}

/// Whether an asset that is not in its store yet may still arrive.
pub fn is_on_its_way(server: &AssetServer, asset: impl Into<UntypedAssetId>) -> bool {
    server
        .get_load_state(asset)
        .is_some_and(|state| !state.is_failed())
}

fn count_in(mut world: DeferredWorld, _: HookContext) {
    if let Some(mut pending) = world.get_resource_mut::<PendingCount>() {
        pending.0 += 1;
    }
}

fn count_out(mut world: DeferredWorld, _: HookContext) {
    if let Some(mut pending) = world.get_resource_mut::<PendingCount>() {
        pending.0 = pending.0.saturating_sub(1);
    }
}

/// Tells whether the scenes at and under an entity have spawned.
#[derive(SystemParam)]
pub struct Scenes<'w, 's> {
    roots: Query<'w, 's, (&'static WorldAssetRoot, Option<&'static WorldInstance>)>,
    children: Query<'w, 's, &'static Children>,
    spawner: Option<Res<'w, WorldInstanceSpawner>>,
    server: Res<'w, AssetServer>,
}

impl Scenes<'_, '_> {
    /// True while a scene at or under `entity` is still to come. One that failed to load is not.
    pub fn are_loading(&self, entity: Entity) -> bool {
        let Some(spawner) = &self.spawner else {
            return false;
        };
        std::iter::once(entity)
            .chain(self.children.iter_descendants(entity))
            .filter_map(|member| self.roots.get(member).ok())
            .any(|(root, instance)| {
                !instance.is_some_and(|instance| spawner.instance_is_ready(**instance))
                    && !self.server.load_state(&root.0).is_failed()
            })
    }
}
