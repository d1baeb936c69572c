//! Keeps the surfaces in force in step with their files.

use bevy::{asset::AssetPath, prelude::*};
use bevy_sluice_core::{Pending, is_on_its_way};

use crate::{Surface, SurfaceLibrary, SurfaceMap, SurfaceSource, library::Catalogue};

#[derive(Resource, Default)]
pub(crate) struct Libraries {
    pub catalogue: Catalogue,
    /// Whether a name that is unknown may still come.
    pub are_loading: bool,
    /// Counts the changes to either.
    pub revision: u64,
}

/// Spawns a source for each file that a surface's handle points into.
pub(super) fn adopt_handles(
    mut commands: Commands,
    (surfaces, maps): (
        Query<&Surface, Changed<Surface>>,
        Query<&SurfaceMap, Changed<SurfaceMap>>,
    ),
    sources: Query<&SurfaceSource>,
    server: Res<AssetServer>,
) {
    let mut adopted: Vec<AssetPath> = Vec::new();
    let all = surfaces
        .iter()
        .chain(maps.iter().flat_map(|map| &map.surfaces));
    for file in all.filter_map(|surface| Some(surface.handle.as_ref()?.path()?.without_label())) {
        if !adopted.contains(&file) && !sources.iter().any(|source| source.0.path() == Some(&file))
        {
            commands.spawn(SurfaceSource(server.load(file.clone_owned())));
            adopted.push(file);
        }
    }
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
        *libraries = Libraries {
            catalogue: Catalogue::new(loaded.into_iter().map(|(_, library)| library)),
            are_loading,
            revision: libraries.revision + 1,
        };
    }
}
