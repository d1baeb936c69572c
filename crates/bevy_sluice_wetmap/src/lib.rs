//! Liquid that lands on a surface and stays there: it runs downhill, creeps, soaks in and dries.
//!
//! Add a [`WetCanvas`] to a mesh, or to the root of a scene, and give it a [`Paint`]. It makes its own
//! layout, so the mesh's UVs do not matter. The simulation is integer arithmetic on the CPU, so a server and
//! its clients agree, and its [`Ledger`] accounts for every drop.
//!
//! ```
//! # use bevy::prelude::*;
//! # use bevy_sluice_wetmap::*;
//! fn shoot(mut commands: Commands, gun: Single<&GlobalTransform, With<Camera3d>>, canvases: WetQuery) {
//!     let ray = Ray3d::new(gun.translation(), gun.forward());
//!     if let Some(hit) = canvases.raycast(ray, 100.0) {
//!         commands.entity(hit.canvas).paint(Paint::spatter(ray.origin, ray.direction * 9.0, 0.05));
//!     }
//! }
//! ```
//!
//! [`WetSettings`] holds the six dials, a [`LiquidSource`] adds liquids from a file, [`WetQuery`] says what
//! lies where, and a [`Drip`] tells of liquid that falls off.

mod canvas;
mod commands;
mod drip;
mod images;
mod index;
mod liquids;
mod model;
mod paint;
mod query;
#[cfg(feature = "render")]
mod render;
mod save;
mod section;
mod settings;
mod stamp;
mod systems;

use bevy::{mesh::skinning::SkinnedMeshInverseBindposes, prelude::*};
use bevy_sluice_core::{SluiceAppExt, SluiceCorePlugin};

pub use bevy_sluice_core::{
    SettingsPlugin, SluiceSystems, SluiceTick,
    file::{FileError, Problem},
    sluice_ready,
    snapshot::Snapshot,
};
pub use bloodstain::BloodSettings;
pub use canvas::{Absorbency, StaysDry, WetCanvas};
pub use commands::PaintCommands;
pub use drip::{CatchesDrips, Drip};
pub use images::{WetCoat, WetImages, WetLayout};
pub use index::WetIndex;
pub use liquids::{Liquid, LiquidLibrary, LiquidSource};
pub use model::{Ledger, Texel};
pub use paint::Paint;
pub use query::{WetHit, WetQuery};
pub use save::WetCanvasError;
pub use settings::{WetGravity, WetSettings};
pub use stamp::Stamp;

/// Ticks every [`WetCanvas`] and keeps its images up to date.
#[derive(Clone, Debug, Default)]
pub struct WetmapPlugin;

impl Plugin for WetmapPlugin {
    fn build(&self, app: &mut App) {
        app.add_plugins(SluiceCorePlugin)
            .register_type::<WetCanvas>()
            .register_type::<(StaysDry, Absorbency)>()
            .register_type::<CatchesDrips>()
            .register_type::<LiquidSource>()
            .register_type::<WetSettings>()
            .register_type::<WetGravity>()
            .init_resource::<WetSettings>()
            .init_resource::<WetGravity>()
            .init_resource::<index::MeshPlaces>()
            .add_message::<Drip>()
            .init_ron_asset::<LiquidLibrary>()
            .add_settings_section::<section::WetSection>()
            .add_plugins(systems::plugin);
        #[cfg(feature = "render")]
        app.add_plugins(render::plugin);
    }

    /// Late, so that Bevy's own plugins come first wherever they stand in the list.
    fn finish(&self, app: &mut App) {
        app.init_asset_if_absent::<Mesh>()
            .init_asset_if_absent::<Image>()
            .init_asset_if_absent::<SkinnedMeshInverseBindposes>();
    }
}
