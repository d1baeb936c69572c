//! Reads components and libraries, for any physics engine.

mod authored;
mod libraries;

use bevy::{asset::AssetEventSystems, prelude::*};
use bevy_sluice_core::SluiceSystems;

use crate::model::Table;
pub(crate) use {authored::Authored, libraries::Libraries};

/// On the tick, where components are checked and libraries followed. The engine takes in the game's edits after it.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct AuthoredSystems;

pub(crate) fn plugin(app: &mut App) {
    // They run on the tick too, or a name would be unknown on the tick that brings its source.
    let follow_libraries = || (libraries::follow_handles, libraries::follow_sources).chain();
    app.init_resource::<Table>()
        .init_resource::<Libraries>()
        .add_observer(libraries::release_user)
        .add_systems(PostUpdate, follow_libraries().after(AssetEventSystems))
        .configure_sets(FixedUpdate, AuthoredSystems.in_set(SluiceSystems::Physics))
        .add_systems(
            FixedUpdate,
            (authored::clamp_materials, follow_libraries()).in_set(AuthoredSystems),
        );
}
