//! Bevy plugins for worlds that are wet, solid and wired, on one fixed tick.
//!
//! ```no_run
//! use bevy::prelude::*;
//! use bevy_sluice::prelude::*;
//!
//! App::new().add_plugins((DefaultPlugins, SluicePlugins::default())).run();
//! ```
//!
//! | Feature | Brings |
//! | --- | --- |
//! | `wetmap` | Liquid that runs and dries on surfaces. |
//! | `materials` | Friction and bounce with combine modes. It implies `rapier`. |
//! | `water` | Seas, lakes, rivers, canals, pools and lava. |
//! | `wiring` | Circuits. |
//! | `render` | Everything drawn. Without it there is no renderer in the tree, which suits a server. |
//! | `rapier` | Rapier on the tick, buoyancy, and wiring's touches, projectiles and blocks. |
//!
//! All are on by default. What two plugins do together is in [`bridges`], and is on when both are.

use bevy::{app::PluginGroupBuilder, asset::AssetPath, prelude::*};

pub use bevy_sluice_bridges as bridges;
pub use bevy_sluice_core as core;
#[cfg(feature = "materials")]
pub use bevy_sluice_materials as materials;
#[cfg(feature = "water")]
pub use bevy_sluice_water as water;
#[cfg(feature = "wetmap")]
pub use bevy_sluice_wetmap as wetmap;
#[cfg(feature = "wiring")]
pub use bevy_sluice_wiring as wiring;

/// The names that most games need. None collides with Bevy's prelude or Rapier's.
pub mod prelude {
    #[cfg(feature = "rapier")]
    pub use crate::SluiceRapierPlugin;
    #[cfg(feature = "materials")]
    pub use crate::materials::{
        BounceThreshold, CombineMode, CombinePriority, ContactModifier, Footing, Impact,
        PhysicsMaterial, ReportsImpacts, RollingResistance, StaticFriction, Surface, SurfaceMap,
        SurfaceQuery, SurfaceSource, SurfaceVelocity,
    };
    #[cfg(all(feature = "water", feature = "render"))]
    pub use crate::water::WaterMirror;
    #[cfg(all(feature = "water", feature = "rapier"))]
    pub use crate::water::{Buoyancy, EnteredWater, Immersion, LeftWater};
    #[cfg(feature = "water")]
    pub use crate::water::{
        DryHull, GridFill, LiquidGrid, Swimmer, WaterBed, WaterBody, WaterHour, WaterKind,
        WaterLane, WaterLanes, WaterProfile, WaterQuality, WaterQuery, WaterShape, WaterWind,
    };
    #[cfg(feature = "wetmap")]
    pub use crate::wetmap::{
        CatchesDrips, Drip, Liquid, LiquidSource, Paint, PaintCommands, StaysDry, WetCanvas,
        WetQuery, WetSettings,
    };
    #[cfg(feature = "wiring")]
    pub use crate::wiring::{
        Action, Circuit, CircuitEvent, CircuitSource, Death, Effect, FireMode, Firings, Interact,
        OutputFormula, SavedCircuit, Sensors, Signals, Wire, Wiring, WiringAppExt,
    };
    pub use crate::{
        SluicePlugins,
        bridges::{Bridge, Bridges},
        core::{SluiceSystems, SluiceTick, file::FileError, sluice_ready, snapshot::Snapshot},
    };
}

/// Every plugin whose cargo feature is on.
///
/// Without a renderer it needs only `MinimalPlugins`, `TransformPlugin` and `AssetPlugin`.
#[derive(Clone, Debug, Default)]
pub struct SluicePlugins {
    settings: Option<AssetPath<'static>>,
}

impl SluicePlugins {
    /// Loads a settings file from the assets folder, and follows its edits.
    pub fn with_settings(mut self, path: impl Into<AssetPath<'static>>) -> Self {
        self.settings = Some(path.into());
        self
    }
}

impl PluginGroup for SluicePlugins {
    fn build(self) -> PluginGroupBuilder {
        let group = PluginGroupBuilder::start::<Self>().add(core::SluiceCorePlugin);
        #[cfg(feature = "rapier")]
        let group = group.add(SluiceRapierPlugin);
        #[cfg(feature = "materials")]
        let group = group.add(materials::MaterialsPlugin);
        #[cfg(feature = "wetmap")]
        let group = group.add(wetmap::WetmapPlugin);
        #[cfg(feature = "water")]
        let group = group.add(water::WaterPlugin);
        #[cfg(all(feature = "water", feature = "render"))]
        let group = group.add(water::EnhancedWaterPlugin);
        #[cfg(feature = "wiring")]
        let group = group.add(wiring::WiringPlugin);
        let group = group.add(bridges::BridgesPlugin);
        match self.settings {
            Some(path) => group.add(core::SettingsPlugin::new(path)),
            None => group,
        }
    }
}

/// The member of [`SluicePlugins`] that brings Rapier, set up for the tick and for materials.
///
/// An app that adds Rapier itself disables it: `SluicePlugins::default().build().disable::<SluiceRapierPlugin>()`.
#[cfg(feature = "rapier")]
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SluiceRapierPlugin;

#[cfg(feature = "rapier")]
impl Plugin for SluiceRapierPlugin {
    fn build(&self, app: &mut App) {
        #[cfg(feature = "materials")]
        let rapier = core::RapierTickPlugin::<materials::MaterialHooks>::default();
        #[cfg(not(feature = "materials"))]
        let rapier: core::RapierTickPlugin = default();
        app.add_plugins(rapier);
    }
}

#[cfg(all(doctest, feature = "materials", feature = "render", feature = "water"))]
#[doc = include_str!(concat!("../", env!("CARGO_PKG_README")))]
struct Readme;
