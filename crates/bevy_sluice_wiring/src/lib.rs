//! Levers, plates, lamps and traps, built from data.
//!
//! A [`Wiring`] component is an element, with inputs, outputs and actions. A [`Circuit`] holds the
//! [`Wire`]s between elements. A [`CircuitSource`] builds both from a RON file.
//!
//! Each tick runs the three [`WiringSystems`]. So a sensor reaches an action over one wire in the same
//! tick, each element between adds a tick, and loops are legal. Every value is an `f32`, and whatever
//! cannot be worked out is 0. [`Signals`] reads the live values.
//!
//! [`WiringAppExt`] adds a game's own sensors and effects. [`SavedCircuit`] saves a circuit with its memory.
//! [`CircuitPause`], [`Probe`] and [`graphviz`] look into one.

mod authored;
mod cloning;
mod debug;
mod effects;
mod extension;
mod file;
mod members;
mod network;
#[cfg(feature = "rapier")]
mod parts;
mod save;
mod sensors;
mod systems;

use bevy::prelude::*;
use bevy_sluice_core::{SluiceAppExt, SluiceCorePlugin};

pub use authored::{
    Action, Circuit, Effect, FireMode, LogicKind, Merge, OutputFormula, Parameters, ProjectileSpec,
    Wire, Wiring, constant, input, sensor,
};
pub use bevy_sluice_core::{
    SettingsPlugin, SluiceSystems, SluiceTick,
    file::{FileError, Problem},
    sluice_ready,
    snapshot::Snapshot,
};
pub use debug::{CircuitPause, Probe, graphviz};
#[cfg(feature = "render")]
pub use debug::{WiringGizmos, WiringOverlay};
#[cfg(feature = "rapier")]
pub use effects::{Block, BlockGrid, Projectile, ProjectileHit};
pub use effects::{CircuitEvent, ProjectileFired, SetBlockCollidability};
pub use extension::{Firing, Firings, Sensors, WiringAppExt};
pub use file::{CircuitFile, CircuitSource};
pub use save::SavedCircuit;
pub use sensors::{Death, Interact, Touched};
pub use systems::Signals;

/// The stages of a circuit's tick, chained inside [`SluiceSystems::Logic`].
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum WiringSystems {
    /// Works out every output from its element's inputs as they stand.
    Compute,
    /// Carries the outputs along every wire.
    Transport,
    /// Fires each action whose formula, on the inputs just delivered, reaches its threshold.
    Dispatch,
}

/// Runs circuits on the tick. With the `rapier` feature it brings Rapier if nothing else does.
#[derive(Clone, Debug, Default)]
pub struct WiringPlugin;

impl Plugin for WiringPlugin {
    fn build(&self, app: &mut App) {
        use WiringSystems::*;
        app.add_plugins(SluiceCorePlugin)
            .register_type::<Wiring>()
            .register_type::<Circuit>()
            .register_type::<CircuitSource>()
            .init_ron_asset::<CircuitFile>()
            .configure_sets(
                FixedUpdate,
                (Compute, Transport, Dispatch)
                    .chain()
                    .in_set(SluiceSystems::Logic),
            )
            .add_plugins((
                systems::plugin,
                sensors::plugin,
                effects::plugin,
                file::plugin,
                debug::plugin,
                cloning::plugin,
            ));
        #[cfg(feature = "rapier")]
        bevy_sluice_core::request_rapier::<bevy_rapier3d::prelude::NoUserData>(app);
    }

    #[cfg(feature = "render")]
    fn finish(&self, app: &mut App) {
        debug::overlay::finish(app);
    }
}
