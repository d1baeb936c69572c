//! A tile as the GPU holds it.

use bevy::prelude::*;

use super::{Level, ground::DEPTH_STEPS, key::*, tile::Tile};
use crate::{
    Liquid,
    model::{
        Drying, Pixels,
        frame::STRIP,
        shade::{Entries, Shade},
        simd::*,
    },
};

/// The pixels of a tile with its mips: 32², 16² and so on.
const PIXELS: usize = (4 * STRIP * STRIP - 1) / 3;

/// The words of both of a tile's pictures, one after the other.
pub(crate) const TILE_WORDS: usize = 2 * PIXELS;

#[cfg_attr(
    not(feature = "render"),
    allow(dead_code, reason = "only drawing needs it")
)]
impl Level {
    pub fn keys(&self) -> impl Iterator<Item = Key> {
        self.state.stains.tiles.keys().copied()
    }

    pub fn has_tile(&self, key: Key) -> bool {
        self.state.stains.tiles.contains_key(&key)
    }

    /// Shades a tile as a canvas's images are. Blue in the second picture holds the depth on the first mip, and on
    /// the others the share that has a surface.
    ///
    /// `drying` takes a liquid and the surface's own absorbency.
    pub fn shade(
        &self,
        key: Key,
        mut drying: impl FnMut(Liquid, Option<f32>) -> Drying,
        pixels: &mut Pixels,
    ) {
        let Some(tile) = self.state.stains.tiles.get(&key) else {
            return;
        };
        let depths = &tile.ground.depths[TEXELS];
        let liquids: Vec<Drying> = tile
            .grid
            .palette
            .iter()
            .map(|&liquid| drying(liquid, tile.ground.absorbency))
            .collect();
        let kept = [&mut pixels.albedo, &mut pixels.metallic_roughness].map(std::mem::take);
        pixels.open(
            UVec2::splat(SIDE as u32),
            (!kept[0].is_empty()).then_some(kept),
        );
        dispatch!(instruction_set(), simd => tile.shade(simd, &liquids, pixels));
        write_blue(pixels, depths, |_| u8::MAX.into());
        pixels.finish_mips();
        write_blue(pixels, depths, |depth| {
            1 + depth * 255 / (SIDE as u32 * DEPTH_STEPS as u32)
        });
    }
}

/// `blue` takes the depth of a texel that has a surface.
#[inline]
fn write_blue(pixels: &mut Pixels, depths: &[u16], blue: impl Fn(u32) -> u32) {
    let finishes = pixels.metallic_roughness.as_chunks_mut().0;
    for (pixel, &depth) in finishes.iter_mut().zip(depths) {
        let blue = depth.checked_sub(1).map_or(0, |depth| blue(depth.into()));
        // Whole pixels are written, so that the loop can use vectors.
        *pixel = ((u32::from_le_bytes(*pixel) & !0xff_0000) | (blue << 16)).to_le_bytes();
    }
}

impl Tile {
    #[inline(always)]
    fn shade<S: Simd>(&self, simd: S, liquids: &[Drying], pixels: &mut Pixels) {
        let (grid, pool) = (&self.grid, &self.pool);
        let mut entries = [Entries::default(); SIDE as usize];
        if grid.ledger.wet > 0 {
            for (strip, entries) in TEXELS.step_by(STRIP).zip(&mut entries) {
                *entries = grid.entries(simd, strip, liquids);
            }
        }
        for ((strip, entries), y) in TEXELS.step_by(STRIP).zip(&entries).zip(0..) {
            pixels.mark_changed(y, 1);
            let mut row = pixels.row(y);
            if grid.ledger.wet > 0 {
                grid.shade_strip(simd, (strip, entries), liquids, StripMask::MAX, &mut row);
            } else {
                grid.shade_dry_strip(strip, liquids, &mut row);
            }
            if pool.total == 0 {
                continue;
            }
            for lane in (0..STRIP).filter(|lane| pool.amount(strip + lane) > 0) {
                let (index, under) = (strip + lane, row.get(lane));
                let (liquid, amount) = (
                    &liquids[usize::from(pool.liquid(index))],
                    pool.amount(index),
                );
                let shade = match grid.wet_at(index) {
                    0 => liquid.puddle(simd, amount, under),
                    _ => under.over(simd, liquid.puddle(simd, amount, Shade::BARE)),
                };
                row.set(lane, shade);
            }
        }
    }
}
