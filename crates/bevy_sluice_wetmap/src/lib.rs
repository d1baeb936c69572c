//! Liquid that lands on a surface and stays there: it runs downhill, creeps, soaks in and dries.
//!
//! Add [`WetmapPlugin`], or the `bevy_sluice` umbrella. The simulation is integer arithmetic on the CPU, so a server and
//! its clients agree.
//!
//! # Making something stainable
//!
//! Add a [`WetCanvas`] to a mesh, or to the root of a scene. It makes its own layout, so the mesh's UVs do not matter.
//!
//! ```
//! # use {bevy::prelude::*, bevy_sluice_wetmap::*};
//! fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
//!     commands.spawn((WorldAssetRoot(assets.load("fox.glb#Scene0")), WetCanvas::default()));
//! }
//! ```
//!
//! For a whole level, add a [`WetLevel`] to its root. It also takes poured litres, [`Tread`]s and [`WetRain`].
//!
//! # Painting
//!
//! A [`Paint`] has a shape in the world and a [`Liquid`]. It lands on the next tick.
//!
//! ```
//! # use {bevy::prelude::*, bevy_sluice_wetmap::*};
//! fn shoot(mut commands: Commands, gun: Single<&GlobalTransform, With<Camera3d>>, canvases: WetQuery) {
//!     let ray = Ray3d::new(gun.translation(), gun.forward());
//!     if let Some(hit) = canvases.raycast(ray, 100.0) {
//!         commands.entity(hit.canvas).paint(Paint::spatter(ray.origin, ray.direction * 9.0, 0.05));
//!     }
//! }
//! ```
//!
//! Blood, water, oil and paint are built in. A [`LiquidSource`] adds your own from a file, and [`WetSettings`] says how
//! all of them run and dry.
//!
//! # Asking
//!
//! [`WetQuery`] says what lies where. A [`Drip`] tells of liquid that falls off, and a canvas's [`Ledger`] accounts for
//! every drop.
//!
//! ```
//! # use {bevy::prelude::*, bevy_sluice_wetmap::*};
//! fn is_oily(canvases: &WetQuery, floor: Entity, foot: Vec3) -> bool {
//!     canvases.at(floor, foot, 0.1).is_some_and(|hit| hit.texel.liquid == Some(Liquid::OIL))
//! }
//! ```
//!
//! # Saving
//!
//! [`WetCanvas::to_bytes`] saves one canvas, and a [`Snapshot`] all of them.

mod canvas;
mod commands;
mod density;
mod drip;
mod images;
mod index;
mod level;
mod level_save;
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
mod tread;
mod weather;

use bevy::{mesh::skinning::SkinnedMeshInverseBindposes, prelude::*};
use bevy_sluice_core::{SluiceAppExt, SluiceCorePlugin};

pub use bevy_sluice_core::{
    SettingsPlugin, SluiceSystems, SluiceTick, SluiceTickSystems,
    file::{FileError, Problem},
    sluice_ready,
    snapshot::Snapshot,
};
pub use bloodstain::BloodSettings;
pub use canvas::{Absorbency, StaysDry, WetCanvas};
pub use commands::{PaintCommands, PaintWorld};
pub use density::CanvasDensity;
pub use drip::{CatchesDrips, Drip};
pub use images::{WetCoat, WetImages, WetLayout};
pub use index::WetIndex;
pub use level::{Coverage, WetLevel, WetRegion};
pub use level_save::WetLevelError;
pub use liquids::{Liquid, LiquidLibrary, LiquidSource, LiquidsPath};
pub use model::{Ledger, Texel};
pub use paint::Paint;
pub use query::{WetHit, WetQuery};
#[cfg(feature = "render")]
pub use render::{Stained, StainedMaterialPlugin, Stains};
pub use save::WetCanvasError;
pub use settings::{WetGravity, WetSettings};
pub use stamp::Stamp;
pub use tread::Tread;
pub use weather::{WetBelow, WetRain};

/// Ticks every [`WetCanvas`] and [`WetLevel`], and draws their stains.
#[derive(Clone, Debug, Default)]
pub struct WetmapPlugin;

impl Plugin for WetmapPlugin {
    fn build(&self, app: &mut App) {
        app.add_plugins(SluiceCorePlugin)
            .register_type::<WetCanvas>()
            .register_type::<(StaysDry, Absorbency)>()
            .register_type::<(CatchesDrips, WetLevel, Tread, WetBelow, WetRain)>()
            .register_type::<(LiquidSource, LiquidsPath, CanvasDensity)>()
            .add_plugins(bevy_sluice_core::follow_paths::<LiquidsPath>)
            .register_type::<WetSettings>()
            .register_type::<WetGravity>()
            .init_resource::<WetSettings>()
            .init_resource::<WetGravity>()
            .init_resource::<index::MeshPlaces>()
            .add_tick_message::<Drip>()
            .init_ron_asset::<LiquidLibrary>()
            .add_settings_section::<section::WetSection>()
            .add_plugins(systems::plugin);
        #[cfg(feature = "render")]
        app.add_plugins(render::plugin);
    }

    /// This runs late, so that Bevy's own plugins come first wherever they stand in the list.
    fn finish(&self, app: &mut App) {
        app.init_asset_if_absent::<Mesh>()
            .init_asset_if_absent::<Image>()
            .init_asset_if_absent::<SkinnedMeshInverseBindposes>();
    }
}
