//! Seas, lakes, rivers, canals, pools and lava, with waves that the CPU can query.
//!
//! Add the `bevy_sluice` umbrella, or [`WaterPlugin`] and `EnhancedWaterPlugin`. The first simulates, and draws the
//! Classic tier. The second adds the other two tiers. Their WGSL modules may change in any release,
//! apart from those whose names end in a version.
//!
//! # A sea and a coast
//!
//! Spawn a [`WaterBody`]. Its mean level is its entity's height. Mark the terrain with [`WaterBed`], and waves slow down
//! and break on it.
//!
//! ```
//! # use {bevy::prelude::*, bevy_sluice_water::*};
//! fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
//!     commands.spawn(WaterBody::sea());
//!     commands.spawn((WorldAssetRoot(assets.load("island.glb#Scene0")), WaterBed));
//! }
//! ```
//!
//! # Weather and quality
//!
//! [`WaterWind`] raises the waves, and a change blends in. [`WaterQuality`] and [`WaterLanes`] choose what is drawn.
//! They never change the simulation.
//!
//! ```
//! # use {bevy::prelude::*, bevy_sluice_water::*};
//! fn gale(mut wind: ResMut<WaterWind>, mut quality: ResMut<WaterQuality>) {
//!     *wind = WaterWind::new(18.0, 90.0);
//!     *quality = WaterQuality::High;
//! }
//! ```
//!
//! Each [`WaterKind`] has a [`WaterProfile`], with its colour and its waves. Your own can come from a file.
//!
//! # Floating
//!
//! With the `rapier` or the `avian` feature every dynamic body floats by its density, and has an `Immersion` while it is in water.
//! A `Boat` makes a boat of a model, which `Foil`s and `Propeller`s drive and a `Leak` sinks.
//!
//! ```
//! # use {bevy::prelude::*, bevy_rapier3d::prelude::*, bevy_sluice_water::*};
//! fn drop_crate(mut commands: Commands) {
//!     commands.spawn((
//!         RigidBody::Dynamic,
//!         Collider::cuboid(0.5, 0.5, 0.5),
//!         ColliderMassProperties::Density(500.0),
//!         Transform::from_xyz(0.0, 3.0, 0.0),
//!     ));
//! }
//! ```
//!
//! # Water that flows
//!
//! With [`FlowingWater`] a body runs downhill. A [`FlowSource`] feeds it, and a [`FlowBarrier`] is a gate or a weir.
//!
//! ```
//! # use {bevy::prelude::*, bevy_sluice_water::*};
//! fn spring(mut commands: Commands) {
//!     let valley = WaterShape::Rectangle(vec2(200.0, 80.0));
//!     commands.spawn((WaterBody::new(WaterKind::River, valley), FlowingWater::new(0.5).dry()));
//!     commands.spawn((FlowSource::new(2.0, 1.0), Transform::from_xyz(-90.0, 0.0, 0.0)));
//! }
//! ```
//!
//! # Asking where the surface is
//!
//! [`WaterQuery`] answers at once, also on a server.
//!
//! ```
//! # use {bevy::prelude::*, bevy_sluice_water::*};
//! fn ride(water: WaterQuery, mut buoy: Single<&mut Transform, With<Name>>) {
//!     if let Some(surface) = water.sample(buoy.translation) {
//!         buoy.translation.y = surface.height;
//!     }
//! }
//! ```
//!
//! # Credit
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
    Beaufort, BedHeights, DryHull, FlowBarrier, FlowEdge, FlowEdges, FlowPump, FlowRain,
    FlowSource, FlowState, FlowingWater, GridFill, LavaBloom, LavaGlow, LiquidGrid, PaletteKey,
    Swell, Swimmer, WaterBed, WaterBlend, WaterBody, WaterHour, WaterKind, WaterLane, WaterLanes,
    WaterPalette, WaterProfile, WaterProfilePath, WaterQuality, WaterRain, WaterShape, WaterSwells,
    WaterWeather, WaterWind, WaveZone,
};
pub use bevy_sluice_core::{
    FollowOrigin, OriginShifted, SettingsPlugin, ShiftOrigin, SluiceSystems, SluiceTick,
    SluiceTickSystems, WorldOrigin,
    file::{FileError, Problem},
    sluice_ready,
    snapshot::Snapshot,
};
pub use model::flow::FlowLedger;
pub use query::{WaterQuery, WaterSample};
#[cfg(feature = "render")]
pub use render::{
    EnhancedWaterPlugin, Splash, SplashCause, WaterHeightMap, WaterLookPlugin, WaterMirror,
};
pub use systems::flow::{FlowThreads, Pour};
#[cfg(feature = "_physics")]
pub use {
    authored::{Bilge, Boat, Buoyancy, Foil, FoilForce, FoilKind, Leak, Propeller, SimulatedWake},
    systems::boats::BoatHull,
    systems::buoyancy::{EnteredWater, Immersion, LeftWater},
};

/// Simulates every [`WaterBody`] and, with a renderer, draws it as [`WaterQuality::Classic`].
///
/// With the `rapier` or the `avian` feature it brings that engine if nothing else does.
#[derive(Clone, Debug, Default)]
pub struct WaterPlugin;

impl Plugin for WaterPlugin {
    fn build(&self, app: &mut App) {
        app.add_plugins((SluiceCorePlugin, authored::plugin, systems::plugin));
        #[cfg(feature = "render")]
        app.register_required_components::<WaterBody, Visibility>()
            .add_message::<Splash>();
    }

    /// This runs late, so that Bevy's own plugins come first wherever they stand in the list.
    fn finish(&self, app: &mut App) {
        app.init_asset_if_absent::<Mesh>();
        #[cfg(feature = "render")]
        render::add_classic(app);
    }
}
