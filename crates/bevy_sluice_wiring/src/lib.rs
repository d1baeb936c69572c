//! Levers, plates, lamps and traps, built from data.
//!
//! Add [`WiringPlugin`], or the `bevy_sluice` umbrella.
//!
//! # Elements and wires
//!
//! A [`Wiring`] component makes its entity an element. Each of its outputs is an [`OutputFormula`], and each [`Action`]
//! fires [`Effect`]s. A [`Circuit`] holds the [`Wire`]s from outputs to inputs.
//!
//! ```
//! # use {bevy::prelude::*, bevy_sluice_wiring::*};
//! fn build(mut commands: Commands) {
//!     let lever = Wiring::default().with_output("on", OutputFormula::OnInteract(1.0).toggle(0.0));
//!     let lever = commands.spawn(lever).id();
//!
//!     let show = Action::when(1.0).with_effect(Effect::SetVisible(input("shown")));
//!     let bridge = commands.spawn(Wiring::default().with_action(show)).id();
//!
//!     commands.spawn(Circuit::new([Wire::new(lever, "on", bridge, "shown")]));
//!     commands.trigger(Interact::with(lever));
//! }
//! ```
//!
//! # Circuit files
//!
//! A [`CircuitSource`] builds the same from a RON file, and follows its edits. Each element goes to the entity of its
//! name in the level.
//!
//! ```
//! # use {bevy::prelude::*, bevy_sluice_wiring::*};
//! fn load(mut commands: Commands, assets: Res<AssetServer>) {
//!     let level = WorldAssetRoot(assets.load("level.glb#Scene0"));
//!     commands.spawn((level, CircuitSource(assets.load("door.circuit.ron"))));
//! }
//! ```
//!
//! # Timing
//!
//! Each tick runs the three [`WiringSystems`]. A sensor reaches an action over one wire in the same tick. Each element
//! between them adds a tick, so loops are legal. Every value is an `f32`, and whatever cannot be worked out is 0.
//!
//! # Talking to the game
//!
//! The game sends [`Interact`] and [`Death`]. It reads [`CircuitEvent`]s, and live values through [`Signals`].
//! [`WiringAppExt`] adds its own sensors and effects.
//!
//! # Saving and debugging
//!
//! [`SavedCircuit`] saves a circuit with its memory. [`CircuitPause`], [`Probe`] and [`graphviz`] look into one.

mod authored;
mod checkpoint;
mod cloning;
mod debug;
mod edits;
mod effects;
mod expression;
mod extension;
mod file;
mod members;
mod network;
#[cfg(feature = "_physics")]
mod physics;
mod save;
mod schedule;
mod sensors;
mod systems;

use bevy::prelude::*;
use bevy_sluice_core::{SluiceAppExt, SluiceCorePlugin};

pub use authored::{
    Action, Circuit, Effect, FireMode, LogicKind, Merge, OutputFormula, Parameters, ProjectileSpec,
    Wire, Wiring, constant, input, sensor,
};
pub use bevy_sluice_core::{
    SettingsPlugin, SluiceSystems, SluiceTick, SluiceTickSystems,
    file::{FileError, Problem},
    sluice_ready,
    snapshot::Snapshot,
};
pub use debug::{CircuitPause, Probe, graphviz};
#[cfg(feature = "render")]
pub use debug::{WiringGizmos, WiringOverlay};
pub use effects::{CircuitEvent, ProjectileFired, SetBlockCollidability};
pub use expression::ExpressionError;
pub use extension::{Extension, Firing, Firings, Sensors, WiringAppExt};
pub use file::{CircuitDocument, CircuitFile, CircuitPath, CircuitSource};
#[cfg(feature = "_physics")]
pub use physics::{Block, BlockGrid, Projectile, ProjectileHit};
pub use save::SavedCircuit;
pub use schedule::WiringSystems;
pub use sensors::{Death, Interact, Touched};
pub use systems::Signals;

/// Runs circuits on the tick. With the `rapier` or the `avian` feature it brings that engine if nothing else does.
#[derive(Clone, Debug, Default)]
pub struct WiringPlugin;

impl Plugin for WiringPlugin {
    fn build(&self, app: &mut App) {
        use WiringSystems::*;
        let schedule = app.tick_schedule();
        app.add_plugins(SluiceCorePlugin)
            .register_type::<Wiring>()
            .register_type::<Circuit>()
            .register_type::<(CircuitSource, CircuitPath)>()
            .init_ron_asset::<CircuitFile>()
            .add_snapshot_part::<save::snapshot::Circuits>()
            .configure_sets(
                schedule,
                (Compute, Transport, Dispatch)
                    .chain()
                    .in_set(SluiceSystems::Logic),
            )
            .add_plugins((
                edits::plugin,
                systems::plugin,
                sensors::plugin,
                effects::plugin,
                file::plugin,
                debug::plugin,
                cloning::plugin,
                checkpoint::plugin,
            ));
        #[cfg(feature = "_physics")]
        if physics::add_back_end(app) {
            return;
        }
        sensors::touch::plugin_without_physics(app);
    }

    #[cfg(feature = "render")]
    fn finish(&self, app: &mut App) {
        debug::overlay::finish(app);
    }
}
