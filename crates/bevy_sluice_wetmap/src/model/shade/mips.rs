//! The two pictures of a canvas, whose mips are redone only where they changed.

use bevy::prelude::*;
use bytemuck::cast;
use wide::{i16x8, i32x8};

use super::look::Shade;
use crate::model::{
    frame::STRIP,
    lanes::*,
    strips::{StripSet, ones},
};

/// The texels along a side of one pixel of the coarsest mip.
pub(crate) const MIP_ALIGNMENT: u32 = 32;

/// Changes go to the GPU in bands of this many rows.
const BAND_ROWS: u32 = 2 * MIP_ALIGNMENT;

type Pixel = [u8; 4];

/// Each level's size and its first pixel. A level is halved only while its sides are even, so that all line up.
pub(crate) fn mip_levels(size: UVec2) -> impl ExactSizeIterator<Item = (UVec2, usize)> {
    let area = move |level: u32| (size >> level).element_product() as usize;
    (0..(size.x | size.y | MIP_ALIGNMENT).trailing_zeros() + 1)
        .map(move |level| (size >> level, (0..level).map(area).sum()))
}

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
const BLOCK_ROW: usize = crate::model::MAX_SIDE as usize;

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

    #[inline(always)]
    pub(super) fn write(&mut self, place: UVec2, shade: Shade) {
        let at = (place.y * self.size.x + place.x) as usize;
        let [albedo, metallic_roughness] = self.pictures();
        (albedo[at], metallic_roughness[at]) = (shade.albedo, shade.metallic_roughness);
        self.blocks[0].insert(block_of(place));
    }

    /// Writes the lanes whose bits are set.
    #[inline(always)]
    pub(super) fn write_strip(&mut self, place: UVec2, shades: &[Shade; STRIP], lanes: u16) {
        let at = (place.y * self.size.x + place.x) as usize;
        let [albedo, metallic_roughness] = self.pictures().map(|picture| &mut picture[at..]);
        if lanes == u16::MAX {
            for ((albedo, metallic_roughness), shade) in albedo[..STRIP]
                .iter_mut()
                .zip(&mut metallic_roughness[..STRIP])
                .zip(shades)
            {
                (*albedo, *metallic_roughness) = (shade.albedo, shade.metallic_roughness);
            }
        } else {
            for lane in ones(lanes.into()) {
                (albedo[lane], metallic_roughness[lane]) =
                    (shades[lane].albedo, shades[lane].metallic_roughness);
            }
        }
        self.blocks[0].insert(block_of(place));
    }

    pub(super) fn finish_mips(&mut self) {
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
            blocks.drain(|block| {
                let place = place_of(block);
                halve(albedo.0, albedo.1, size, place, mean_light);
                halve(
                    metallic_roughness.0,
                    metallic_roughness.1,
                    size,
                    place,
                    mean,
                );
                next_blocks.insert(block_of(place / 2));
            });
            std::mem::swap(&mut blocks, &mut next_blocks);
        }
        blocks.drain(|_| {});
        self.blocks = [blocks, next_blocks];
    }
}

/// Makes eight pixels of the next level from one block, or fewer at the end of a row.
#[inline(always)]
fn halve(
    level: &[Pixel],
    next: &mut [Pixel],
    size: UVec2,
    place: UVec2,
    merge: impl Fn([Bytes; 4]) -> Bytes,
) {
    let (width, [x, y]) = (
        size.x as usize,
        place.to_array().map(|coordinate| coordinate as usize),
    );
    let (count, target) = (STRIP.min(width - x), y / 2 * (width / 2) + x / 2);
    let row = |y: usize| -> [u32; STRIP] {
        let pixels = &level[y * width + x..][..count];
        cast(
            <[Pixel; STRIP]>::try_from(pixels)
                .unwrap_or_else(|_| std::array::from_fn(|lane| pixels[lane.min(count - 1)])),
        )
    };
    let (upper, lower) = (row(y), row(y + 1));
    let every_other = |row: &[u32; STRIP], first: usize| {
        cast([row[first], row[first + 2], row[first + 4], row[first + 6]])
    };
    let four = |first: usize| {
        merge([
            every_other(&upper, first),
            every_other(&upper, first + 1),
            every_other(&lower, first),
            every_other(&lower, first + 1),
        ])
    };
    let merged: [Pixel; STRIP / 2] = cast([four(0), four(8)]);
    if count == STRIP {
        next[target..][..STRIP / 2].copy_from_slice(&merged);
    } else {
        next[target..][..count / 2].copy_from_slice(&merged[..count / 2]);
    }
}

#[inline(always)]
fn mean([a, b, c, d]: [Bytes; 4]) -> Bytes {
    let (a, b, c, d) = (widen(a), widen(b), widen(c), widen(d));
    narrow(both(|half| {
        (a[half] + b[half] + c[half] + d[half] + 2) >> 2_u32
    }))
}

/// Colour is averaged by its squares, which stand in for linear light, and alpha as it is.
#[inline(always)]
fn mean_light([a, b, c, d]: [Bytes; 4]) -> Bytes {
    let wide = [widen(a), widen(b), widen(c), widen(d)];
    let colour = narrow(both(|half| {
        let quarter_square = |pixel: usize| (wide[pixel][half] * wide[pixel][half]) >> 2_u32;
        let squares = i32x8::from_u16x8(
            quarter_square(0) + quarter_square(1) + quarter_square(2) + quarter_square(3),
        );
        cast(i16x8::from_i32x8_saturate(
            squares.round_float().sqrt().fast_round_int(),
        ))
    }));
    cast::<_, Bytes>([[0, 0, 0, u8::MAX]; 4]).blend(mean([a, b, c, d]), colour)
}
