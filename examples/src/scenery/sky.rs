//! A sky with clouds, as a cube map.

use bevy::{
    math::{Vec3Swizzles, ops},
    prelude::*,
    render::render_resource::{TextureFormat, TextureViewDescriptor, TextureViewDimension},
};

use super::{
    Weather, ease, fractal, random,
    texture::{from_levels, from_rgb9e5, push_levels, rgb9e5},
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

const FACE_TEXELS: usize = (SIDE * SIDE) as usize;

/// Of all six faces with their mip levels.
const BYTES: usize = 6 * 4 * (4 * FACE_TEXELS / 3);

/// The texels that one step of a [`SkyMixer`] paints or mixes. Either takes about a millisecond.
const PAINTED_IN_A_STEP: usize = 1 << 12;
const MIXED_IN_A_STEP: usize = 1 << 16;

/// A weather's sky, as far as it has been painted.
struct Sky {
    weather: Weather,
    face: Vec<Vec3>,
    bytes: Vec<u8>,
}

impl Sky {
    fn new(weather: Weather) -> Self {
        Self {
            weather,
            face: Vec::new(),
            bytes: Vec::new(),
        }
    }

    fn is_painted(&self) -> bool {
        self.bytes.len() == BYTES
    }

    fn paint_some(&mut self) {
        let [centre, right, down] = FACES[6 * self.bytes.len() / BYTES];
        for index in (self.face.len() as u32..).take(PAINTED_IN_A_STEP) {
            let uv = (uvec2(index % SIDE, index / SIDE).as_vec2() + 0.5) / SIDE as f32;
            let way = centre + right * (2.0 * uv.x - 1.0) + down * (2.0 * uv.y - 1.0);
            self.face.push(self.weather.sky_toward(way.normalize()));
        }
        if self.face.len() == FACE_TEXELS {
            push_levels(&mut self.bytes, std::mem::take(&mut self.face), rgb9e5);
        }
    }
}

fn cube_map(bytes: Vec<u8>) -> Image {
    let mut image = from_levels(SIDE, 6, bytes, TextureFormat::Rgb9e5Ufloat);
    image.texture_view_descriptor = Some(TextureViewDescriptor {
        dimension: Some(TextureViewDimension::Cube),
        ..default()
    });
    image
}

/// Blends the skies of several weathers, in steps that are short enough for a frame.
pub struct SkyMixer<const N: usize> {
    skies: [Sky; N],
    /// Of the sky that is being mixed, or else of the last.
    weights: [f32; N],
    mixed: Vec<u8>,
}

impl<const N: usize> SkyMixer<N> {
    /// For a scene that starts under the first weather's sky.
    pub fn new(weathers: [Weather; N]) -> Self {
        Self {
            skies: weathers.map(Sky::new),
            weights: std::array::from_fn(|index| f32::from(index == 0)),
            mixed: Vec::new(),
        }
    }

    /// Whether the last sky that it gave has these weights.
    pub fn has_reached(&self, weights: [f32; N]) -> bool {
        self.mixed.is_empty() && self.weights == weights
    }

    /// Works toward a sky with these weights, and gives each sky that it finishes.
    pub fn step(&mut self, weights: [f32; N]) -> Option<Image> {
        if let Some(sky) = self.skies.iter_mut().find(|sky| !sky.is_painted()) {
            sky.paint_some();
            return None;
        }
        if self.has_reached(weights) {
            return None;
        }
        if self.mixed.is_empty() {
            self.weights = weights;
            self.mixed.reserve_exact(BYTES);
        }
        for index in (self.mixed.len() / 4..BYTES / 4).take(MIXED_IN_A_STEP) {
            let part =
                |(sky, weight): (&Sky, f32)| from_rgb9e5(sky.bytes.as_chunks().0[index]) * weight;
            let colour = self.skies.iter().zip(self.weights).map(part).sum();
            self.mixed.extend(rgb9e5(colour));
        }
        (self.mixed.len() == BYTES).then(|| cube_map(std::mem::take(&mut self.mixed)))
    }
}

impl Weather {
    pub(super) fn sky(&self) -> Image {
        let mut sky = Sky::new(*self);
        while !sky.is_painted() {
            sky.paint_some();
        }
        cube_map(sky.bytes)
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
