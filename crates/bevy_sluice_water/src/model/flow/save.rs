//! A field as bytes. `docs/flow-saves.md` gives the layout.

use std::sync::Arc;

use bevy::{math::DVec3, prelude::*};
use bevy_sluice_core::{Digest, file::Problem};

use super::{
    Barrier, Edge, Field, Grid, MOST_HEIGHT_M, STEPS_PER_M, WALL,
    tile::{CELLS, Ground, Tile},
    to_steps,
};

const IS_AWAKE: u8 = 1;
const HAS_WATER: u8 = 2;
const HAS_DISPLACED: u8 = 4;

/// No step gives a speed like this, in m/s.
const MOST_SPEED: f32 = 1e7;

struct Reader<'a>(&'a [u8]);

impl Reader<'_> {
    fn take<const N: usize>(&mut self) -> Option<[u8; N]> {
        let (&first, rest) = self.0.split_first_chunk()?;
        self.0 = rest;
        Some(first)
    }

    fn many<T, const N: usize, const COUNT: usize>(
        &mut self,
        read: fn([u8; N]) -> T,
    ) -> Option<[T; COUNT]> {
        let (chunks, _) = self.0.split_off(..N * COUNT)?.as_chunks::<N>();
        Some(std::array::from_fn(|index| read(chunks[index])))
    }
}

impl Field {
    fn awake_flags(&self) -> Vec<bool> {
        let mut flags = vec![false; self.tiles.len()];
        self.awake
            .iter()
            .for_each(|&slot| flags[slot as usize] = true);
        flags
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let (
            Grid {
                corner,
                axes,
                cell,
                cells,
            },
            mut ledger,
        ) = (self.grid, self.ledger);
        let mut bytes = Vec::new();
        bytes.extend(
            corner
                .to_array()
                .iter()
                .flat_map(|value| value.to_le_bytes()),
        );
        bytes.extend(
            axes.to_cols_array()
                .iter()
                .chain([&cell])
                .flat_map(|value| value.to_le_bytes()),
        );
        bytes.extend(
            cells
                .to_array()
                .iter()
                .flat_map(|value| value.to_le_bytes()),
        );
        bytes.extend(
            ledger
                .entries()
                .iter()
                .flat_map(|value| value.to_le_bytes()),
        );
        bytes.extend(self.rain_due.to_le_bytes());
        bytes.extend(
            [self.is_streamed]
                .iter()
                .chain(self.covered.iter())
                .map(|&flag| u8::from(flag)),
        );
        for edge in self.edges {
            let (kind, level) = match edge {
                Edge::Wall => (0, 0.0),
                Edge::Open { sea: None } => (1, 0.0),
                Edge::Open { sea: Some(level) } => (2, level),
                Edge::Level(level) => (3, level),
            };
            bytes.push(kind);
            bytes.extend(level.to_le_bytes());
        }
        bytes.extend((self.barriers.boxes().len() as u32).to_le_bytes());
        bytes.extend(
            self.barriers
                .boxes()
                .iter()
                .flat_map(Barrier::key)
                .flat_map(u32::to_le_bytes),
        );
        let is_awake = self.awake_flags();
        for (slot, tile) in self.tiles.iter().enumerate() {
            let Some(Tile {
                ground,
                water,
                displaced,
                ..
            }) = tile
            else {
                continue;
            };
            let has_water = water.deepest > 0 || water.fastest > 0.0;
            bytes.extend((slot as u32).to_le_bytes());
            bytes.push(
                (IS_AWAKE * u8::from(is_awake[slot]))
                    | (HAS_WATER * u8::from(has_water))
                    | (HAS_DISPLACED * u8::from(displaced.is_some())),
            );
            bytes.extend(ground.bed.iter().flat_map(|value| value.to_le_bytes()));
            bytes.extend(
                ground
                    .is_terrain
                    .iter()
                    .flat_map(|value| value.to_le_bytes()),
            );
            if has_water {
                bytes.extend(water.depth.iter().flat_map(|value| value.to_le_bytes()));
                bytes.extend(
                    water
                        .velocity
                        .as_flattened()
                        .iter()
                        .flat_map(|value| value.to_le_bytes()),
                );
            }
            bytes.extend(
                displaced
                    .iter()
                    .flat_map(|cells| cells.iter())
                    .flat_map(|value| value.to_le_bytes()),
            );
        }
        bytes
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Problem> {
        let mut reader = Reader(bytes);
        let mut read = || {
            let mut field = Self::read_header(&mut reader)?;
            while !reader.0.is_empty() {
                field.read_tile(&mut reader)?;
            }
            Some(field)
        };
        read().ok_or_else(|| Problem::new("the flowing water is cut short, or out of range"))
    }

    fn read_header(reader: &mut Reader) -> Option<Self> {
        let grid = Grid {
            corner: DVec3::from_array(reader.many(f64::from_le_bytes)?),
            axes: Mat2::from_cols_array(&reader.many(f32::from_le_bytes)?),
            cell: f32::from_le_bytes(reader.take()?),
            cells: IVec2::from_array(reader.many(i32::from_le_bytes)?),
        };
        let mut field = grid.is_sound().then(|| Self::new(grid))?;
        for entry in field.ledger.entries() {
            *entry = Some(i64::from_le_bytes(reader.take()?))
                .filter(|entry| entry.unsigned_abs() < 1 << 62)?;
        }
        field.rain_due = Some(f64::from_le_bytes(reader.take()?))
            .filter(|due| due.abs() < STEPS_PER_M.into())?;
        field.is_streamed = reader.take()? != [0];
        field.covered = Arc::new(
            reader
                .0
                .split_off(..grid.tile_count())?
                .iter()
                .map(|&flag| flag != 0)
                .collect(),
        );
        for edge in &mut field.edges {
            *edge = match (reader.take()?, f32::from_le_bytes(reader.take()?)) {
                ([0], _) => Edge::Wall,
                ([1], _) => Edge::Open { sea: None },
                ([2], level) => Edge::Open { sea: Some(level) },
                ([3], level) => Edge::Level(level),
                _ => return None,
            };
        }
        let boxes = (0..u32::from_le_bytes(reader.take()?))
            .map(|_| Barrier::from_key(reader.many(u32::from_le_bytes)?));
        field.place_barriers(boxes.collect::<Option<_>>()?);
        field.is_untouched = false;
        Some(field)
    }

    fn read_tile(&mut self, reader: &mut Reader) -> Option<()> {
        let (slot, [flags]) = (u32::from_le_bytes(reader.take()?), reader.take()?);
        let mut tile = Tile::dry(Arc::new(Ground {
            bed: reader.many(i32::from_le_bytes)?,
            is_terrain: reader.many(u32::from_le_bytes)?,
        }));
        if flags & HAS_WATER != 0 {
            let water = Arc::make_mut(&mut tile.water);
            water.depth = reader.many(i32::from_le_bytes)?;
            water.velocity = [
                reader.many(f32::from_le_bytes)?,
                reader.many(f32::from_le_bytes)?,
            ];
            water.measure();
        }
        if flags & HAS_DISPLACED != 0 {
            tile.displaced = Some(Arc::new(reader.many(i32::from_le_bytes)?));
            self.stamped.push(slot);
        }
        let is_sound = |index: usize| {
            let (bed, depth) = (tile.ground.bed[index], tile.water.depth[index]);
            (to_steps(-MOST_HEIGHT_M)..=WALL).contains(&bed)
                && (0..=2 * to_steps(MOST_HEIGHT_M) - bed.max(0)).contains(&depth)
                && (0..=to_steps(5.0)).contains(&tile.displaced_at(index))
        };
        ((0..CELLS).all(is_sound) && tile.water.fastest < MOST_SPEED).then_some(())?;
        self.awake.extend((flags & IS_AWAKE != 0).then_some(slot));
        *Arc::make_mut(&mut self.lowest).get_mut(slot as usize)? = tile.ground.lowest();
        self.tiles[slot as usize]
            .replace(tile)
            .is_none()
            .then_some(())
    }

    /// Takes over the water of a saved field with the same cells, on the ground that is here.
    pub fn start_from(&mut self, saved: &Self, survey: super::Surveyor) {
        self.fill(|_| f32::NAN, survey);
        self.tiles.clone_from(&saved.tiles);
        self.stamped.clone_from(&saved.stamped);
        let surveyed: Vec<_> = self.tiles().map(|tile| (tile, survey(tile))).collect();
        self.reshape(&surveyed, |_| f32::NAN, survey);
        surveyed
            .iter()
            .for_each(|&(tile, _)| self.disturb(tile, survey));
        self.ledger = default();
        self.ledger.initial = self.stored();
    }

    /// Keeps what a restored field cannot know: how low the ground is where it has no tile.
    pub fn learn_from(&mut self, other: &Self) {
        if self.grid.lies_like(&other.grid) {
            self.lowest = other.lowest.clone();
        }
    }

    pub fn digest(&self, digest: &mut Digest) {
        let mut ledger = self.ledger;
        (ledger.entries().into_iter()).for_each(|entry| digest.integer(*entry as u64));
        for (slot, tile) in self.tiles.iter().enumerate() {
            if let Some(tile) = tile.as_ref().filter(|tile| tile.has_water()) {
                // A word at a time, since the digest's own hash takes a byte.
                let words = (0..CELLS).map(|index| {
                    let [x, z] = [0, 1].map(|axis| tile.water.velocity[axis][index].to_bits());
                    let level = tile.ground.bed[index] + tile.displaced_at(index);
                    [tile.water.depth[index] as u32, level as u32, x, z].map(u64::from)
                });
                digest.integer(words.fold(slot as u64, |hash, [a, b, c, d]| {
                    (hash.rotate_left(23)
                        ^ (a << 32 | b).wrapping_mul(0x85eb_ca77_c2b2_ae63)
                        ^ (c << 32 | d))
                        .wrapping_mul(0x9e37_79b9_7f4a_7c15)
                }));
            }
        }
    }
}
