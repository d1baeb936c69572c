//! Texels to pixels.

use bevy::math::{UVec2, Vec2, Vec3};
use bloodstain::dry::{Appearance, DRY_REF_AREA_M2, DRY_REF_TICKS, appearance};

use super::{grid::Grid, layout::NONE, texel::Texel, tiles::texels_of};
use crate::WetSettings;

/// Steps of the drying timeline. No channel moves by more than a level or two in one.
const STAGES: usize = 256;

/// The amount that hides half of the surface under it.
const HALF_OPAQUE_AMOUNT: f32 = 14.0;

/// Dried serum, in sRGB.
const SERUM: Vec3 = Vec3::new(0.80, 0.68, 0.42);

/// The side of a flake of cracked blood.
const FLAKE_TEXELS: f32 = 7.0;

/// Blood's look along its drying, for one span and humidity.
pub(crate) struct Look {
    span: u16,
    stages: Vec<Appearance>,
}

/// Two RGBA pictures of a canvas's size.
pub(crate) struct Pixels<'a> {
    pub albedo: &'a mut [[u8; 4]],
    pub metallic_roughness: &'a mut [[u8; 4]],
}

/// A layer's colour in sRGB, how much it hides, and its perceptual roughness.
#[derive(Clone, Copy)]
struct Coat {
    colour: Vec3,
    opacity: f32,
    roughness: f32,
}

impl Coat {
    fn over(self, under: Self) -> Self {
        let opacity = self.opacity + under.opacity * (1.0 - self.opacity);
        let share = if opacity > 0.0 {
            self.opacity / opacity
        } else {
            1.0
        };
        Self {
            colour: under.colour.lerp(self.colour, share),
            opacity,
            roughness: under.roughness + (self.roughness - under.roughness) * share,
        }
    }

    fn bytes(self) -> ([u8; 4], [u8; 4]) {
        let byte = |value: f32| (value * 255.0 + 0.5) as u8;
        (
            self.colour.extend(self.opacity).to_array().map(byte),
            [0, byte(self.roughness), 0, u8::MAX],
        )
    }
}

impl Look {
    pub fn new(settings: &WetSettings) -> Self {
        let blood = settings.blood();
        let age_at = |stage: usize| stage as u32 * DRY_REF_TICKS / STAGES as u32;
        Self {
            span: settings.rates().span,
            stages: (0..=STAGES)
                .map(|stage| appearance(age_at(stage), 60, DRY_REF_AREA_M2, &blood))
                .collect(),
        }
    }

    /// A bare texel. It has blood's colour, so that filtering draws no dark fringe round a stain.
    pub fn bare() -> ([u8; 4], [u8; 4]) {
        ([70, 10, 8, 0], [0, 128, 0, u8::MAX])
    }

    fn at_age(&self, age: u16) -> &Appearance {
        &self.stages[usize::from(age.min(self.span)) * STAGES / usize::from(self.span)]
    }

    fn dry(&self) -> &Appearance {
        &self.stages[STAGES]
    }

    /// How strong a halo a texel casts on the bare texels beside it.
    fn halo(&self, texel: Texel) -> f32 {
        match texel {
            Texel { dry: 1.., .. } => self.dry().halo,
            Texel { wet: 1.., age, .. } => self.at_age(age).halo,
            _ => 0.0,
        }
    }

    fn film(&self, amount: f32, stage: &Appearance, is_rim: bool, place: UVec2) -> Coat {
        // A thick film absorbs more, and solids gather where the rim dries first.
        let depth = amount / (amount + 90.0);
        let rim = if is_rim { stage.rim } else { 0.0 };
        let crack = if stage.craquelure > 0.0 {
            stage.craquelure * depth * crack(place)
        } else {
            0.0
        };
        let hidden = amount / (amount + HALF_OPAQUE_AMOUNT);
        Coat {
            colour: Vec3::from(stage.srgb) * (1.0 - 0.6 * depth) * (1.0 - 0.3 * rim),
            opacity: hidden * (2.0 - hidden) * (1.0 - crack),
            roughness: stage.roughness + (self.dry().roughness - stage.roughness) * rim,
        }
    }

    fn shade(&self, texel: Texel, beside: [Texel; 4], place: UVec2) -> ([u8; 4], [u8; 4]) {
        if texel == Texel::default() {
            let halo = beside
                .iter()
                .fold(0.0, |most: f32, &other| most.max(self.halo(other)));
            let serum = Coat {
                colour: SERUM,
                opacity: 0.6 * halo,
                roughness: self.dry().roughness,
            };
            return if halo > 0.0 {
                serum.bytes()
            } else {
                Self::bare()
            };
        }
        let is_rim = beside.contains(&Texel::default());
        let wet = self.film(texel.wet.into(), self.at_age(texel.age), is_rim, place);
        match texel.dry {
            0 => wet.bytes(),
            dry => wet
                .over(self.film(dry.into(), self.dry(), is_rim, place))
                .bytes(),
        }
    }
}

/// 1 on the border between two flakes, and 0 within one.
fn crack(place: UVec2) -> f32 {
    let point = place.as_vec2() / FLAKE_TEXELS + 1.0;
    let mut nearest = [f32::MAX; 2];
    for corner in (0..9).map(|n| point.as_uvec2() + UVec2::new(n % 3, n / 3) - 1) {
        let hash = (corner.x.wrapping_mul(0x9e37_79b1) ^ corner.y.wrapping_mul(0x85eb_ca77))
            .wrapping_mul(0xc2b2_ae3d);
        let centre =
            corner.as_vec2() + Vec2::new((hash >> 24) as f32, (hash >> 16 & 255) as f32) / 256.0;
        let distance = point.distance(centre);
        nearest = [
            nearest[0].min(distance),
            nearest[1].min(nearest[0].max(distance)),
        ];
    }
    (1.0 - (nearest[1] - nearest[0]) * FLAKE_TEXELS).max(0.0)
}

impl Grid {
    /// Brings the pictures up to date with the tiles that changed.
    pub fn shade(&mut self, look: &Look, pixels: Pixels) {
        self.shown.0 = true;
        let (layout, texels) = (&self.layout, &self.texels);
        let mut shade = |index: usize| {
            let place = layout.place_of(index);
            if place.cmplt(layout.size()).all() {
                let beside = layout.neighbours[index]
                    .map(|other| texels.get(other as usize).copied().unwrap_or_default());
                let at = (place.y * layout.size().x + place.x) as usize;
                (pixels.albedo[at], pixels.metallic_roughness[at]) =
                    look.shade(texels[index], beside, place);
            }
        };
        self.unshaded_tiles.drain(|tile| {
            for index in texels_of(tile) {
                shade(index);
                // Rim and halo reach one texel into the next tile.
                for other in layout.neighbours[index] {
                    if other != NONE && !texels_of(tile).contains(&(other as usize)) {
                        shade(other as usize);
                    }
                }
            }
        });
    }
}
