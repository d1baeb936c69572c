//! Texels to pixels.

mod look;
mod mips;

use std::sync::Arc;

pub(crate) use look::Look;
pub(super) use look::STAGES;
pub(super) use mips::MIP_ALIGNMENT;
pub(crate) use mips::{Pixels, mip_levels};

use super::{Grid, Layout, frame::STRIP, lanes::*, strips::ones};
use look::Shade;

/// A liquid's look, and the span over which it goes through it.
pub(crate) struct Drying {
    look: Arc<Look>,
    span: u16,
    /// In 65536ths.
    stages_per_tick: u32,
}

impl Drying {
    pub fn new(look: Arc<Look>, span: u16) -> Self {
        Self {
            look,
            span,
            stages_per_tick: ((STAGES as u32) << 16) / u32::from(span),
        }
    }

    #[inline(always)]
    fn stage(&self, age: u16) -> u8 {
        ((u32::from(age.min(self.span)) * self.stages_per_tick) >> 16) as u8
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
        unshaded.drain(|strip| {
            let on_surface = load(&layout.on_surface, strip);
            if on_surface.none() {
                return;
            }
            let mut shades = self.shade_strip(strip, liquids);
            if has_halos {
                for lane in lanes_of(on_surface)
                    .filter(|lane| self.wet[strip + lane] == 0 && self.dry[strip + lane] == 0)
                {
                    let halos = (0..4)
                        .filter_map(|side| layout.neighbour(strip + lane, side))
                        .map(|beside| self.halo_of(beside, liquids));
                    shades[lane] = Shade::serum(halos.fold(0.0, f32::max));
                }
            }
            pixels.write_strip(frame.place(strip), &shades, bits(on_surface));
            for [source, gutter] in layout.gutters.of(strip) {
                pixels.write(frame.place(gutter), shades[source - strip]);
            }
        });
        self.unshaded = unshaded;
        pixels.finish_mips();
    }

    #[inline(always)]
    fn shade_strip(&self, strip: usize, liquids: &[Drying]) -> [Shade; STRIP] {
        let (wet, ages): (Bytes, [u16; STRIP]) = (
            load(&self.wet, strip),
            bytemuck::cast(load_words(&self.age, strip)),
        );
        let mut shades = [Shade::BARE; STRIP];
        let is_wet = not_zero(wet);
        by_liquid(&self.liquid, strip, is_wet, |liquid, lanes| {
            let liquid = &liquids[liquid];
            let stages: [u8; STRIP] = std::array::from_fn(|lane| liquid.stage(ages[lane]));
            let shade = |lane: usize| liquid.look.shade(stages[lane], wet.as_array_ref()[lane]);
            if bits(lanes) == bits(is_wet) {
                // An amount of 0 is bare in every table.
                shades = std::array::from_fn(shade);
            } else {
                lanes_of(lanes).for_each(|lane| shades[lane] = shade(lane));
            }
        });
        if self.dry_strips.contains(strip) {
            for lane in lanes_of(words_not_zero(load_words(&self.dry, strip))) {
                let look = &liquids[usize::from(self.dry_liquid[strip + lane])].look;
                shades[lane] = shades[lane].over(look.dry_shade(self.dry[strip + lane]));
            }
        }
        for lane in ones(self.heads[strip / STRIP].into()) {
            shades[lane] = shades[lane].as_head();
        }
        shades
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
