//! A canvas as bytes.
//!
//! Inside its [`Envelope`], a save is the length of the text in 4 bytes, the text in RON, and each mesh's records.
//! Numbers are little-endian.

use std::{collections::BTreeSet, sync::Arc};

use bevy::prelude::*;
use bevy_sluice_core::file::{Envelope, EnvelopeError};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::{
    Ledger, Paint, WetCanvas, WetSettings,
    canvas::MAX_WAITING,
    model::{Layout, Resolution, SavedSheet, Sheet},
};

const VERSION: u32 = 1;
const ENVELOPE: Envelope = Envelope {
    magic: b"sluice wetmap\n",
    version: VERSION,
};

/// No canvas is painted so much, and a sum that stays below it cannot overflow.
pub(crate) const MAX_PAINTED: u64 = 1 << 60;

/// Why some bytes are not a canvas.
#[derive(thiserror::Error, Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum WetCanvasError {
    /// They do not begin as a save does.
    #[error("this is not a saved WetCanvas")]
    NotACanvas,
    /// A later release wrote them.
    #[error("the save has version {0}, and this release reads up to version {VERSION}")]
    FromTheFuture(u32),
    /// They are cut short or altered.
    #[error("the save is damaged: it is cut short, or was altered")]
    Damaged,
}

#[derive(Serialize, Deserialize)]
struct Header {
    resolution: Resolution,
    grain: f32,
    settings: Option<WetSettings>,
    is_manual: bool,
    is_bare: bool,
    queued: Vec<Paint>,
    paints_taken: u64,
    retired: Ledger,
    sheets: Vec<SavedSheet>,
}

/// Writes a save of a canvas or a level: its header as text, and then its records.
pub(crate) fn seal<'a>(
    envelope: &Envelope,
    header: &impl Serialize,
    records: impl Iterator<Item = &'a [u8]>,
) -> Vec<u8> {
    let text = ron::to_string(header).expect("RON can hold every field");
    let length = (text.len() as u32).to_le_bytes();
    let mut parts = vec![&length[..], text.as_bytes()];
    for bytes in records {
        parts.push(bytes);
    }
    envelope.seal(parts)
}

/// The header of what [`seal`] wrote, and the records after it.
pub(crate) fn split_header<Header: DeserializeOwned>(body: &[u8]) -> Option<(Header, &[u8])> {
    let (&length, rest) = body.split_first_chunk()?;
    let (text, records) = rest.split_at_checked(u32::from_le_bytes(length) as usize)?;
    Some((ron::de::from_bytes(text).ok()?, records))
}

impl WetCanvas {
    /// Everything about this canvas, waiting paint included. A stained texel takes about 8 bytes.
    pub fn to_bytes(&self) -> Vec<u8> {
        let Self {
            resolution,
            grain,
            settings,
            is_manual,
            is_bare,
            paints_taken,
            retired,
            ..
        } = *self;
        let header = Header {
            resolution,
            grain,
            settings,
            is_manual,
            is_bare,
            queued: self.queued.clone(),
            paints_taken,
            retired,
            sheets: self.snapshots().collect(),
        };
        let records = header.sheets.iter().map(SavedSheet::record_bytes);
        seal(&ENVELOPE, &header, records)
    }

    /// The canvas that [`to_bytes`](Self::to_bytes) wrote. On an entity with the same meshes, it goes on exactly as it would have.
    ///
    /// The stains of a mesh that has changed since are cleared, with a warning.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, WetCanvasError> {
        let body = ENVELOPE.open(bytes).map_err(|error| match error {
            EnvelopeError::WrongFormat => WetCanvasError::NotACanvas,
            EnvelopeError::FromTheFuture(version) => WetCanvasError::FromTheFuture(version),
            EnvelopeError::Damaged => WetCanvasError::Damaged,
        })?;
        Self::read(body).ok_or(WetCanvasError::Damaged)
    }

    fn read(body: &[u8]) -> Option<Self> {
        let (header, mut rest) = split_header(body)?;
        let Header {
            resolution,
            grain,
            settings,
            is_manual,
            is_bare,
            queued,
            paints_taken,
            retired,
            mut sheets,
        } = header;
        sheets
            .iter_mut()
            .try_for_each(|sheet| sheet.read_records(&mut rest))?;
        let is_balanced = |ledger: &Ledger| ledger.painted == ledger.accounted();
        let is_sound = rest.is_empty()
            && queued.len() <= MAX_WAITING
            && is_balanced(&retired)
            && sheets
                .iter()
                .map(|sheet| sheet.id)
                .collect::<BTreeSet<_>>()
                .len()
                == sheets.len()
            && sheets.iter().all(|sheet| is_balanced(&sheet.ledger));

        let mut canvas = Self {
            resolution,
            grain,
            settings,
            is_manual,
            is_bare,
            queued,
            paints_taken,
            retired,
            unplaced: sheets,
            ..default()
        };
        if is_bare {
            // A bare grid needs no app to go on.
            let mut sheet = Sheet::new(0, Arc::new(Layout::bare(canvas.bare_size())));
            if let Some(grid) = canvas
                .unplaced
                .first()
                .and_then(|snapshot| snapshot.restore(&sheet))
            {
                sheet.grid = grid;
                (canvas.sheets, canvas.unplaced) = (vec![sheet], Vec::new());
            }
        }
        (is_sound && canvas.ledger().painted < MAX_PAINTED).then_some(canvas)
    }

    pub(crate) fn snapshots(&self) -> impl Iterator<Item = SavedSheet> {
        self.sheets
            .iter()
            .map(SavedSheet::of)
            .chain(self.unplaced.iter().cloned())
    }
}
