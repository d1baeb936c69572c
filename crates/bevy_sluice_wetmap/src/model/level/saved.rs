//! Stains with no surface under them: in a save, or while their meshes are streamed out.

use std::sync::Arc;

use bevy::prelude::*;
use bevy_sluice_core::Digest;
use bytemuck::{Pod, Zeroable, cast_slice};
use serde::{Deserialize, Serialize};

use super::{
    LevelState, Marks, Stains, ground::DEPTH_STEPS, key::*, painting::Job, springs::Spring,
    stains::Work, tile::Tile,
};
use crate::{
    Ledger, Liquid,
    model::saved_sheet::{StoredTexel, TEXEL_BYTES},
};

/// One stained texel. Numbers are little-endian.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Record {
    /// Its row times 32, plus its column.
    number: [u8; 2],
    depth: [u8; 2],
    texel: [u8; TEXEL_BYTES],
    pooled: [u8; 4],
    pooled_liquid: u8,
}

impl Record {
    fn index(&self) -> usize {
        TEXELS.start + usize::from(u16::from_le_bytes(self.number))
    }

    fn texel(&self) -> StoredTexel {
        StoredTexel::from_bytes(&self.texel)
    }

    fn pooled(&self) -> u32 {
        u32::from_le_bytes(self.pooled)
    }
}

#[derive(Serialize, Deserialize, Clone)]
pub(super) struct SavedTile {
    key: Key,
    pub touched: u64,
    palette: Vec<Liquid>,
    record_count: u16,
    /// A save has them after its text.
    #[serde(skip)]
    records: Vec<Record>,
}

impl SavedTile {
    fn of(key: Key, tile: &Tile) -> Self {
        let record = |index: usize| {
            let (texel, pooled) = (StoredTexel::of(&tile.grid, index), tile.pool.amount(index));
            (texel.wet > 0 || texel.dry > 0 || pooled > 0 || texel.is_head).then(|| Record {
                number: ((index - TEXELS.start) as u16).to_le_bytes(),
                depth: tile.ground.depths[index].to_le_bytes(),
                texel: texel.to_bytes(),
                pooled: pooled.to_le_bytes(),
                pooled_liquid: tile.pool.liquid(index),
            })
        };
        Self::new(
            key,
            tile.touched,
            tile.grid.palette.clone(),
            TEXELS.filter_map(record).collect(),
        )
    }

    fn new(key: Key, touched: u64, palette: Vec<Liquid>, mut records: Vec<Record>) -> Self {
        records.shrink_to_fit();
        Self {
            key,
            touched,
            palette,
            record_count: records.len() as u16,
            records,
        }
    }

    pub fn bytes(&self) -> u64 {
        (2 * size_of::<Self>() + size_of_val(&self.palette[..]) + size_of_val(&self.records[..]))
            as u64
    }

    /// What is wet, and what is dry.
    pub fn amounts(&self) -> [u64; 2] {
        self.records.iter().fold([0; 2], |[wet, dried], record| {
            let texel = record.texel();
            [
                wet + u64::from(texel.wet) + u64::from(record.pooled()),
                dried + u64::from(texel.dry),
            ]
        })
    }

    fn is_sound(&self) -> bool {
        let is_sound = |record: &Record| {
            let (texel, known) = (record.texel(), self.palette.len());
            TEXELS.contains(&record.index())
                && usize::from(texel.liquid.max(texel.dry_liquid).max(record.pooled_liquid)) < known
                && record.pooled() <= u32::MAX / 2 + 255
        };
        self.key.is_sound()
            && self.palette.len() <= 256
            && self
                .records
                .iter()
                .map(Record::index)
                .is_sorted_by(|a, b| a < b)
            && self.records.iter().all(is_sound)
    }

    /// Moves to a tile those of `records` that lie on its surface, and says how much that was.
    fn lay(&self, records: &mut Vec<Record>, tile: &mut Tile) -> [u64; 2] {
        let before = [tile.wet(), tile.dried()];
        tile.touched = if before == [0; 2] {
            self.touched
        } else {
            tile.touched.max(self.touched)
        };
        let numbers: Option<Vec<u8>> = self
            .palette
            .iter()
            .map(|&liquid| tile.number_of(liquid))
            .collect();
        let Some(numbers) = numbers else {
            return [0; 2];
        };
        records.retain(|record| {
            let (index, mut texel) = (record.index(), record.texel());
            let (depth, held) = (tile.ground.depths[index], tile.texel(index));
            let gap = f32::from(depth.abs_diff(u16::from_le_bytes(record.depth))) / DEPTH_STEPS;
            if depth == 0 || gap > DEPTH_SLACK / 2.0 || held.wet > 0 || held.dry > 0 {
                return true;
            }
            (texel.liquid, texel.dry_liquid) = (
                numbers[usize::from(texel.liquid)],
                numbers[usize::from(texel.dry_liquid)],
            );
            texel.put_in(&mut tile.grid, index);
            tile.grid.unshaded.insert(index);
            tile.grid.ledger.wet += u64::from(texel.wet);
            tile.grid.ledger.dried += u64::from(texel.dry);
            if record.pooled() > 0 {
                tile.pool.set(
                    index,
                    numbers[usize::from(record.pooled_liquid)],
                    record.pooled(),
                );
            }
            false
        });
        [tile.wet() - before[0], tile.dried() - before[1]]
    }
}

impl Stains {
    fn park(&mut self, saved: SavedTile) {
        self.bytes += saved.bytes();
        self.parked
            .entry(saved.key.with_layer(0))
            .or_default()
            .push(Arc::new(saved));
    }
}

impl Work<'_> {
    pub fn follow_scenery(&mut self) {
        let (scenery, stains) = (self.scenery, &mut *self.stains);
        let has_changed =
            scenery.changed_since(std::mem::replace(&mut stains.seen, scenery.revision()));
        let is_stale = |key: &Key| has_changed(key.bounds(scenery.density));
        stains.jobs.iter_mut().for_each(|job| job.bricks = None);
        let mut stale: Vec<Key> = stains.tiles.keys().copied().filter(is_stale).collect();
        stale.sort_unstable();
        for key in stale {
            if let Some(tile) = stains.lift(key) {
                stains.park(SavedTile::of(key, &tile));
                self.changes.insert(key);
            }
        }
        let waiting: Vec<_> = stains
            .parked
            .extract_if(.., |key, _| is_stale(key))
            .collect();
        for saved in waiting.iter().flat_map(|(_, saved)| saved) {
            self.stains.bytes -= saved.bytes();
            let mut records = saved.records.clone();
            for site in scenery.layers(saved.key) {
                let [wet, dried] = self
                    .edit(site.key, |tile| saved.lay(&mut records, tile))
                    .unwrap_or_default();
                // The ledger has counted them all along.
                self.stains.ledger.wet -= wet;
                self.stains.ledger.dried -= dried;
            }
            if !records.is_empty() {
                self.stains.park(SavedTile::new(
                    saved.key,
                    saved.touched,
                    saved.palette.clone(),
                    records,
                ));
            }
        }
        scenery.forget_sites(&self.stains.wet);
    }
}

/// A level's whole state. It is text, but for the records of its tiles.
#[derive(Serialize, Deserialize)]
pub(crate) struct SavedLevel {
    ledger: Ledger,
    faded: u64,
    paints: u64,
    debt: u32,
    clock: u32,
    springs: Vec<Spring>,
    jobs: Vec<Job>,
    marks: Marks,
    tiles: Vec<SavedTile>,
}

impl SavedLevel {
    pub fn of(
        LevelState {
            stains,
            marks,
            clock,
        }: &LevelState,
    ) -> Self {
        let laid = stains
            .tiles
            .iter()
            .map(|(&key, tile)| SavedTile::of(key, tile));
        let parked = stains
            .parked
            .values()
            .flatten()
            .map(|saved| SavedTile::clone(saved));
        let mut tiles: Vec<SavedTile> = parked.chain(laid).collect();
        tiles.sort_by_key(|tile| tile.key);
        Self {
            ledger: stains.ledger,
            faded: stains.faded,
            paints: stains.paints,
            debt: stains.debt,
            clock: *clock,
            springs: stains.springs.clone(),
            jobs: stains.jobs.clone(),
            marks: Marks::clone(marks),
            tiles,
        }
    }

    pub fn record_bytes(&self) -> impl Iterator<Item = &[u8]> {
        self.tiles.iter().map(|tile| cast_slice(&tile.records))
    }

    /// `None` if the records are short or long, or disagree with the rest of it.
    pub fn with_records(self, mut bytes: &[u8]) -> Option<LevelState> {
        let mut stains = Stains {
            ledger: self.ledger,
            faded: self.faded,
            paints: self.paints,
            debt: self.debt,
            springs: self.springs,
            jobs: self.jobs,
            ..default()
        };
        let mut wet = stains
            .springs
            .iter()
            .map(|spring| spring.amount)
            .fold(0, u64::saturating_add);
        let mut dried = 0;
        for mut tile in self.tiles {
            tile.records = cast_slice(
                bytes.split_off(..usize::from(tile.record_count) * size_of::<Record>())?,
            )
            .to_vec();
            let [own_wet, own_dried] = tile.is_sound().then(|| tile.amounts())?;
            (wet, dried) = (wet.saturating_add(own_wet), dried + own_dried);
            stains.park(tile);
        }
        let ledger = stains.ledger;
        let is_sound = bytes.is_empty()
            && (ledger.wet, ledger.dried, ledger.painted) == (wet, dried, ledger.accounted())
            && ledger.painted.max(stains.paints).max(stains.faded) < crate::save::MAX_PAINTED
            && stains
                .springs
                .iter()
                .all(|spring| spring.point.is_finite() && spring.normal.is_normalized())
            && stains.jobs.iter().all(|job| job.paint.fault().is_none())
            && self.marks.is_sound();
        is_sound.then(|| LevelState {
            stains: Arc::new(stains),
            marks: Arc::new(self.marks),
            clock: self.clock,
        })
    }

    pub fn digest(&self, digest: &mut Digest) {
        for number in [
            self.ledger.painted,
            self.ledger.wet,
            self.paints,
            self.clock.into(),
        ] {
            digest.integer(number);
        }
        for tile in &self.tiles {
            digest.integer(tile.key.0);
            tile.palette
                .iter()
                .for_each(|liquid| digest.bytes(liquid.name().as_bytes()));
            digest.bytes(cast_slice(&tile.records));
        }
        self.marks.digest(digest);
    }
}
