//! Ways to look into a circuit.

mod graphviz;
#[cfg(feature = "render")]
pub(crate) mod overlay;
mod pause;
mod probe;

use bevy::prelude::*;

use crate::WiringSystems;
pub use graphviz::graphviz;
#[cfg(feature = "render")]
pub use overlay::{WiringGizmos, WiringOverlay};
pub use pause::CircuitPause;
pub(crate) use pause::update_pauses;
pub use probe::Probe;

pub(crate) fn plugin(app: &mut App) {
    let record = probe::record
        .after(WiringSystems::Transport)
        .before(WiringSystems::Dispatch);
    app.register_type::<CircuitPause>()
        .add_systems(FixedUpdate, record);
}

fn label(world: &World, entity: Entity) -> String {
    match world.get_entity(entity).map(|entity| entity.get::<Name>()) {
        Ok(Some(name)) => name.to_string(),
        Ok(None) => entity.to_string(),
        Err(_) => "(despawned)".to_owned(),
    }
}
