//! What two `bevy_sluice` plugins do together, built on their public API alone.
//!
//! Each [`Bridge`] is there when both of its plugins are, and needs no code. A crate with a canvas comes out of the sea
//! wet. Its drips make the quay slippery. A circuit can sense both.
//!
//! [`Bridges`] switches each one, and says how slippery each liquid is:
//!
//! ```
//! # use {bevy::prelude::*, bevy_sluice_bridges::*};
//! fn arcade_mode(mut bridges: ResMut<Bridges>) {
//!     bridges.set(Bridge::WaterWetmap, false);
//!     bridges.set_grip("oil", 0.02);
//! }
//! ```
//!
//! The `bevy_sluice` umbrella sets this crate's features. Used alone it has none, so turn on `wetmap`, `materials`,
//! `water` and `wiring` for the plugins that you have, and `rapier` for water to wet bodies. On Avian those two are
//! `materials-avian` and `avian`.

#[cfg(all(
    feature = "_materials",
    feature = "avian",
    any(feature = "wetmap", feature = "wiring")
))]
mod avian;
#[cfg(all(feature = "_materials", any(feature = "wetmap", feature = "wiring")))]
mod contacts;
#[cfg(all(feature = "wiring", any(feature = "wetmap", feature = "_materials")))]
mod names;
#[cfg(all(
    feature = "_materials",
    feature = "rapier",
    any(feature = "wetmap", feature = "wiring")
))]
mod rapier;
mod switches;
#[cfg(all(feature = "water", feature = "wetmap"))]
mod water_levels;
#[cfg(all(
    feature = "water",
    feature = "wetmap",
    any(feature = "avian", feature = "rapier")
))]
mod water_wetmap;
#[cfg(all(feature = "wetmap", feature = "_materials"))]
mod wetmap_materials;
#[cfg(all(feature = "wiring", feature = "_materials"))]
mod wiring_materials;
#[cfg(all(feature = "wiring", feature = "water"))]
mod wiring_water;
#[cfg(all(feature = "wiring", feature = "wetmap"))]
mod wiring_wetmap;

use bevy::prelude::*;
use bevy_sluice_core::{SluiceAppExt, SluiceCorePlugin};

pub use switches::{Bridge, Bridges};

/// Joins the plugins that are in the app, wherever they stand in its list.
#[derive(Clone, Debug, Default)]
pub struct BridgesPlugin;

impl Plugin for BridgesPlugin {
    fn build(&self, app: &mut App) {
        app.add_plugins(SluiceCorePlugin)
            .register_type::<Bridges>()
            .init_resource::<Bridges>()
            .add_settings_section::<switches::Section>();
    }

    fn finish(&self, _app: &mut App) {
        #[cfg(all(feature = "water", feature = "wetmap"))]
        join::<bevy_sluice_water::WaterPlugin, bevy_sluice_wetmap::WetmapPlugin>(
            _app,
            water_levels::plugin,
        );

        #[cfg(all(feature = "wiring", feature = "water"))]
        join::<bevy_sluice_wiring::WiringPlugin, bevy_sluice_water::WaterPlugin>(
            _app,
            wiring_water::plugin,
        );
        #[cfg(all(feature = "wiring", feature = "wetmap"))]
        join::<bevy_sluice_wiring::WiringPlugin, bevy_sluice_wetmap::WetmapPlugin>(
            _app,
            wiring_wetmap::plugin,
        );
        #[cfg(all(feature = "_materials", any(feature = "wetmap", feature = "wiring")))]
        if _app.is_plugin_added::<bevy_sluice_materials::MaterialsPlugin>() {
            use bevy_sluice_core::physics::{EngineKind, add_back_end};
            add_back_end(
                _app,
                "bevy_sluice_bridges",
                &[
                    #[cfg(feature = "avian")]
                    (EngineKind::Avian, avian::JOIN_MATERIALS),
                    #[cfg(feature = "rapier")]
                    (EngineKind::Rapier, rapier::JOIN_MATERIALS),
                ],
            );
        }
    }
}

#[allow(dead_code, reason = "some sets of features have no pair")]
fn join<One: Plugin, Other: Plugin>(app: &mut App, bridge: fn(&mut App)) {
    if app.is_plugin_added::<One>() && app.is_plugin_added::<Other>() {
        bridge(app);
    }
}
