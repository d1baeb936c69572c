//! Liquid that lands on a surface and stays there: it runs downhill, creeps, soaks in and dries.
//!
//! Add a [`WetCanvas`] to a mesh and [`paint`](WetCanvas::paint) it. The simulation is integer
//! arithmetic on the CPU, so a server and its clients agree, and its [`Ledger`] accounts for every
//! drop. [`WetSettings`] holds the six dials.

mod canvas;
mod model;
mod paint;
#[cfg(feature = "render")]
mod render;
mod section;
mod settings;
mod systems;

use bevy::prelude::*;
use bevy_sluice_core::{SluiceAppExt, SluiceCorePlugin};

pub use canvas::{WetCanvas, WetImages};
pub use model::{Ledger, Liquid, Texel};
pub use paint::Paint;
pub use settings::{WetGravity, WetSettings};

/// Ticks every [`WetCanvas`] and keeps its images up to date.
#[derive(Default)]
pub struct WetmapPlugin;

impl Plugin for WetmapPlugin {
    fn build(&self, app: &mut App) {
        app.add_plugins(SluiceCorePlugin)
            .register_type::<WetCanvas>()
            .register_type::<WetSettings>()
            .register_type::<WetGravity>()
            .init_resource::<WetSettings>()
            .init_resource::<WetGravity>()
            .add_settings_section::<section::WetSection>()
            .add_plugins(systems::plugin);
    }

    /// Late, so that Bevy's own plugins come first wherever they stand in the list.
    fn finish(&self, app: &mut App) {
        app.init_asset_if_absent::<Mesh>()
            .init_asset_if_absent::<Image>();
        #[cfg(feature = "render")]
        render::add_overlays(app);
    }
}
