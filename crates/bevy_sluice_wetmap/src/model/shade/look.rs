//! A liquid's pixels for every amount and age, as a table.

use bevy::{math::ops, prelude::*};
use bloodstain::dry::{Appearance, DRY_REF_AREA_M2, DRY_REF_TICKS, appearance_with_fresh};

use bytemuck::{Pod, Zeroable, cast};
use fearless_simd::{prelude::*, u8x16, u16x8};

use crate::{WetSettings, liquids::LiquidKind};

/// Steps of the drying timeline. Colour moves by about one level in each.
pub(crate) const STAGES: usize = 63;

/// The amount at which a film covers two thirds of its texel.
const COVERING_AMOUNT: f32 = 30.0;

/// The absorbency of a surface that darkens by two thirds of what its liquid can do.
const POROUS: f32 = 0.1;

/// Dried serum, in sRGB.
const SERUM: Vec3 = Vec3::new(0.80, 0.68, 0.42);

/// A texel's two pixels, as [`WetImages`](crate::WetImages) describes them.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Shade {
    pub albedo: [u8; 4],
    pub metallic_roughness: [u8; 4],
}

fn byte(share: f32) -> u8 {
    (share * 255.0 + 0.5) as u8
}

impl Shade {
    pub const BARE: Self = Self {
        albedo: [0; 4],
        metallic_roughness: [0, u8::MAX, 0, 0],
    };

    /// `light` is the linear colour that the film gives back, and `hiding` the share of the surface's that it does not.
    fn new(light: Vec3, hiding: f32, roughness: f32, cover: f32) -> Self {
        let [red, green, blue] = (light * cover)
            .to_array()
            .map(|linear| byte(Srgba::gamma_function_inverse(linear)));
        Self {
            albedo: [red, green, blue, byte(hiding * cover)],
            metallic_roughness: [byte(cover), byte(1.0 - (1.0 - roughness) * cover), 0, 0],
        }
    }

    pub(super) fn serum(halo: f32) -> Self {
        if halo > 0.0 {
            Self::new(linear(SERUM) * 0.4, 0.4, 0.8, halo)
        } else {
            Self::BARE
        }
    }

    /// Both pixels go through one vector, whose lanes are: colour, alpha, cover, gloss and two that are 0.
    #[inline(always)]
    pub(in crate::model) fn over<S: Simd>(self, simd: S, under: Self) -> Self {
        let gloss = u16x8::simd_from(simd, [0, 0, 0, 0, 0, 255, 0, 0]);
        let colour = u16x8::simd_from(simd, [!0, !0, !0, 0, 0, 0, 0, 0]);
        let (top, bottom) =
            simd.widen_u8x16(u8x16::simd_from(simd, cast::<_, [u8; 16]>([self, under])));
        let (seen, open) = (
            256 - u16::from(self.albedo[3]),
            256 - u16::from(self.metallic_roughness[0]),
        );
        // Colour is stored as about the root of light. So it is dimmed by a root, and adds as the sides of a
        // right triangle do: the longer, and three eighths of the shorter.
        let dimmed = ROOTS[usize::from(seen)];
        let (top, bottom) = (
            top ^ gloss,
            ((bottom ^ gloss)
                * u16x8::simd_from(simd, [dimmed, dimmed, dimmed, seen, open, open, 0, 0]))
                >> 8,
        );
        let sum = (top + bottom - (((top.min(bottom) * 5) >> 3) & colour)).min(255) ^ gloss;
        cast::<_, [Self; 2]>(simd.relaxed_narrow_u16x8(sum, sum).to_array())[0]
    }
}

/// The square roots of shares, both in 256ths.
static ROOTS: [u16; 257] = {
    let (mut roots, mut share) = ([0; 257], 0_usize);
    while share <= 256 {
        roots[share] = (256 * share).isqrt() as u16;
        share += 1;
    }
    roots
};

fn linear(srgb: Vec3) -> Vec3 {
    srgb.map(Srgba::gamma_function)
}

/// A look's table, which a loop can keep in a register.
#[derive(Clone, Copy)]
pub(super) struct Shades<'a>(&'a [[Shade; 256]; STAGES + 1]);

impl Shades<'_> {
    /// `entry` has the stage in its high byte, and the amount in its low one.
    #[inline(always)]
    pub fn get(self, entry: u16) -> Shade {
        self.0.as_flattened()[usize::from(entry) % (256 * (STAGES + 1))]
    }
}

pub(crate) struct Look {
    /// The pixels, by stage, then by amount.
    shades: Box<[[Shade; 256]; STAGES + 1]>,
    halos: [f32; STAGES + 1],
}

impl Look {
    pub fn new(kind: &LiquidKind, settings: &WetSettings) -> Self {
        let blood = settings.blood();
        let appearance = |stage: usize| match kind.clots {
            true => appearance_with_fresh(
                stage as u32 * DRY_REF_TICKS / STAGES as u32,
                60,
                DRY_REF_AREA_M2,
                &blood,
                kind.colour.to_array(),
            ),
            false => {
                let dryness = ease(0.15, 1.0, stage as f32 / STAGES as f32);
                let srgb = kind.colour.lerp(kind.dry_colour, dryness).to_array();
                Appearance {
                    srgb,
                    roughness: kind.roughness.lerp(kind.dry_roughness, dryness),
                    rim: 0.0,
                    halo: 0.0,
                    craquelure: 0.0,
                }
            }
        };
        let darkening = kind.darkening * (1.0 - ops::exp(-settings.clamped().absorbency / POROUS));
        let row = |stage: usize| {
            let now = appearance(stage);
            let colour = linear(now.srgb.into());
            // The body of a stain keeps its gloss longer than its fringe does.
            let body_roughness = appearance(stage * stage / STAGES).roughness;
            let left = if kind.evaporates {
                1.0 - ease(0.5, 1.0, stage as f32 / STAGES as f32)
            } else {
                1.0
            };
            std::array::from_fn(|amount| {
                let amount = amount as f32;
                // A thick film absorbs more. The thin fringe of a stain is its rim, where solids gather and dry first.
                let (depth, rim) = (
                    amount / (amount + 90.0),
                    now.rim * (1.0 - ease(15.0, 50.0, amount)),
                );
                let opacity = kind.opacity
                    * (1.0 - kind.translucency * (1.0 - ease(0.0, 110.0, amount)) * (1.0 - rim));
                let light = colour
                    * opacity
                    * (1.0 - 2.6 * kind.translucency * depth).max(0.1)
                    * (1.0 - 0.5 * rim);
                let roughness = now
                    .roughness
                    .lerp(body_roughness, ease(20.0, 60.0, amount))
                    .lerp(1.0, now.craquelure * ease(30.0, 70.0, amount));
                Shade::new(
                    light,
                    1.0 - (1.0 - opacity) * (1.0 - darkening),
                    roughness,
                    left * (1.0 - ops::exp(-amount / COVERING_AMOUNT)),
                )
            })
        };
        let shades: Box<[[Shade; 256]]> = (0..=STAGES).map(row).collect();
        Self {
            shades: shades
                .try_into()
                .ok()
                .expect("there is a row for each stage"),
            halos: std::array::from_fn(|stage| appearance(stage).halo),
        }
    }

    #[inline(always)]
    pub(super) fn shades(&self) -> Shades<'_> {
        Shades(&self.shades)
    }

    #[inline(always)]
    pub(super) fn dry_shade(&self, amount: u16) -> Shade {
        self.shades[STAGES][usize::from(amount.min(255))]
    }

    pub(super) fn halo(&self, stage: u8) -> f32 {
        self.halos[usize::from(stage)]
    }

    pub(super) fn has_halo(&self) -> bool {
        self.halos[STAGES] > 0.0
    }
}

fn ease(from: f32, to: f32, value: f32) -> f32 {
    SmoothStepCurve.sample_clamped((value - from) / (to - from))
}
