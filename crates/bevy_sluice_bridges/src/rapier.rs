//! The bridges that read contacts, on Rapier.

use bevy::prelude::*;
use bevy_sluice_core::physics::rapier::Rapier;
use bevy_sluice_materials::MaterialsPlugin;

use crate::join;

pub(crate) fn join_materials(app: &mut App) {
    #[cfg(feature = "wetmap")]
    join::<bevy_sluice_wetmap::WetmapPlugin, MaterialsPlugin>(
        app,
        crate::wetmap_materials::plugin::<Rapier>,
    );
    #[cfg(feature = "wiring")]
    join::<bevy_sluice_wiring::WiringPlugin, MaterialsPlugin>(
        app,
        crate::wiring_materials::plugin::<Rapier>,
    );
}
