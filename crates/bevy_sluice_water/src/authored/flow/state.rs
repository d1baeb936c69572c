//! Flowing water as a file.

use std::{path::Path, sync::Arc};

use bevy::{
    asset::{AssetLoader, LoadContext, io::Reader},
    prelude::*,
};
use bevy_sluice_core::file::{Envelope, EnvelopeError, Problem, write_atomically};

use crate::model::flow::Field;

const ENVELOPE: Envelope = Envelope {
    magic: b"sluice flow\n",
    version: 1,
};

/// The water of one [`FlowingWater`](crate::FlowingWater) at one moment, so that a level can start with its rivers running.
///
/// Files that end in `.flow` load as this asset. Its clones are cheap.
///
/// ```no_run
/// # use {bevy::prelude::*, bevy_sluice_water::*};
/// fn bake(water: WaterQuery, river: Single<Entity, With<FlowingWater>>) -> Result {
///     water.flow_state(*river).ok_or("it does not flow")?.save("assets/river.flow")?;
///     Ok(())
/// }
///
/// fn running(assets: &AssetServer) -> FlowingWater {
///     FlowingWater::new(0.5).with_state(assets.load("river.flow"))
/// }
/// ```
#[derive(Asset, TypePath, Clone, Debug)]
#[type_path = "bevy_sluice_water"]
pub struct FlowState(pub(crate) Arc<Field>);

impl FlowState {
    /// The state as a file holds it.
    pub fn to_bytes(&self) -> Vec<u8> {
        ENVELOPE.seal([&self.0.to_bytes()[..]])
    }

    /// Reads what [`to_bytes`](Self::to_bytes) gave.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Problem> {
        let body = ENVELOPE.open(bytes).map_err(|error| {
            Problem::new(match error {
                EnvelopeError::WrongFormat => "this is no saved state of flowing water".to_owned(),
                EnvelopeError::FromTheFuture(version) => format!(
                    "the flowing water has version {version}, and this release reads up to version {}",
                    ENVELOPE.version
                ),
                EnvelopeError::Damaged => "the flowing water is damaged: it is cut short, or was altered".to_owned(),
            })
        })?;
        Ok(Self(Arc::new(Field::from_bytes(body)?)))
    }

    /// Writes a file beside `path` and then renames it, so that `path` is always whole.
    pub fn save(&self, path: impl AsRef<Path>) -> std::io::Result<()> {
        write_atomically(path.as_ref(), &self.to_bytes())
    }
}

#[derive(TypePath)]
pub(super) struct Loader;

impl AssetLoader for Loader {
    type Asset = FlowState;
    type Settings = ();
    type Error = BevyError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        (): &(),
        _: &mut LoadContext<'_>,
    ) -> Result<FlowState> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        Ok(FlowState::from_bytes(&bytes)?)
    }

    fn extensions(&self) -> &[&str] {
        &["flow"]
    }
}
