//! Bevy plugins for worlds that are wet, solid and wired, on one fixed tick.
//!
//! # Getting started
//!
//! Add [`SluicePlugins`] after Bevy's own. It needs no assets.
//!
//! ```no_run
//! use bevy::prelude::*;
//! use bevy_sluice::prelude::*;
//!
//! App::new().add_plugins((DefaultPlugins, SluicePlugins::default())).run();
//! ```
//!
//! Each plugin has a cargo feature, and a page that teaches it. All but Avian's and the editor are on by default.
//!
//! | Feature | Brings |
//! | --- | --- |
//! | `wetmap` | Liquid that runs and dries on surfaces. |
//! | `materials` | Friction and bounce with combine modes. It implies `rapier`. |
//! | `water` | Seas, lakes, rivers, canals, pools and lava. |
//! | `wiring` | Circuits. |
//! | `render` | Everything drawn. Without it there is no renderer in the tree, which suits a server. |
//! | `rapier` | Rapier on the tick, buoyancy, and wiring's touches, projectiles and blocks. |
//! | `avian` | The same on Avian. |
//! | `materials-avian` | Materials on Avian. It implies `avian`, and not `rapier`. |
//! | `editor` | A circuit editor and tuning panels, which `editor::EditorPlugin` opens over the game. It implies `render`. |
//!
//! What two plugins do together is in [`bridges`], and is on when both are.
//!
//! # The tick
//!
//! By default all simulation runs in `FixedUpdate`, at 60 Hz. Order your own systems against its stages, the
//! [`SluiceSystems`](core::SluiceSystems).
//!
//! ```
//! # use {bevy::prelude::*, bevy_sluice::prelude::*};
//! fn steer(tick: Res<SluiceTick>) {
//!     info!("steering on tick {}", tick.0);
//! }
//!
//! App::new().add_systems(FixedUpdate, steer.before(SluiceSystems::Physics));
//! ```
//!
//! # Settings
//!
//! A settings file tunes every plugin. The game follows its edits, and keeps the last good values after a bad one.
//!
//! ```
//! # use {bevy::prelude::*, bevy_sluice::prelude::*};
//! let plugins = SluicePlugins::default().with_settings("sluice.ron");
//! ```
//!
//! # In a game that exists already
//!
//! The plugins work round a Rapier or an Avian that the game has added. [`SluicePlugins`] sets the tick's rate and schedule, and
//! turns on interpolation. A [`Checkpoint`](core::Checkpoint) serves rollback netcode.
//!
//! # Saving
//!
//! A [`Snapshot`](core::snapshot::Snapshot) holds the state of every plugin. Restore it into the same level.
//!
//! ```
//! # use {bevy::prelude::*, bevy_sluice::prelude::*};
//! fn quick_save(world: &mut World) -> Result {
//!     Ok(Snapshot::capture(world)?.save("quick.snapshot")?)
//! }
//!
//! fn quick_load(world: &mut World) -> Result {
//!     Ok(Snapshot::load("quick.snapshot")?.restore(world)?)
//! }
//! ```

#[cfg(feature = "avian")]
mod avian;
#[cfg(feature = "rapier")]
mod rapier;

use bevy::{app::PluginGroupBuilder, asset::AssetPath, ecs::schedule::ScheduleLabel, prelude::*};

#[cfg(feature = "avian")]
pub use avian::SluiceAvianPlugin;
#[cfg(feature = "rapier")]
pub use rapier::SluiceRapierPlugin;

pub use bevy_sluice_bridges as bridges;
pub use bevy_sluice_core as core;
#[cfg(feature = "editor")]
pub use bevy_sluice_editor as editor;
#[cfg(feature = "_materials")]
pub use bevy_sluice_materials as materials;
#[cfg(feature = "water")]
pub use bevy_sluice_water as water;
#[cfg(feature = "wetmap")]
pub use bevy_sluice_wetmap as wetmap;
#[cfg(feature = "wiring")]
pub use bevy_sluice_wiring as wiring;

/// The names that most games need. None collides with Bevy's prelude, Rapier's or Avian's.
pub mod prelude {
    #[cfg(feature = "rapier")]
    pub use crate::SluiceRapierPlugin;
    #[cfg(feature = "_materials")]
    pub use crate::materials::{
        BounceThreshold, CombineMode, CombinePriority, ContactModifier, Footing, Impact,
        PhysicsMaterial, ReportsImpacts, RollingResistance, StaticFriction, Surface, SurfaceMap,
        SurfaceQuery, SurfaceSource, SurfaceVelocity,
    };
    #[cfg(all(feature = "water", feature = "render"))]
    pub use crate::water::WaterMirror;
    #[cfg(feature = "water")]
    pub use crate::water::{
        Beaufort, BedHeights, DryHull, FlowingWater, GridFill, LiquidGrid, Swimmer, WaterBed,
        WaterBlend, WaterBody, WaterHour, WaterKind, WaterLane, WaterLanes, WaterProfile,
        WaterQuality, WaterQuery, WaterRain, WaterShape, WaterSwells, WaterWeather, WaterWind,
        WaveZone,
    };
    #[cfg(all(feature = "water", any(feature = "avian", feature = "rapier")))]
    pub use crate::water::{Buoyancy, EnteredWater, Immersion, LeftWater};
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
    #[cfg(feature = "avian")]
    pub use crate::{SluiceAvianPlugin, core::AvianCharacter};
    pub use crate::{
        SluicePlugins,
        bridges::{Bridge, Bridges},
        core::{
            ShiftOrigin, SluiceSystems, SluiceTick, SluiceTickSystems, file::FileError,
            sluice_ready, snapshot::Snapshot,
        },
    };
}

/// Every plugin whose cargo feature is on.
///
/// Without a renderer it needs only `MinimalPlugins`, `TransformPlugin` and `AssetPlugin`.
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice::prelude::*};
/// let mut server = App::new();
/// server.add_plugins((MinimalPlugins, TransformPlugin, AssetPlugin::default(), SluicePlugins::default()));
/// ```
#[derive(Clone, Debug, Default)]
pub struct SluicePlugins {
    settings: Option<AssetPath<'static>>,
    tick: core::TickPlugin,
    interpolates: bool,
}

// A schedule's label never changes, but as a trait object it would take these away.
impl std::panic::UnwindSafe for SluicePlugins {}
impl std::panic::RefUnwindSafe for SluicePlugins {}

impl SluicePlugins {
    /// Loads a settings file from the assets folder, and follows its edits.
    pub fn with_settings(mut self, path: impl Into<AssetPath<'static>>) -> Self {
        self.settings = Some(path.into());
        self
    }

    /// Draws bodies, characters and whatever circuits move between their last two ticks, as the sea is.
    pub fn with_interpolation(mut self) -> Self {
        self.interpolates = true;
        self
    }

    /// Sets the ticks a second. Without this the rate is that of `Time<Fixed>`, or 60 if that is Bevy's default of 64.
    pub fn with_tick_rate(mut self, ticks_per_second: f64) -> Self {
        self.tick = self.tick.with_rate(ticks_per_second);
        self
    }

    /// Runs the tick in a schedule of the game's, such as `GgrsSchedule`. Each run of it is one tick.
    pub fn in_schedule(mut self, schedule: impl ScheduleLabel) -> Self {
        self.tick = self.tick.in_schedule(schedule);
        self
    }

    /// Runs on Avian in a build that has Rapier too. With only one of them compiled in, it is not needed.
    #[cfg(feature = "avian")]
    pub fn with_avian(mut self) -> Self {
        self.tick = self.tick.with_avian();
        self
    }
}

impl PluginGroup for SluicePlugins {
    fn build(self) -> PluginGroupBuilder {
        let group = PluginGroupBuilder::start::<Self>()
            .add(self.tick)
            .add(core::SluiceCorePlugin);
        let group = match self.interpolates {
            true => group.add(core::InterpolationPlugin::default()),
            false => group,
        };
        // A plugin that is used alone brings an engine. In the group, only that engine's member does.
        let group = group.add(core::physics::ignore_requests);
        #[cfg(feature = "avian")]
        let group = group.add(SluiceAvianPlugin);
        #[cfg(feature = "rapier")]
        let group = group.add(SluiceRapierPlugin);
        #[cfg(feature = "_materials")]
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

#[cfg(all(doctest, feature = "materials", feature = "render", feature = "water"))]
#[doc = include_str!(concat!("../", env!("CARGO_PKG_README")))]
struct Readme;
