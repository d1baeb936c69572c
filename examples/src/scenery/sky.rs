//! A sky with clouds, as a cube map.

use bevy::{
    math::{Vec3Swizzles, ops},
    prelude::*,
    render::render_resource::{TextureFormat, TextureViewDescriptor, TextureViewDimension},
};

use super::{
    Weather, ease, fractal, random,
    texture::{mipped, raster, rgb9e5},
};

const SIDE: u32 = 512;

/// Each face's centre, right and down, in wgpu's order. A cube map is left-handed, so Z is flipped.
const FACES: [[Vec3; 3]; 6] = [
    [Vec3::X, Vec3::Z, Vec3::NEG_Y],
    [Vec3::NEG_X, Vec3::NEG_Z, Vec3::NEG_Y],
    [Vec3::Y, Vec3::X, Vec3::NEG_Z],
    [Vec3::NEG_Y, Vec3::X, Vec3::Z],
    [Vec3::NEG_Z, Vec3::X, Vec3::NEG_Y],
    [Vec3::Z, Vec3::NEG_X, Vec3::NEG_Y],
];

/// The texels of a sky's six faces.
pub struct Sky(Vec<Vec<Vec3>>);

impl Sky {
    /// At `share` of the way to another.
    pub fn blend(&self, other: &Self, share: f32) -> Self {
        let face = |(ours, theirs): (&Vec<Vec3>, &Vec<Vec3>)| {
            let pairs = ours.iter().zip(theirs);
            pairs.map(|(from, &to)| from.lerp(to, share)).collect()
        };
        Self(self.0.iter().zip(&other.0).map(face).collect())
    }

    pub(super) fn cube_map(self) -> Image {
        let mut image = mipped(self.0, TextureFormat::Rgb9e5Ufloat, rgb9e5);
        image.texture_view_descriptor = Some(TextureViewDescriptor {
            dimension: Some(TextureViewDimension::Cube),
            ..default()
        });
        image
    }
}

impl Weather {
    /// Paints its sky.
    pub fn sky(&self) -> Sky {
        let face = |[centre, right, down]: [Vec3; 3]| {
            raster(SIDE, |uv| {
                self.sky_toward(
                    (centre + right * (2.0 * uv.x - 1.0) + down * (2.0 * uv.y - 1.0)).normalize(),
                )
            })
        };
        Sky(FACES.map(face).into())
    }

    /// The colour after exposure.
    fn sky_toward(&self, way: Vec3) -> Vec3 {
        let to_sun = self.to_sun.normalize();
        let from_sun = way.distance(to_sun);
        let height = way.y.max(0.0);
        let aureole = self.glow
            * (ops::exp(-from_sun * 2.4) * (0.3 + 0.7 * ops::exp(-height * 5.0))
                + 1.2 * ops::exp(-from_sun * 13.0));
        let mut sky = self.zenith.lerp(self.horizon, ops::exp(-height * 5.5)) + aureole;
        if way.y < 0.004 {
            return sky;
        }
        sky += self.sunlight.normalize() * self.disc * ease(0.016, 0.011, from_sun);
        let star = (way * 300.0).as_ivec3();
        sky += self.stars
            * ease(0.0, 0.25, height)
            * ease(0.9975, 1.0, random(star.x + 977 * star.y, star.z));

        // Clouds lie on a gentle dome, so they crowd toward the horizon without turning into lines.
        let on_dome = way.xz() / (way.y + 0.11) * 1.15 + 31.0;
        let cleared = self.clearing * ease(0.3, 0.0, from_sun);
        let thickness = |place: Vec2, layers| {
            fractal(place, layers) + 0.6 * fractal(place * 0.27, 1) + 2.0 * self.cloud_cover
                - 1.15
                - cleared
        };
        let here = thickness(on_dome, 6);
        if here <= 0.0 {
            return sky;
        }
        // Lit where the way to the sun, which is toward it and upward, leads out of the cloud.
        let sunward = thickness(on_dome + 0.1 * to_sun.xz() - 0.09 * way.xz(), 4);
        let lit = (0.72 + 1.1 * (here - sunward) - 0.45 * here.min(1.2)).clamp(0.0, 1.0);
        let cloud = self.cloud_shade.lerp(self.cloud_light, lit)
            + aureole * (0.3 + 1.4 * ease(0.7, 0.0, here));
        sky.lerp(cloud, ease(0.0, 0.4, here) * ease(0.004, 0.11, way.y))
    }
}
