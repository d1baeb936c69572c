//! Images with mip levels, from functions.

use bevy::{
    asset::RenderAssetUsages,
    image::{ImageAddressMode, ImageSampler, ImageSamplerDescriptor},
    prelude::*,
    render::render_resource::{Extent3d, TextureDimension, TextureFormat},
};

/// Each texel's value of a square, row by row, from the UV of its centre.
pub(super) fn raster<T>(side: u32, value: impl Fn(Vec2) -> T) -> Vec<T> {
    (0..side * side)
        .map(|index| value((UVec2::new(index % side, index / side).as_vec2() + 0.5) / side as f32))
        .collect()
}

/// A repeating image of square layers, each averaged down to one texel.
pub(super) fn mipped(
    layers: Vec<Vec<Vec3>>,
    format: TextureFormat,
    encode: fn(Vec3) -> [u8; 4],
) -> Image {
    let side = layers[0].len().isqrt();
    let count = layers.len() as u32;
    let mut bytes = Vec::new();
    for texels in layers {
        push_levels(&mut bytes, texels, encode);
    }
    from_levels(side as u32, count, bytes, format)
}

/// Adds a square's texels, and those of each of its mip levels.
pub(super) fn push_levels(bytes: &mut Vec<u8>, mut texels: Vec<Vec3>, encode: fn(Vec3) -> [u8; 4]) {
    while !texels.is_empty() {
        bytes.extend(texels.iter().flat_map(|&texel| encode(texel)));
        let side = texels.len().isqrt();
        let rows = texels
            .chunks_exact(2 * side)
            .map(|pair| pair.split_at(side));
        let blocks =
            rows.flat_map(|(upper, lower)| upper.chunks_exact(2).zip(lower.chunks_exact(2)));
        texels = blocks
            .map(|(upper, lower)| (upper[0] + upper[1] + lower[0] + lower[1]) / 4.0)
            .collect();
    }
}

/// A repeating image from what [`push_levels`] gave for each layer.
pub(super) fn from_levels(side: u32, layers: u32, bytes: Vec<u8>, format: TextureFormat) -> Image {
    let size = Extent3d {
        width: side,
        height: side,
        depth_or_array_layers: layers,
    };
    let mut image = Image::new_uninit(
        size,
        TextureDimension::D2,
        format,
        RenderAssetUsages::RENDER_WORLD,
    );
    image.data = Some(bytes);
    image.texture_descriptor.mip_level_count = side.ilog2() + 1;
    let repeat = ImageAddressMode::Repeat;
    image.sampler = ImageSampler::Descriptor(ImageSamplerDescriptor {
        address_mode_u: repeat,
        address_mode_v: repeat,
        ..ImageSamplerDescriptor::linear()
    });
    image
}

/// Channels from 0 to 1, as bytes.
pub(super) fn bytes(texel: Vec3) -> [u8; 4] {
    texel
        .extend(1.0)
        .to_array()
        .map(|channel| (channel * 255.0 + 0.5) as u8)
}

/// Channels of any size, as three 9-bit numbers with one exponent.
pub(super) fn rgb9e5(texel: Vec3) -> [u8; 4] {
    let texel = texel.clamp(Vec3::splat(2e-5), Vec3::splat(6e4));
    let exponent = (texel.max_element().to_bits() >> 23) + 16 - 127;
    let scale = f32::from_bits((127 + 24 - exponent) << 23);
    let [red, green, blue] = texel
        .to_array()
        .map(|channel| ((channel * scale + 0.5) as u32).min(511));
    (red | green << 9 | blue << 18 | exponent << 27).to_le_bytes()
}

/// The channels that [`rgb9e5`] has packed.
pub(super) fn from_rgb9e5(bytes: [u8; 4]) -> Vec3 {
    let word = u32::from_le_bytes(bytes);
    let scale = f32::from_bits((127 - 24 + (word >> 27)) << 23);
    uvec3(word & 511, word >> 9 & 511, word >> 18 & 511).as_vec3() * scale
}
