//! Keeps the liquids in force in step with their files.

use bevy::prelude::*;
use bevy_sluice_core::{Pending, is_on_its_way};

use crate::{LiquidLibrary, LiquidSource, liquids::Catalogue};

#[derive(Resource, Default)]
pub(crate) struct Liquids {
    pub catalogue: Catalogue,
    pub are_loading: bool,
    /// The files that are in the catalogue.
    libraries: Vec<AssetId<LiquidLibrary>>,
}

pub(super) fn follow_sources(
    mut events: MessageReader<AssetEvent<LiquidLibrary>>,
    mut removed: RemovedComponents<LiquidSource>,
    sources: Query<Ref<LiquidSource>>,
    libraries: Res<Assets<LiquidLibrary>>,
    mut liquids: ResMut<Liquids>,
) {
    if events.read().count() + removed.read().count() == 0
        && !sources.iter().any(|source| source.is_changed())
    {
        return;
    }
    let mut loaded: Vec<_> = sources
        .iter()
        .filter(|source| libraries.contains(&source.0))
        .map(|source| (source.0.path().map(ToString::to_string), source.0.id()))
        .collect();
    loaded.sort_unstable();
    liquids.libraries = loaded.into_iter().map(|(_, id)| id).collect();
    liquids.catalogue = liquids
        .catalogue
        .revised(liquids.libraries.iter().filter_map(|&id| libraries.get(id)));
}

pub(super) fn note_loading(
    mut commands: Commands,
    sources: Query<(Entity, &LiquidSource, Has<Pending<LiquidSource>>)>,
    libraries: Res<Assets<LiquidLibrary>>,
    server: Res<AssetServer>,
    mut liquids: ResMut<Liquids>,
) {
    liquids.are_loading = false;
    for (entity, LiquidSource(handle), was_pending) in &sources {
        let is_pending = !liquids.libraries.contains(&handle.id())
            && (libraries.contains(handle) || is_on_its_way(&server, handle));
        liquids.are_loading |= is_pending;
        if is_pending != was_pending {
            Pending::<LiquidSource>::set(&mut commands, entity, is_pending);
        }
    }
}

pub(super) fn release_source(removal: On<Remove, LiquidSource>, mut commands: Commands) {
    Pending::<LiquidSource>::set(&mut commands, removal.entity, false);
}
