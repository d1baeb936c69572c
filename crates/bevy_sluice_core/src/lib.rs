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

#[doc(hidden)]
pub mod checkpoint;
mod digest;
pub mod file;
mod hierarchy;
mod idle;
mod interpolation;
mod level;
mod loading;
mod models;
mod origin;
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
mod webgl2;

use std::{any::TypeId, collections::BTreeMap};

use bevy::{
    ecs::{component::Mutable, query::QueryFilter, schedule::InternedScheduleLabel},
    prelude::*,
};

#[doc(inline)]
pub use checkpoint::{Checkpoint, Reversible, ReversibleCommands};
pub use digest::{Difference, Digest, DigestDetails, state_digest};
pub use interpolation::{Interpolated, InterpolationPlugin, InterpolationSystems};
pub use loading::{Pending, sluice_ready};
pub use origin::{FollowOrigin, OriginShifted, ShiftOrigin, WorldOrigin};
#[doc(inline)]
pub use physics::MeshCollider;
#[cfg(feature = "avian")]
pub use physics::avian::AvianCharacter;
#[cfg(feature = "rapier")]
pub use physics::rapier::{RapierSystems, RapierTickPlugin};
pub use settings::{SettingsPlugin, SettingsSection};
pub use tick::{
    SluiceSystems, SluiceTick, SluiceTickSystems, TickMessages, TickPlugin, sluice_replaying,
    tick_rate,
};
pub use warning::WarnOnce;
#[doc(hidden)]
pub use webgl2::warn_of_webgl2;

#[cfg(feature = "rapier")]
#[doc(hidden)]
pub use physics::rapier::request_rapier;
#[doc(hidden)]
pub use {
    hierarchy::{lineage, to_world_axes},
    idle::while_any,
    interpolation::{TruePoseSystems, interpolate_with},
    level::{FileByPath, LevelSystems, follow_paths},
    loading::{Loading, Scenes, is_on_its_way},
    models::{DrawnOnly, ModelPart, Models},
    origin::{OriginPlaced, Poses, Shifted},
    tick::{FrameLag, TickMessage, TickStage, TickWriter, Timeline},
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

        app.init_resource::<loading::PendingCount>()
            .init_resource::<WorldOrigin>()
            .init_resource::<digest::Contributors>()
            .init_resource::<settings::Sections>()
            .init_resource::<snapshot::Parts>()
            .init_resource::<snapshot::NameCounts>()
            .add_message::<file::FileError>();
        tick::build(app);
        checkpoint::build(app);
        level::build(app);
        physics::choice::build(app);
    }

    fn finish(&self, app: &mut App) {
        physics::choice::finish(app);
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

    /// Adds a resource to the [`Checkpoint`]s' part of this name.
    fn add_checkpoint_resource<R: Resource + Clone>(&mut self, part: &'static str) -> &mut Self;

    /// Adds a component to the [`Checkpoint`]s' part of this name. A restore also undoes its insertion and its removal.
    fn add_checkpoint_component<C: Component<Mutability = Mutable> + Clone>(
        &mut self,
        part: &'static str,
    ) -> &mut Self;

    /// Adds a component's value on the entities that pass a filter, as in `::<Transform, With<Lift>>`. A `Transform` brings its parent along.
    fn add_checkpoint_component_on<
        C: Component<Mutability = Mutable> + Clone,
        F: QueryFilter + 'static,
    >(
        &mut self,
        part: &'static str,
    ) -> &mut Self;

    /// Adds any state to the checkpoints' part of this name.
    #[doc(hidden)]
    fn add_checkpoint_part(
        &mut self,
        name: &'static str,
        part: impl checkpoint::CheckpointPart,
    ) -> &mut Self;

    /// Adds a message for a [`TickWriter`].
    #[doc(hidden)]
    fn add_tick_message<M: TickMessage>(&mut self) -> &mut Self;

    /// The schedule that the tick runs in: `FixedUpdate`, unless a [`TickPlugin`] has chosen another.
    fn tick_schedule(&self) -> InternedScheduleLabel;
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

    fn add_checkpoint_resource<R: Resource + Clone>(&mut self, part: &'static str) -> &mut Self {
        self.add_checkpoint_part(part, checkpoint::Whole::<R>(default()))
    }

    fn add_checkpoint_component<C: Component<Mutability = Mutable> + Clone>(
        &mut self,
        part: &'static str,
    ) -> &mut Self {
        self.add_checkpoint_part(part, checkpoint::Components::<C>::default())
    }

    fn add_checkpoint_component_on<
        C: Component<Mutability = Mutable> + Clone,
        F: QueryFilter + 'static,
    >(
        &mut self,
        part: &'static str,
    ) -> &mut Self {
        if TypeId::of::<C>() == TypeId::of::<Transform>() {
            self.add_checkpoint_part(part, checkpoint::Parents::<F>(default()));
        }
        self.add_checkpoint_part(
            part,
            checkpoint::Components::<C, F>::default().never_removed(),
        )
    }

    fn add_checkpoint_part(
        &mut self,
        name: &'static str,
        part: impl checkpoint::CheckpointPart,
    ) -> &mut Self {
        self.world_mut()
            .get_resource_or_init::<checkpoint::Parts>()
            .add(name, part);
        self
    }

    fn add_tick_message<M: TickMessage>(&mut self) -> &mut Self {
        self.add_message::<M>()
            .init_resource::<tick::MessageLog<M>>()
    }

    fn tick_schedule(&self) -> InternedScheduleLabel {
        tick::schedule(self.world())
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
