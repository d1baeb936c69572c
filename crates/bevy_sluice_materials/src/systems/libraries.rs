//! Keeps the surfaces in force in step with their files.

use bevy::prelude::*;
use bevy_sluice_core::{Pending, is_on_its_way};

use crate::{
    LibrarySurface, Surface, SurfaceLibrary, SurfaceMap, SurfaceSource, library::Catalogue,
};

#[derive(Resource, Default)]
pub(crate) struct Libraries {
    pub catalogue: Catalogue,
    /// Whether a name that is unknown may still come.
    pub are_loading: bool,
    /// Counts the changes to either, and to the surfaces that handles point to.
    pub revision: u64,
    watched: Vec<Handle<SurfaceLibrary>>,
}

/// Waits for the surfaces that are given by handle, and keeps their files loaded, which is what has them watched.
pub(super) fn follow_handles(
    mut commands: Commands,
    users: Query<
        (
            Entity,
            AnyOf<(&Surface, &SurfaceMap)>,
            Has<Pending<Surface>>,
        ),
        Or<(
            Changed<Surface>,
            Changed<SurfaceMap>,
            With<Pending<Surface>>,
        )>,
    >,
    mut events: MessageReader<AssetEvent<LibrarySurface>>,
    (assets, server): (Res<Assets<LibrarySurface>>, Res<AssetServer>),
    mut libraries: ResMut<Libraries>,
) {
    libraries.revision += events.read().count() as u64;
    for (entity, (surface, map), was_pending) in &users {
        let mut is_pending = false;
        for handle in surface
            .into_iter()
            .chain(map.into_iter().flat_map(|map| &map.surfaces))
            .filter_map(|surface| surface.handle.as_ref())
        {
            is_pending |= !assets.contains(handle) && is_on_its_way(&server, handle);
            if let Some(file) = handle.path().map(|path| path.without_label())
                && !libraries
                    .watched
                    .iter()
                    .any(|watched| watched.path() == Some(&file))
            {
                libraries.watched.push(server.load(file.into_owned()));
            }
        }
        if is_pending != was_pending {
            Pending::<Surface>::set(&mut commands, entity, is_pending);
            libraries.revision += 1;
        }
    }
}

pub(super) fn release_user(removal: On<Remove, (Surface, SurfaceMap)>, mut commands: Commands) {
    Pending::<Surface>::set(&mut commands, removal.entity, false);
}

pub(super) fn follow_sources(
    mut commands: Commands,
    mut events: MessageReader<AssetEvent<SurfaceLibrary>>,
    mut removed: RemovedComponents<SurfaceSource>,
    sources: Query<(Entity, Ref<SurfaceSource>, Has<Pending<SurfaceSource>>)>,
    (assets, server): (Res<Assets<SurfaceLibrary>>, Res<AssetServer>),
    mut libraries: ResMut<Libraries>,
) {
    let mut has_changed = events.read().count() > 0;
    for entity in removed.read() {
        has_changed = true;
        if let Ok(mut entity) = commands.get_entity(entity) {
            entity.try_remove::<Pending<SurfaceSource>>();
        }
    }
    let mut are_loading = false;
    for (entity, source, was_pending) in &sources {
        let is_pending = !assets.contains(&source.0) && is_on_its_way(&server, &source.0);
        (are_loading, has_changed) = (
            are_loading || is_pending,
            has_changed || source.is_changed(),
        );
        if is_pending != was_pending {
            Pending::<SurfaceSource>::set(&mut commands, entity, is_pending);
        }
    }
    if has_changed || are_loading != libraries.are_loading {
        let mut loaded: Vec<_> = sources
            .iter()
            .filter_map(|(_, source, _)| {
                Some((
                    source.0.path().map(ToString::to_string),
                    assets.get(&source.0)?,
                ))
            })
            .collect();
        loaded.sort_by(|a, b| a.0.cmp(&b.0));
        libraries.catalogue = Catalogue::new(loaded.into_iter().map(|(_, library)| library));
        libraries.are_loading = are_loading;
        libraries.revision += 1;
    }
}
