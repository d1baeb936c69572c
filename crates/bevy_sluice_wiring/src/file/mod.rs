//! Circuit files: the format, sub-circuits, and binding a file's elements to entities.

mod bind;
mod document;
mod expand;
mod format;
mod level;
mod link;
mod memory;
mod merge;
mod read;
mod slips;
mod source;

use bevy::{asset::AssetEventSystems, prelude::*};

pub use document::CircuitDocument;
pub use format::CircuitFile;
pub(crate) use merge::{FileCircuit, FileWiring, inputs_set_by_game};
pub use source::{CircuitPath, CircuitSource};
pub(crate) use source::{SpawnedElement, Unbound};

pub(crate) fn plugin(app: &mut App) {
    app.add_plugins(bevy_sluice_core::follow_paths::<CircuitPath>)
        .add_observer(source::source_inserted)
        .add_observer(source::source_removed)
        .add_observer(source::scene_respawned)
        .add_systems(
            PostUpdate,
            (
                source::note_reloads,
                source::note_renames,
                slips::warn_of_tick_rates,
                bind::bind_circuits,
            )
                .chain()
                .run_if(bevy_sluice_core::while_any::<With<CircuitSource>>)
                .after(AssetEventSystems),
        );
}
