//! Seas, lakes, rivers, canals, pools and lava, with waves that the CPU can query.
//!
//! Spawn a [`WaterBody`], and mark the terrain under it with [`WaterBed`]. [`WaterWind`] raises the
//! waves, [`WaterQuery`] tells where the surface is, and [`WaterQuality`] chooses how it is drawn.
//! With the `rapier` feature, dynamic bodies float. A [`DryHull`] keeps water out of a boat.
//!
//! [`WaterPlugin`] simulates and draws the Classic tier. `EnhancedWaterPlugin` adds the other two.
//! Their WGSL modules are their own, and may change in any release.
//!
//! The Enhanced tier follows the design of the enhanced water in
//! [benilla](https://github.com/samwhosung/benilla), whose own reference is the water of
//! [WarcraftXL](https://github.com/WarcraftXL), by iThorgrim. It shares no code with either.

mod authored;
mod model;
mod query;
#[cfg(feature = "render")]
mod render;
mod systems;

use bevy::prelude::*;
use bevy_sluice_core::{SluiceAppExt, SluiceCorePlugin};

pub use authored::{
    DryHull, GridFill, LavaBloom, LavaGlow, LiquidGrid, PaletteKey, Swimmer, WaterBed, WaterBody,
    WaterHour, WaterKind, WaterLane, WaterLanes, WaterPalette, WaterProfile, WaterQuality,
    WaterShape, WaterWind,
};
pub use bevy_sluice_core::{
    SettingsPlugin, SluiceSystems, SluiceTick,
    file::{FileError, Problem},
    sluice_ready,
    snapshot::Snapshot,
};
pub use query::{WaterQuery, WaterSample};
#[cfg(feature = "render")]
pub use render::{EnhancedWaterPlugin, WaterMirror};
#[cfg(feature = "rapier")]
pub use {
    authored::Buoyancy,
    systems::buoyancy::{EnteredWater, Immersion, LeftWater},
};

/// Simulates every [`WaterBody`] and, with a renderer, draws it as [`WaterQuality::Classic`].
///
/// With the `rapier` feature it brings Rapier if nothing else does.
#[derive(Clone, Debug, Default)]
pub struct WaterPlugin;

impl Plugin for WaterPlugin {
    fn build(&self, app: &mut App) {
        app.add_plugins((SluiceCorePlugin, authored::plugin, systems::plugin));
        #[cfg(feature = "render")]
        app.register_required_components::<WaterBody, Visibility>();
    }

    /// Late, so that Bevy's own plugins come first wherever they stand in the list.
    fn finish(&self, app: &mut App) {
        app.init_asset_if_absent::<Mesh>();
        #[cfg(feature = "render")]
        render::add_classic(app);
    }
}
