//! What the `bevy_sluice` plugins share: the fixed tick and its stages, the RON reader, the settings
//! file, and the digest and snapshots of simulated state.
//!
//! Games depend on the `bevy_sluice` umbrella. This crate is for writing a plugin that joins it.
//! What these docs hide is shared by the family's own crates, and may change in any release.
//!
//! # Joining the tick
//!
//! Add [`SluiceCorePlugin`], and put your systems in one of the [`SluiceSystems`]. Count ticks and read no clock, so
//! that a run repeats. [`SluiceAppExt`] puts your state in the digest and in [snapshots](snapshot).
//!
//! ```
//! # use {bevy::prelude::*, bevy_sluice_core::*};
//! #[derive(Resource, Default)]
//! struct Tide(f32);
//!
//! fn rise(mut tide: ResMut<Tide>, tick: Res<SluiceTick>, time: Res<Time<Fixed>>) {
//!     tide.0 = 0.01 * (tick.0 as f64 / tick_rate(&time)) as f32;
//! }
//!
//! App::new()
//!     .add_plugins(SluiceCorePlugin)
//!     .init_resource::<Tide>()
//!     .add_systems(FixedUpdate, rise.in_set(SluiceSystems::Forces))
//!     .add_digest("tide", |world, digest| digest.floats(&[world.resource::<Tide>().0]));
//! ```
//!
//! A [`SettingsSection`] gives your plugin a part of the settings file. [`WarnOnce`] reports a bad value without
//! flooding the log.

mod digest;
pub mod file;
mod hierarchy;
mod loading;
#[doc(hidden)]
pub mod physics;
mod settings;
pub mod snapshot;
#[doc(hidden)]
pub mod spatial;
#[doc(hidden)]
pub mod testing;
mod tick;
mod triangles;
mod warning;

use std::collections::BTreeMap;

use bevy::prelude::*;

pub use digest::{Digest, state_digest};
pub use loading::{Pending, sluice_ready};
#[cfg(feature = "rapier")]
pub use physics::rapier::{RapierSystems, RapierTickPlugin};
pub use settings::{SettingsPlugin, SettingsSection};
pub use tick::{SluiceSystems, SluiceTick, tick_rate};
pub use warning::WarnOnce;

#[cfg(feature = "rapier")]
#[doc(hidden)]
pub use physics::rapier::request_rapier;
#[doc(hidden)]
pub use {
    hierarchy::{lineage, to_world_axes},
    loading::{Loading, Scenes, is_on_its_way},
    triangles::Triangles,
};

/// Keeps the family's extension traits free to gain methods.
#[doc(hidden)]
pub trait Sealed {}

impl Sealed for App {}
impl Sealed for Commands<'_, '_> {}
impl Sealed for EntityCommands<'_> {}

/// Sets up the tick and its stages. Every plugin of the family adds it if it is absent.
#[derive(Clone, Debug, Default)]
pub struct SluiceCorePlugin;

impl Plugin for SluiceCorePlugin {
    fn build(&self, app: &mut App) {
        if app.world().contains_resource::<SluiceTick>() {
            return;
        }
        tick::build(app);
        app.init_resource::<loading::PendingCount>()
            .init_resource::<digest::Contributors>()
            .init_resource::<settings::Sections>()
            .init_resource::<snapshot::Parts>()
            .init_resource::<snapshot::NameCounts>()
            .add_message::<file::FileError>();
        #[cfg(feature = "rapier")]
        physics::rapier::build(app);
    }

    #[cfg(feature = "rapier")]
    fn finish(&self, app: &mut App) {
        physics::rapier::finish(app);
    }

    fn is_unique(&self) -> bool {
        false
    }
}

/// How a plugin joins the family.
pub trait SluiceAppExt: Sealed {
    /// Loads `A` from RON files through the shared reader, and follows their edits.
    #[doc(hidden)]
    fn init_ron_asset<A: file::RonAsset>(&mut self) -> &mut Self;

    /// Adds the store for `A` unless it exists, since a second `init_asset` would empty it.
    #[doc(hidden)]
    fn init_asset_if_absent<A: Asset>(&mut self) -> &mut Self;

    /// Gives `S` its section of the settings file.
    fn add_settings_section<S: SettingsSection>(&mut self) -> &mut Self;

    /// Adds state to [`state_digest`], under a name that is free as a [part's](snapshot::SnapshotPart::NAME) is.
    fn add_digest(&mut self, name: &'static str, write: fn(&mut World, &mut Digest)) -> &mut Self;

    /// Adds state to every [`Snapshot`](snapshot::Snapshot).
    fn add_snapshot_part<P: snapshot::SnapshotPart>(&mut self) -> &mut Self;
}

impl SluiceAppExt for App {
    fn init_ron_asset<A: file::RonAsset>(&mut self) -> &mut Self {
        file::register::<A>(self);
        self
    }

    fn init_asset_if_absent<A: Asset>(&mut self) -> &mut Self {
        if !self.world().contains_resource::<Assets<A>>() {
            self.init_asset::<A>();
        }
        self
    }

    fn add_settings_section<S: SettingsSection>(&mut self) -> &mut Self {
        self.world_mut()
            .resource_mut::<settings::Sections>()
            .add::<S>();
        self
    }

    fn add_digest(&mut self, name: &'static str, write: fn(&mut World, &mut Digest)) -> &mut Self {
        let mut contributors = self.world_mut().resource_mut::<digest::Contributors>();
        claim(&mut contributors.0, "digest", name, write);
        self
    }

    fn add_snapshot_part<P: snapshot::SnapshotPart>(&mut self) -> &mut Self {
        self.world_mut()
            .resource_mut::<snapshot::Parts>()
            .add::<P>();
        self
    }
}

/// The first keeps a name, so that nothing drops out of a save in silence.
fn claim<T>(taken: &mut BTreeMap<&'static str, T>, what: &str, name: &'static str, value: T) {
    if taken.contains_key(name) {
        error!("there is already a {what} named `{name}`, so the second is left out");
    } else {
        taken.insert(name, value);
    }
}
