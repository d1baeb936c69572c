//! Ways to look into a circuit.

mod graphviz;
#[cfg(feature = "render")]
pub(crate) mod overlay;
mod pause;
mod probe;

use bevy::prelude::*;
use bevy_sluice_core::SluiceAppExt;

use crate::WiringSystems;
pub use graphviz::graphviz;
#[cfg(feature = "render")]
pub use overlay::{WiringGizmos, WiringOverlay};
pub use pause::CircuitPause;
pub(crate) use pause::update_pauses;
pub use probe::Probe;

pub(crate) fn plugin(app: &mut App) {
    let schedule = app.tick_schedule();
    let record = probe::record
        .after(WiringSystems::Transport)
        .before(WiringSystems::Dispatch)
        .in_set(bevy_sluice_core::SluiceSystems::Logic);
    app.register_type::<CircuitPause>()
        .init_resource::<pause::Paused>()
        .add_checkpoint_resource::<pause::Paused>(crate::checkpoint::PART)
        .add_systems(schedule, record);
}

fn label(world: &World, entity: Entity) -> String {
    match world.get_entity(entity).map(|entity| entity.get::<Name>()) {
        Ok(Some(name)) => name.to_string(),
        Ok(None) => entity.to_string(),
        Err(_) => "(despawned)".to_owned(),
    }
}
