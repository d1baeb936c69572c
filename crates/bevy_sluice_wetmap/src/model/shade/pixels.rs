//! The two pictures of a canvas, and what has changed in them.

use std::ops::Range;

use bevy::prelude::*;
use bytemuck::cast;

use super::{
    look::Shade,
    mips::{MIP_ALIGNMENT, Pixel, halve, mip_levels},
};
use crate::model::{
    MAX_SIDE,
    frame::STRIP,
    simd::*,
    strips::{Group, StripSet, ones},
};

/// Changes go to the GPU in bands of this many rows.
const BAND_ROWS: u32 = 2 * MIP_ALIGNMENT;

/// RGBA pictures with their mips, as a Bevy `Image` holds them.
#[derive(Default)]
pub(crate) struct Pixels {
    pub albedo: Vec<u8>,
    pub metallic_roughness: Vec<u8>,
    size: UVec2,
    /// The blocks of a strip by two rows that have changed in the level at hand, and in the next.
    blocks: [StripSet; 2],
    /// The columns that have changed in each band of rows.
    bands: Vec<Option<[u32; 2]>>,
}

/// Blocks are numbered so that each row of them is one group.
const BLOCK_ROW: usize = Group::TEXELS;
const _: () = assert!(BLOCK_ROW >= MAX_SIDE as usize);

fn block_of(place: UVec2) -> usize {
    place.y as usize / 2 * BLOCK_ROW + place.x as usize
}

impl Pixels {
    /// Takes over two pictures' bytes, or starts bare ones.
    pub fn open(&mut self, size: UVec2, kept: Option<[Vec<u8>; 2]>) {
        let count = mip_levels(size)
            .map(|(size, _)| size.element_product() as usize)
            .sum();
        [self.albedo, self.metallic_roughness] = kept.unwrap_or_else(|| {
            [
                vec![0; 4 * count],
                Shade::BARE.metallic_roughness.repeat(count),
            ]
        });
        self.size = size;
        self.blocks
            .iter_mut()
            .for_each(|blocks| blocks.fit((block_of(size) + BLOCK_ROW) / STRIP));
        self.bands.clear();
        self.bands.resize(size.y.div_ceil(BAND_ROWS) as usize, None);
    }

    /// What has changed since [`Self::open`], in boxes that hold whole pixels of every level.
    pub fn changes(&self) -> impl Iterator<Item = URect> {
        self.bands.iter().zip(0..).filter_map(|(&columns, band)| {
            let [first, last] = columns?.map(|column| column / MIP_ALIGNMENT * MIP_ALIGNMENT);
            Some(URect {
                min: UVec2::new(first, band * BAND_ROWS),
                max: UVec2::new(last + MIP_ALIGNMENT, (band + 1) * BAND_ROWS).min(self.size),
            })
        })
    }

    /// The pixels of a row, to be rewritten. The caller marks what it changes.
    #[inline(always)]
    pub(in crate::model) fn row(&mut self, y: u32) -> Row<'_> {
        let first = (y * self.size.x) as usize;
        Row {
            albedo: &mut self.albedo.as_chunks_mut().0[first..],
            metallic_roughness: &mut self.metallic_roughness.as_chunks_mut().0[first..],
        }
    }

    /// `strips` has a bit for each strip of the row.
    #[inline(always)]
    pub(in crate::model) fn mark_changed(&mut self, y: u32, strips: u64) {
        let number = y as usize / 2;
        self.blocks[0].insert_group(Group { number, strips });
    }

    /// Copies pixels of a row, each from its column to a place.
    #[inline(always)]
    pub(super) fn copy(&mut self, y: u32, copies: impl Iterator<Item = (usize, UVec2)>) {
        let albedo: &mut [Pixel] = self.albedo.as_chunks_mut().0;
        let metallic_roughness: &mut [Pixel] = self.metallic_roughness.as_chunks_mut().0;
        let (width, blocks) = (self.size.x, &mut self.blocks[0]);
        for (column, place) in copies {
            let (from, to) = (
                (y * width) as usize + column,
                (place.y * width + place.x) as usize,
            );
            (albedo[to], metallic_roughness[to]) = (albedo[from], metallic_roughness[from]);
            blocks.insert(block_of(place));
        }
    }

    pub(in crate::model) fn finish_mips(&mut self) {
        let [blocks, next_blocks] = &mut self.blocks;
        for group in blocks.groups() {
            let Range { start, end } = group.texels();
            let [start, end] = [start, end - STRIP].map(|block| (block % BLOCK_ROW) as u32);
            let [first, last] =
                self.bands[2 * group.number / BAND_ROWS as usize].get_or_insert([start, end]);
            (*first, *last) = (start.min(*first), end.max(*last));
        }
        let levels = mip_levels(self.size);
        for (size, first) in mip_levels(self.size).take(levels.len() - 1) {
            let (width, area) = (size.x as usize, size.element_product() as usize);
            let [albedo, metallic_roughness] = [&mut self.albedo, &mut self.metallic_roughness]
                .map(|picture| picture.as_chunks_mut().0[first..].split_at_mut(area));
            dispatch!(instruction_set(), simd => for Group { number, strips } in blocks.groups() {
                let rows = span(2 * number * width, 2 * width);
                let target = span(number * width / 2, width / 2);
                halve::<_, true>(simd, &albedo.0[rows.clone()], &mut albedo.1[target.clone()], strips);
                halve::<_, false>(simd, &metallic_roughness.0[rows], &mut metallic_roughness.1[target], strips);
                next_blocks.insert_group(Group {
                    number: number / 2,
                    strips: either_of_pairs(strips),
                });
            });
            blocks.clear();
            std::mem::swap(blocks, next_blocks);
        }
        blocks.clear();
    }
}

/// A bit for each pair of bits, set if either of them is.
#[inline(always)]
fn either_of_pairs(bits: u64) -> u64 {
    let mut bits = (bits | (bits >> 1)) & 0x5555_5555_5555_5555;
    for shift in [1, 2, 4, 8, 16] {
        bits = (bits | (bits >> shift)) & (u64::MAX / ((1 << (2 * shift)) + 1));
    }
    bits
}

/// Both pictures, from one pixel on.
pub(in crate::model) struct Row<'a> {
    albedo: &'a mut [Pixel],
    metallic_roughness: &'a mut [Pixel],
}

impl Row<'_> {
    #[inline(always)]
    pub fn starting_at(&mut self, column: usize) -> Row<'_> {
        Row {
            albedo: &mut self.albedo[column..],
            metallic_roughness: &mut self.metallic_roughness[column..],
        }
    }

    /// Asks the cache for the strip that lies so many pixels further on.
    #[inline(always)]
    pub fn prefetch<S: Simd>(&self, simd: S, ahead: usize) {
        prefetch(simd, self.albedo, ahead, STRIP);
        prefetch(simd, self.metallic_roughness, ahead, STRIP);
    }

    #[inline(always)]
    pub fn get(&self, lane: usize) -> Shade {
        Shade {
            albedo: self.albedo[lane],
            metallic_roughness: self.metallic_roughness[lane],
        }
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, shade: Shade) {
        (self.albedo[lane], self.metallic_roughness[lane]) =
            (shade.albedo, shade.metallic_roughness);
    }

    /// Writes the lanes whose bits are set, and marks the heads among them. `shade` is asked for the others too.
    #[inline(always)]
    pub fn fill<S: Simd>(
        &mut self,
        simd: S,
        [lanes, heads]: [StripMask; 2],
        shade: impl Fn(usize) -> Shade,
    ) {
        let (Some(albedo), Some(metallic_roughness)) = (
            self.albedo.first_chunk_mut::<STRIP>(),
            self.metallic_roughness.first_chunk_mut::<STRIP>(),
        ) else {
            ones(lanes.into()).for_each(|lane| self.set(lane, shade(lane)));
            return ones((lanes & heads).into()).for_each(|lane| self.mark_head(lane));
        };
        let pictures = [
            albedo.as_flattened_mut(),
            metallic_roughness.as_flattened_mut(),
        ];
        for part in 0..STRIP / S::u32s::LEN {
            let first = part * S::u32s::LEN;
            // Whole shades go into vectors and are parted there, which takes far fewer writes.
            let [low, high]: [S::u32s; 2] = halves!(half => {
                let first = first + half * S::u64s::LEN;
                S::u64s::from_fn(simd, #[inline(always)] |lane| cast(shade(first + lane))).bitcast()
            });
            let [is_new, is_head] = halves!(half => S::mask32s::from_bitmask(simd, ([lanes, heads][half] >> first).into()));
            let (colour, finish) = low.deinterleave(high);
            let new = [colour, is_head.select(finish | (finish << 24), finish)];
            halves!(picture => {
                let old = load(simd, pictures[picture], 4 * first).bitcast();
                store(simd, pictures[picture], 4 * first, is_new.select(new[picture], old).bitcast());
            });
        }
    }

    pub fn mark_head(&mut self, lane: usize) {
        let [cover, .., head] = &mut self.metallic_roughness[lane];
        *head = *cover;
    }
}
