//! A tile as the GPU holds it.

use bevy::prelude::*;

use super::{Level, ground::DEPTH_STEPS, key::*};
use crate::{
    Liquid,
    model::{Drying, Pixels, frame::STRIP, shade::Shade, simd::*},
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
        let (grid, depths) = (&tile.grid, &tile.ground.depths[TEXELS]);
        let liquids: Vec<Drying> = grid
            .palette
            .iter()
            .map(|&liquid| drying(liquid, tile.ground.absorbency))
            .collect();
        let kept = [&mut pixels.albedo, &mut pixels.metallic_roughness].map(std::mem::take);
        pixels.open(
            UVec2::splat(SIDE as u32),
            (!kept[0].is_empty()).then_some(kept),
        );
        dispatch!(fearless_simd::Level::new(), simd => for strip in TEXELS.step_by(STRIP) {
            let mut row = pixels.row(column_of(strip).as_uvec2());
            if grid.ledger.wet > 0 {
                grid.shade_strip(simd, strip, &liquids, StripMask::MAX, &mut row);
            } else {
                grid.shade_dry_strip(strip, &liquids, &mut row);
            }
            for lane in (0..STRIP).filter(|lane| tile.pool.total > 0 && tile.pool.amount(strip + lane) > 0) {
                let (index, under) = (strip + lane, row.get(lane));
                let puddle = |under: Shade| liquids[usize::from(tile.pool.liquid(index))].puddle(simd, tile.pool.amount(index), under);
                row.set(lane, if grid.wet_at(index) > 0 { under.over(simd, puddle(Shade::BARE)) } else { puddle(under) });
            }
        });
        let write_blue = |pixels: &mut Pixels, blue: fn(u16) -> u8| {
            for (pixel, &depth) in pixels
                .metallic_roughness
                .as_chunks_mut::<4>()
                .0
                .iter_mut()
                .zip(depths)
            {
                pixel[2] = if depth > 0 { blue(depth) } else { 0 };
            }
        };
        write_blue(pixels, |_| u8::MAX);
        pixels.finish_mips();
        write_blue(pixels, |depth| {
            1 + (f32::from(depth - 1) / DEPTH_STEPS / SIDE as f32 * 255.0) as u8
        });
    }
}
