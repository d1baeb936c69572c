//! The material of a coat.

use bevy::{
    mesh::UvChannel,
    pbr::{ExtendedMaterial, MaterialExtension},
    prelude::*,
    render::render_resource::AsBindGroup,
    shader::ShaderRef,
};

use crate::{WetImages, WetLayout};

pub(super) type CoatMaterial = ExtendedMaterial<StandardMaterial, Stains>;

#[derive(Asset, AsBindGroup, TypePath, Clone)]
pub(super) struct Stains {
    #[texture(100)]
    #[sampler(101)]
    albedo: Handle<Image>,
    #[texture(102)]
    metallic_roughness: Handle<Image>,
    #[texture(103)]
    mask: Handle<Image>,
    /// In x, the alpha under which the surface is cut out. The rest pads it to what WebGL asks.
    #[uniform(104)]
    cutoff: Vec4,
}

impl MaterialExtension for Stains {
    fn fragment_shader() -> ShaderRef {
        "embedded://bevy_sluice_wetmap/render/coat.wgsl".into()
    }

    fn enable_prepass() -> bool {
        false
    }

    fn enable_shadows() -> bool {
        false
    }
}

/// Takes from the material under it what a film follows: its relief, its holes and its sides.
pub(super) fn coat_over(
    base: &StandardMaterial,
    layout: &WetLayout,
    images: &WetImages,
) -> CoatMaterial {
    // The second UVs are the canvas's here.
    let in_first_uvs = |texture: &Option<Handle<Image>>, channel: &UvChannel| {
        texture.clone().filter(|_| *channel == UvChannel::Uv0)
    };
    let cutoff = match base.alpha_mode {
        AlphaMode::Mask(cutoff) => cutoff,
        AlphaMode::AlphaToCoverage => 0.5,
        // Glass takes a stain, and the clear part of a leaf's card does not.
        AlphaMode::Blend | AlphaMode::Premultiplied if base.base_color_texture.is_some() => 0.02,
        _ => 0.0,
    };
    CoatMaterial {
        base: StandardMaterial {
            base_color: base.base_color,
            base_color_texture: in_first_uvs(&base.base_color_texture, &base.base_color_channel)
                .filter(|_| cutoff > 0.0),
            normal_map_texture: in_first_uvs(&base.normal_map_texture, &base.normal_map_channel),
            occlusion_texture: in_first_uvs(&base.occlusion_texture, &base.occlusion_channel),
            flip_normal_map_y: base.flip_normal_map_y,
            uv_transform: base.uv_transform,
            double_sided: base.double_sided,
            cull_mode: base.cull_mode,
            unlit: base.unlit,
            fog_enabled: base.fog_enabled,
            // Sorted after its own surface, if that is blended too.
            depth_bias: base.depth_bias
                + if base.alpha_mode == AlphaMode::Opaque {
                    0.0
                } else {
                    0.01
                },
            alpha_mode: AlphaMode::Premultiplied,
            ..default()
        },
        extension: Stains {
            albedo: images.albedo.clone(),
            metallic_roughness: images.metallic_roughness.clone(),
            mask: layout.mask.clone(),
            cutoff: Vec4::X * cutoff,
        },
    }
}
