//! Circuit files: the format, and binding a file's elements to entities.

mod bind;
mod format;

use bevy::{asset::AssetEventSystems, prelude::*};

pub use bind::CircuitSource;
pub use format::CircuitFile;

pub(crate) fn plugin(app: &mut App) {
    app.add_observer(bind::source_inserted)
        .add_observer(bind::source_removed)
        .add_observer(bind::scene_respawned)
        .add_systems(
            PostUpdate,
            (bind::note_reloads, bind::bind_circuits)
                .chain()
                .after(AssetEventSystems),
        );
}
