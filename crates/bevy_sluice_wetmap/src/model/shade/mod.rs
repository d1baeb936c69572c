//! Texels to pixels.

mod look;
mod mips;
mod pixels;

use std::sync::Arc;

use bevy::math::UVec2;

pub(crate) use look::Look;
pub(super) use look::STAGES;
pub(super) use mips::MIP_ALIGNMENT;
pub(crate) use mips::mip_levels;
pub(crate) use pixels::Pixels;

use super::{
    Grid, Layout,
    frame::STRIP,
    simd::*,
    strips::{StripSet, ones},
};
pub(super) use look::Shade;
use pixels::Row;

/// A liquid's look, and the span over which it goes through it.
pub(crate) struct Drying {
    look: Arc<Look>,
    span: u16,
    /// Brings an age to nine bits, and then the span to the last stage in the top six of sixteen.
    shift: u32,
    scale: u16,
}

impl Drying {
    pub fn new(look: Arc<Look>, span: u16) -> Self {
        let shift = span.ilog2().saturating_sub(8);
        Self {
            look,
            span,
            shift,
            scale: ((STAGES as u16) << 10) / (span >> shift),
        }
    }

    /// Each texel's place in the look's table.
    #[inline(always)]
    fn entries<S: Simd>(&self, ages: Words<S>, amounts: Strip<S>) -> [u16; STRIP] {
        let (amounts, mut entries) = (widen(amounts), [0; STRIP]);
        store_words(
            &mut entries,
            0,
            halves!(half => ((((ages[half].min(self.span) >> self.shift) * self.scale) >> 2) & 0xff00) | amounts[half]),
        );
        entries
    }

    /// A puddle over whatever has dried under it. It is fresh until only one film's worth is left.
    #[inline(always)]
    pub(super) fn puddle<S: Simd>(&self, simd: S, amount: u32, under: Shade) -> Shade {
        let stage = 255_u32.saturating_sub(amount) * STAGES as u32 / 255;
        self.look.shade((stage as u16) << 8 | 255).over(simd, under)
    }

    fn stage(&self, age: u16) -> u8 {
        (((age.min(self.span) >> self.shift) * self.scale) >> 10) as u8
    }
}

impl Grid {
    /// Brings the pictures up to date with the strips that changed. `liquids` follows the palette.
    pub fn shade(&mut self, layout: &Layout, liquids: &[Drying], pixels: &mut Pixels) {
        *self.is_shown = true;
        let has_halos = liquids.iter().any(|liquid| liquid.look.has_halo());
        let mut unshaded = std::mem::take(&mut self.unshaded);
        let frame = layout.frame();
        if has_halos {
            // A halo reaches one texel further.
            for strip in unshaded.clone().iter() {
                let around = [
                    strip + STRIP,
                    strip - STRIP,
                    strip + frame.stride,
                    strip - frame.stride,
                ];
                around
                    .into_iter()
                    .chain(layout.seams.of(strip).map(|[_, to]| to))
                    .for_each(|beside| unshaded.insert(beside));
            }
        }
        dispatch!(Level::new(), simd => self.shade_strips(simd, &unshaded, layout, liquids, has_halos, pixels));
        unshaded.clear();
        self.unshaded = unshaded;
        pixels.finish_mips();
    }

    #[inline(always)]
    fn shade_strips<S: Simd>(
        &self,
        simd: S,
        strips: &StripSet,
        layout: &Layout,
        liquids: &[Drying],
        has_halos: bool,
        pixels: &mut Pixels,
    ) {
        for strip in strips.iter() {
            let on_surface = bits(load(simd, &layout.on_surface, strip));
            if on_surface == 0 {
                continue;
            }
            let mut row = pixels.row(layout.frame().place(strip));
            self.shade_strip(simd, strip, liquids, on_surface, &mut row);
            if has_halos {
                for lane in ones(on_surface.into())
                    .filter(|lane| self.wet[strip + lane] == 0 && self.dry[strip + lane] == 0)
                {
                    let halos = (0..4)
                        .filter_map(|side| layout.neighbour(strip + lane, side))
                        .map(|beside| self.halo_of(beside, liquids));
                    row.set(lane, Shade::serum(halos.fold(0.0, f32::max)));
                }
            }
            let first = row.first;
            for [source, gutter] in layout.gutters.of(strip) {
                pixels.copy(
                    first + source - strip,
                    UVec2::new(gutter as u32 & 0xffff, gutter as u32 >> 16),
                );
            }
        }
    }

    /// Lanes off the surface are left alone, since they may be gutters.
    #[inline(always)]
    pub(super) fn shade_strip<S: Simd>(
        &self,
        simd: S,
        strip: usize,
        liquids: &[Drying],
        on_surface: StripMask,
        row: &mut Row,
    ) {
        let (wet, ages) = (
            load(simd, &self.wet, strip),
            load_words(simd, &self.age, strip),
        );
        // An amount of 0 is bare in every table, so the first liquid does the bare lanes too.
        let mut left = on_surface;
        for (liquid, lanes) in ByLiquid::new(&self.liquid, liquids.len(), strip, not_zero(wet)) {
            let (look, entries) = (&*liquids[liquid].look, liquids[liquid].entries(ages, wet));
            row.fill(
                simd,
                std::mem::take(&mut left) | bits(lanes),
                #[inline(always)]
                |lane| look.shade(entries[lane]),
            );
        }
        row.fill(simd, left, |_| Shade::BARE);
        if self.dry_strips.contains(strip) {
            for lane in lanes_of(words_not_zero(load_words(simd, &self.dry, strip))) {
                let under = liquids[usize::from(self.dry_liquid[strip + lane])]
                    .look
                    .dry_shade(self.dry[strip + lane]);
                row.set(
                    lane,
                    if self.wet[strip + lane] == 0 {
                        under
                    } else {
                        row.get(lane).over(simd, under)
                    },
                );
            }
        }
        for lane in ones(self.heads[strip / STRIP].into()) {
            row.mark_head(lane);
        }
    }

    /// For a grid that has shed its wet layer.
    pub(super) fn shade_dry_strip(&self, strip: usize, liquids: &[Drying], row: &mut Row) {
        for (lane, index) in (strip..strip + STRIP).enumerate() {
            row.set(
                lane,
                match self.dry[index] {
                    0 => Shade::BARE,
                    amount => liquids[usize::from(self.dry_liquid[index])]
                        .look
                        .dry_shade(amount),
                },
            );
        }
        ones(self.heads[strip / STRIP].into()).for_each(|lane| row.mark_head(lane));
    }

    /// How strong a halo a texel casts on the bare texels beside it.
    fn halo_of(&self, index: usize, liquids: &[Drying]) -> f32 {
        if self.dry[index] > 0 {
            liquids[usize::from(self.dry_liquid[index])]
                .look
                .halo(STAGES as u8)
        } else if self.wet[index] > 0 {
            let liquid = &liquids[usize::from(self.liquid[index])];
            liquid.look.halo(liquid.stage(self.age[index]))
        } else {
            0.0
        }
    }
}
