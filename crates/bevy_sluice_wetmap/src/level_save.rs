//! A level's stains as bytes.
//!
//! Inside its [`Envelope`], a save is the length of the text in 4 bytes, the text in RON, and each tile's records.

use bevy_sluice_core::file::{Envelope, EnvelopeError};
use serde::{Deserialize, Serialize};

use crate::{
    Paint, WetLevel,
    canvas::MAX_WAITING,
    model::SavedLevel,
    save::{seal, split_header},
};

const VERSION: u32 = 1;
const ENVELOPE: Envelope = Envelope {
    magic: b"sluice wet level\n",
    version: VERSION,
};

/// Why some bytes are not a level.
#[derive(thiserror::Error, Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum WetLevelError {
    /// They do not begin as a save does.
    #[error("this is not a saved WetLevel")]
    NotALevel,
    /// A later release wrote them.
    #[error("the save has version {0}, and this release reads up to version {VERSION}")]
    FromTheFuture(u32),
    /// They are cut short or altered.
    #[error("the save is damaged: it is cut short, or was altered")]
    Damaged,
}

#[derive(Serialize, Deserialize)]
struct Header {
    texels_per_metre: f32,
    budget_bytes: u64,
    queued: Vec<Paint>,
    level: SavedLevel,
}

impl WetLevel {
    /// Everything about this level's liquid, waiting paint included. A stained texel takes 17 bytes, and a clean one none.
    pub fn to_bytes(&self) -> Vec<u8> {
        let header = Header {
            texels_per_metre: self.model.scenery.density,
            budget_bytes: self.budget_bytes,
            queued: self.queued.clone(),
            level: SavedLevel::of(&self.model.state),
        };
        seal(&ENVELOPE, &header, header.level.record_bytes())
    }

    /// The level that [`to_bytes`](Self::to_bytes) wrote. On a root with the same meshes, it goes on exactly as it would have.
    ///
    /// A stain whose surface is not there waits for it.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, WetLevelError> {
        let body = ENVELOPE.open(bytes).map_err(|error| match error {
            EnvelopeError::WrongFormat => WetLevelError::NotALevel,
            EnvelopeError::FromTheFuture(version) => WetLevelError::FromTheFuture(version),
            EnvelopeError::Damaged => WetLevelError::Damaged,
        })?;
        Self::read(body).ok_or(WetLevelError::Damaged)
    }

    fn read(body: &[u8]) -> Option<Self> {
        let (header, rest) = split_header::<Header>(body)?;
        let mut level =
            Self::from_density(header.texels_per_metre).with_budget(header.budget_bytes);
        level.model.state = header.level.with_records(rest)?;
        level.queued = header.queued;
        (level.queued.len() <= MAX_WAITING).then_some(level)
    }
}
