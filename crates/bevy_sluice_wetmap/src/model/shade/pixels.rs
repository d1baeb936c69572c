//! The two pictures of a canvas, and what has changed in them.

use bevy::prelude::*;
use bytemuck::cast;
use fearless_simd::{u32x8, u64x4};

use super::{
    look::Shade,
    mips::{MIP_ALIGNMENT, Pixel, halve, mip_levels},
};
use crate::model::{
    MAX_SIDE,
    frame::STRIP,
    simd::*,
    strips::{StripSet, ones},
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

/// Blocks are numbered as if every picture were the widest, which makes the way back a shift.
const BLOCK_ROW: usize = MAX_SIDE as usize;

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

    #[inline(always)]
    fn pictures(&mut self) -> [&mut [Pixel]; 2] {
        [
            self.albedo.as_chunks_mut().0,
            self.metallic_roughness.as_chunks_mut().0,
        ]
    }

    /// The pixels of a strip, to be rewritten.
    #[inline(always)]
    pub(in crate::model) fn row(&mut self, place: UVec2) -> Row<'_> {
        self.blocks[0].insert(block_of(place));
        let first = (place.y * self.size.x + place.x) as usize;
        let [albedo, metallic_roughness] = self.pictures();
        Row {
            first,
            albedo: &mut albedo[first..],
            metallic_roughness: &mut metallic_roughness[first..],
        }
    }

    #[inline(always)]
    pub(super) fn copy(&mut self, from: usize, place: UVec2) {
        self.blocks[0].insert(block_of(place));
        let to = (place.y * self.size.x + place.x) as usize;
        let [albedo, metallic_roughness] = self.pictures();
        (albedo[to], metallic_roughness[to]) = (albedo[from], metallic_roughness[from]);
    }

    pub(in crate::model) fn finish_mips(&mut self) {
        let place_of =
            |block: usize| UVec2::new((block % BLOCK_ROW) as u32, 2 * (block / BLOCK_ROW) as u32);
        self.blocks[0].iter().map(place_of).for_each(|place| {
            let [first, last] =
                self.bands[(place.y / BAND_ROWS) as usize].get_or_insert([place.x; 2]);
            (*first, *last) = (place.x.min(*first), place.x.max(*last));
        });
        let [mut blocks, mut next_blocks] = std::mem::take(&mut self.blocks);
        for ((size, first), (_, next_first)) in
            mip_levels(self.size).zip(mip_levels(self.size).skip(1))
        {
            let [albedo, metallic_roughness] = self
                .pictures()
                .map(|picture| picture[first..].split_at_mut(next_first - first));
            dispatch!(Level::new(), simd => for block in blocks.iter() {
                let place = place_of(block);
                halve(simd, albedo.0, albedo.1, size, place, true);
                halve(simd, metallic_roughness.0, metallic_roughness.1, size, place, false);
                next_blocks.insert(block_of(place / 2));
            });
            blocks.clear();
            std::mem::swap(&mut blocks, &mut next_blocks);
        }
        blocks.clear();
        self.blocks = [blocks, next_blocks];
    }
}

/// Both pictures, from one strip's first pixel on.
pub(in crate::model) struct Row<'a> {
    pub first: usize,
    albedo: &'a mut [Pixel],
    metallic_roughness: &'a mut [Pixel],
}

impl Row<'_> {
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

    /// Writes the lanes whose bits are set. `shade` is asked for the others too.
    #[inline(always)]
    pub fn fill<S: Simd>(&mut self, simd: S, lanes: StripMask, shade: impl Fn(usize) -> Shade) {
        if lanes == 0 {
            return;
        }
        if self.albedo.len() < STRIP {
            return ones(lanes.into()).for_each(|lane| self.set(lane, shade(lane)));
        }
        let [albedo, metallic_roughness] = [&mut *self.albedo, &mut *self.metallic_roughness]
            .map(|pixels| pixels[..STRIP].as_flattened_mut());
        for first in [0, 8, 16, 24] {
            // Whole shades go into vectors and are parted there, which takes an eighth of the writes.
            let [low, high]: [u32x8<S>; 2] = halves!(half => {
                let at = first + 4 * half;
                let shades = [shade(at), shade(at + 1), shade(at + 2), shade(at + 3)];
                u64x4::simd_from(simd, cast::<_, [u64; 4]>(shades)).bitcast()
            });
            let parted: [u32x8<S>; 2] = low.deinterleave(high).into();
            let bits = u32x8::simd_from(simd, [1, 2, 4, 8, 16, 32, 64, 128]);
            let is_kept = (bits & (lanes >> first)).simd_eq(0);
            for (picture, new) in [&mut *albedo, &mut *metallic_roughness]
                .into_iter()
                .zip(parted)
            {
                let pixels = match lanes {
                    StripMask::MAX => new,
                    _ => is_kept.select(load(simd, picture, 4 * first).bitcast(), new),
                };
                store(picture, 4 * first, pixels.bitcast());
            }
        }
    }

    pub fn mark_head(&mut self, lane: usize) {
        let [cover, .., head] = &mut self.metallic_roughness[lane];
        *head = *cover;
    }
}
