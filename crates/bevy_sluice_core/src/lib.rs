//! What the `bevy_sluice` plugins share: the fixed tick and its stages, the RON reader, the settings
//! file, and the digest and snapshots of simulated state.
//!
//! Games depend on the `bevy_sluice` umbrella. This crate is for writing a plugin that joins it.

mod digest;
pub mod file;
mod loading;
#[cfg(feature = "rapier")]
mod physics;
mod settings;
pub mod snapshot;
#[doc(hidden)]
pub mod testing;
mod tick;
mod triangles;
mod warning;

use bevy::prelude::*;

pub use digest::{Digest, state_digest};
pub use loading::{Loading, Pending, Scenes, is_on_its_way, sluice_ready};
#[cfg(feature = "rapier")]
pub use physics::{RapierSystems, RapierTickPlugin, request_rapier};
pub use settings::{SettingsPlugin, SettingsSection};
pub use tick::{SluiceSystems, SluiceTick, tick_rate};
pub use triangles::Triangles;
pub use warning::WarnOnce;

/// Sets up the tick and its stages. Every plugin of the family adds it if it is absent.
#[derive(Default)]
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
            .add_message::<file::FileError>();
        #[cfg(feature = "rapier")]
        physics::order_rapier(app);
    }

    #[cfg(feature = "rapier")]
    fn finish(&self, app: &mut App) {
        physics::add_requested_rapier(app);
    }

    fn is_unique(&self) -> bool {
        false
    }
}

/// How a plugin joins the family.
pub trait SluiceAppExt {
    /// Loads `A` from RON files through the shared reader, and follows their edits.
    fn init_ron_asset<A: file::RonAsset>(&mut self) -> &mut Self;

    /// Adds the store for `A` unless it exists, since a second `init_asset` would empty it.
    fn init_asset_if_absent<A: Asset>(&mut self) -> &mut Self;

    /// Gives `S` its section of the settings file.
    fn add_settings_section<S: SettingsSection>(&mut self) -> &mut Self;

    /// Adds state to [`state_digest`], under a name that no other contributor uses.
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
        self.world_mut()
            .resource_mut::<digest::Contributors>()
            .0
            .insert(name, write);
        self
    }

    fn add_snapshot_part<P: snapshot::SnapshotPart>(&mut self) -> &mut Self {
        self.world_mut()
            .resource_mut::<snapshot::Parts>()
            .add::<P>();
        self
    }
}
