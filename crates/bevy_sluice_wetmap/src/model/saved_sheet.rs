//! A sheet's state with no layout under it, as a save or a copy holds it until the mesh is ready.

use bevy::prelude::*;
use bevy_sluice_core::Digest;
use serde::{Deserialize, Serialize};

use super::{Grid, Ledger, Sheet, Stretch, frame::STRIP, simd::StripMask};
use crate::Liquid;

/// The bytes of one texel: wet amount, liquid, age (2), dry amount (2), dry liquid, and whether it is a head.
pub(super) const TEXEL_BYTES: usize = 8;

/// The first texel's column and row (2 each), and then the texels. All is little-endian.
type Record = [u8; 4 + STRIP * TEXEL_BYTES];

#[derive(Serialize, Deserialize, Clone)]
pub(crate) struct SavedSheet {
    pub id: u64,
    pub stretch: Stretch,
    pub ledger: Ledger,
    fingerprint: u64,
    palette: Vec<Liquid>,
    clock: u32,
    record_count: u32,
    /// The strips that hold anything, in rising order. A save has them after its text.
    #[serde(skip)]
    records: Vec<Record>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct StoredTexel {
    pub wet: u8,
    pub liquid: u8,
    pub age: u16,
    pub dry: u16,
    pub dry_liquid: u8,
    pub is_head: bool,
}

impl StoredTexel {
    pub fn of(grid: &Grid, index: usize) -> Self {
        let (wet, dry) = (grid.wet_at(index), grid.dry[index]);
        Self {
            wet,
            liquid: if wet > 0 { grid.liquid[index] } else { 0 },
            age: if wet > 0 { grid.age[index] } else { 0 },
            dry,
            dry_liquid: if dry > 0 { grid.dry_liquid[index] } else { 0 },
            is_head: grid.heads[index / STRIP] >> (index % STRIP) & 1 == 1,
        }
    }

    /// Lays it on a bare texel, for the caller to account for.
    pub fn put_in(self, grid: &mut Grid, index: usize) {
        grid.join(index, self.wet, self.liquid, self.age);
        (grid.dry[index], grid.dry_liquid[index]) = (self.dry, self.dry_liquid);
        grid.heads[index / STRIP] |= StripMask::from(self.is_head) << (index % STRIP);
        if self.dry > 0 {
            grid.dry_strips.insert(index);
        }
    }

    pub fn to_bytes(self) -> [u8; TEXEL_BYTES] {
        let ([age_low, age_high], [dry_low, dry_high]) =
            (self.age.to_le_bytes(), self.dry.to_le_bytes());
        [
            self.wet,
            self.liquid,
            age_low,
            age_high,
            dry_low,
            dry_high,
            self.dry_liquid,
            self.is_head.into(),
        ]
    }

    pub fn from_bytes(
        &[
            wet,
            liquid,
            age_low,
            age_high,
            dry_low,
            dry_high,
            dry_liquid,
            head,
        ]: &[u8; TEXEL_BYTES],
    ) -> Self {
        Self {
            wet,
            liquid,
            age: u16::from_le_bytes([age_low, age_high]),
            dry: u16::from_le_bytes([dry_low, dry_high]),
            dry_liquid,
            is_head: head != 0,
        }
    }
}

fn place_of(record: &Record) -> UVec2 {
    UVec2::from([0, 2].map(|at| u16::from_le_bytes([record[at], record[at + 1]]).into()))
}

/// The texels that hold anything, with their lanes.
fn stains_of(record: &Record) -> impl Iterator<Item = (usize, StoredTexel)> {
    record[4..]
        .as_chunks()
        .0
        .iter()
        .map(StoredTexel::from_bytes)
        .enumerate()
        .filter(|(_, texel)| texel.wet > 0 || texel.dry > 0)
}

impl SavedSheet {
    pub fn of(sheet: &Sheet) -> Self {
        let grid = &sheet.grid;
        let mut stained = grid.wet_strips.clone();
        stained.insert_all(&grid.dry_strips);
        let record = |strip: usize| {
            let place = sheet.layout.frame().place(strip);
            let mut record: Record = [0; _];
            record[..4].copy_from_slice(&(place.y << 16 | place.x).to_le_bytes());
            for (bytes, index) in record[4..].as_chunks_mut().0.iter_mut().zip(strip..) {
                *bytes = StoredTexel::of(grid, index).to_bytes();
            }
            record
        };
        let records: Vec<Record> = stained
            .iter()
            .map(record)
            .filter(|record| stains_of(record).next().is_some())
            .collect();
        Self {
            id: sheet.id,
            stretch: sheet.layout.stretch,
            ledger: grid.ledger,
            fingerprint: sheet.layout.fingerprint,
            palette: grid.palette.clone(),
            clock: grid.clock,
            record_count: records.len() as u32,
            records,
        }
    }

    pub fn record_bytes(&self) -> &[u8] {
        self.records.as_flattened()
    }

    /// Takes its records off the front of `bytes`. `None` if they are short, or disagree with the rest of it.
    pub fn read_records(&mut self, bytes: &mut &[u8]) -> Option<()> {
        let own =
            bytes.split_off(..(self.record_count as usize).checked_mul(size_of::<Record>())?)?;
        self.records = own.as_chunks().0.to_vec();
        let stains = || {
            self.records
                .iter()
                .flat_map(stains_of)
                .map(|(_, texel)| texel)
        };
        let is_sound = self
            .records
            .iter()
            .map(|record| place_of(record).yx().to_array())
            .is_sorted_by(|a, b| a < b)
            && self.palette.len() <= 256
            && stains()
                .all(|texel| usize::from(texel.liquid.max(texel.dry_liquid)) < self.palette.len())
            && stains().map(|texel| u64::from(texel.wet)).sum::<u64>() == self.ledger.wet
            && stains().map(|texel| u64::from(texel.dry)).sum::<u64>() == self.ledger.dried;
        is_sound.then_some(())
    }

    /// `None` if the sheet's layout is not the one that this was taken on.
    pub fn restore(&self, sheet: &Sheet) -> Option<Grid> {
        let (layout, frame) = (&sheet.layout, sheet.layout.frame());
        if layout.fingerprint != self.fingerprint {
            return None;
        }
        let mut grid = Grid {
            palette: self.palette.clone(),
            ledger: self.ledger,
            clock: self.clock,
            ..default()
        };
        for record in &self.records {
            grid.allocate(frame);
            let strip = frame
                .checked_index(place_of(record).as_ivec2())
                .filter(|strip| strip.is_multiple_of(STRIP))?;
            for (lane, texel) in stains_of(record) {
                let index = strip + lane;
                layout.triangle_at(index)?;
                texel.put_in(&mut grid, index);
            }
        }
        Some(grid)
    }

    pub fn clear(&mut self) {
        (self.records, self.record_count, self.ledger) =
            (Vec::new(), 0, self.ledger.after_clearing());
    }

    pub fn digest(&self, digest: &mut Digest) {
        digest.integer(self.clock.into());
        self.palette
            .iter()
            .for_each(|liquid| digest.bytes(liquid.name().as_bytes()));
        digest.bytes(self.record_bytes());
    }
}
