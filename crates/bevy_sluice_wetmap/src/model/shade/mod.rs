//! Texels to pixels.

mod entries;
mod look;
mod mips;
mod pixels;

use std::sync::Arc;

use bevy::math::UVec2;
use fearless_simd::u16x32;

pub(crate) use look::Look;
pub(super) use look::STAGES;
pub(super) use mips::MIP_ALIGNMENT;
pub(crate) use mips::mip_levels;
pub(crate) use pixels::Pixels;

use super::{
    Grid, Layout,
    frame::STRIP,
    simd::*,
    strips::{Group, StripSet, ones},
};
pub(super) use entries::Entries;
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

    /// The stage of each age, in the high byte.
    #[inline(always)]
    fn stages<S: Simd>(&self, ages: u16x32<S>) -> u16x32<S> {
        (((ages.min(self.span) >> self.shift) * self.scale) >> 2) & 0xff00
    }

    /// A puddle over whatever has dried under it. It is fresh until only one film's worth is left.
    #[inline(always)]
    pub(super) fn puddle<S: Simd>(&self, simd: S, amount: u32, under: Shade) -> Shade {
        let stage = 255_u32.saturating_sub(amount) * STAGES as u32 / 255;
        self.look
            .shades()
            .get((stage as u16) << 8 | 255)
            .over(simd, under)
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
                    .chain(layout.seams.of(strip..strip + STRIP).map(|[_, to]| to))
                    .for_each(|beside| unshaded.insert(beside));
            }
        }
        dispatch!(instruction_set(), simd => self.shade_strips(simd, &unshaded, layout, liquids, has_halos, pixels));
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
        let frame = layout.frame();
        let mut entries = [Entries::default(); 64];
        for group in strips.groups() {
            let ahead = frame.ahead(group.number * Group::TEXELS) / STRIP;
            prefetch(simd, &self.heads, ahead, 64);
            prefetch(simd, &layout.on_surface, ahead, 64);
            layout.gutters.prefetch(simd, ahead, 64);
            for strip in group.iter() {
                prefetch(simd, &self.wet, frame.ahead(strip), STRIP);
                prefetch(simd, &self.age, frame.ahead(strip), STRIP);
                entries[strip / STRIP % 64] = self.entries(simd, strip, liquids);
            }
            for (first, part) in group.rows(frame.stride) {
                // A halo may have marked a blank row.
                let Some(y) = frame.row_of(first) else {
                    continue;
                };
                let (rows_ahead, mut changed) = (2 * frame.size.x as usize, 0);
                let mut whole_row = pixels.row(y);
                for strip in part.iter() {
                    let on_surface = layout.on_surface[strip / STRIP];
                    if on_surface == 0 {
                        continue;
                    }
                    let mut row = whole_row.starting_at(strip - first);
                    row.prefetch(simd, rows_ahead);
                    let entries = &entries[strip / STRIP % 64];
                    self.shade_strip(simd, (strip, entries), liquids, on_surface, &mut row);
                    if has_halos {
                        self.shade_halos(strip, layout, liquids, &mut row);
                    }
                    changed |= 1 << ((strip - first) / STRIP);
                }
                pixels.mark_changed(y, changed);
                let gutters = layout.gutters.of(part.texels());
                pixels.copy(
                    y,
                    gutters
                        .filter(|&[source, _]| part.contains(source))
                        .map(|[source, gutter]| {
                            (
                                source - first,
                                UVec2::new(gutter as u32 & 0xffff, gutter as u32 >> 16),
                            )
                        }),
                );
            }
        }
    }

    fn shade_halos(&self, strip: usize, layout: &Layout, liquids: &[Drying], row: &mut Row) {
        for lane in ones(layout.on_surface[strip / STRIP].into())
            .filter(|lane| self.wet[strip + lane] == 0 && self.dry[strip + lane] == 0)
        {
            let halos = (0..4)
                .filter_map(|side| layout.neighbour(strip + lane, side))
                .map(|beside| self.halo_of(beside, liquids));
            row.set(lane, Shade::serum(halos.fold(0.0, f32::max)));
        }
    }

    /// Lanes off the surface are left alone, since they may be gutters.
    #[inline(always)]
    pub(super) fn shade_strip<S: Simd>(
        &self,
        simd: S,
        (strip, entries): (usize, &Entries),
        liquids: &[Drying],
        on_surface: StripMask,
        row: &mut Row,
    ) {
        let (mut left, heads) = (on_surface, self.heads[strip / STRIP]);
        while left != 0 {
            let (liquid, lanes) = match liquids.len() {
                1 => (0, left),
                _ => self.first_liquid(simd, strip, left),
            };
            let shades = liquids[liquid].look.shades();
            row.fill(
                simd,
                [lanes, heads],
                #[inline(always)]
                |lane| shades.get(entries.get(lane)),
            );
            left ^= lanes;
        }
        if self.dry_strips.contains(strip) {
            let is_bare = u16x32::from_slice(simd, &self.dry[span(strip, STRIP)]).simd_eq(0);
            for lane in ones((!is_bare).to_bitmask()) {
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
            ones(heads.into()).for_each(|lane| row.mark_head(lane));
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
