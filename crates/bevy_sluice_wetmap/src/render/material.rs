//! The material of a coat.
//!
//! It binds six textures, as the plainest `StandardMaterial` does, so it fits every camera that can draw one.

use bevy::{
    mesh::{MeshVertexBufferLayoutRef, UvChannel},
    pbr::{MaterialPipeline, MaterialPipelineKey, MeshPipelineKey, StandardMaterialUniform},
    prelude::*,
    render::{render_asset::RenderAssets, render_resource::*, texture::GpuImage},
    shader::ShaderRef,
};

use crate::{WetImages, WetLayout, model::Layout};

const SHADER: &str = "embedded://bevy_sluice_wetmap/render/coat.wgsl";

/// The share of a pixel's step in depth by which a coat is drawn nearer. A rasteriser may move a vertex by a 256th.
pub(super) const SLOPE_BIAS: f32 = 1.0 / 64.0;

/// A blended coat is sorted this many metres in front of its own surface.
pub(super) const SORT_BIAS: f32 = 0.01;

/// The bindings under 200 have the numbers that Bevy's shaders give them.
#[derive(Asset, AsBindGroup, TypePath, Clone)]
#[uniform(0, StandardMaterialUniform)]
#[bind_group_data(CoatKey)]
#[type_path = "bevy_sluice_wetmap::render::material"]
pub(super) struct CoatMaterial {
    surface: StandardMaterial,
    key: CoatKey,
    is_see_through: bool,
    #[texture(1)]
    #[sampler(2)]
    cut_out: Option<Handle<Image>>,
    #[texture(7)]
    #[sampler(8)]
    occlusion: Option<Handle<Image>>,
    #[texture(9)]
    #[sampler(10)]
    normal_map: Option<Handle<Image>>,
    #[texture(200)]
    #[sampler(201)]
    albedo: Handle<Image>,
    #[texture(202)]
    metallic_roughness: Handle<Image>,
    #[texture(203)]
    mask: Handle<Image>,
    #[uniform(204)]
    reading: Reading,
}

/// How the surface's textures are read, as `surface.wgsl` has it.
#[derive(ShaderType, Clone)]
struct Reading {
    /// 1 for each of the cut-out, the occlusion and the normal map that goes by the second UVs.
    second_uvs: UVec3,
    has_normal_map: u32,
    fade: Vec2,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct CoatKey {
    cull_mode: Option<Face>,
    depth_bias: i32,
    /// The device's limit for one stage of a shader.
    max_textures: u32,
}

impl From<&CoatMaterial> for CoatKey {
    fn from(material: &CoatMaterial) -> Self {
        material.key
    }
}

impl AsBindGroupShaderType<StandardMaterialUniform> for CoatMaterial {
    fn as_bind_group_shader_type(
        &self,
        images: &RenderAssets<GpuImage>,
    ) -> StandardMaterialUniform {
        self.surface.as_bind_group_shader_type(images)
    }
}

/// Whether Bevy draws a material after the opaque pass.
pub(super) fn is_see_through(material: &StandardMaterial) -> bool {
    material.specular_transmission > 0.0
        || !matches!(
            material.alpha_mode,
            AlphaMode::Opaque | AlphaMode::Mask(_) | AlphaMode::AlphaToCoverage
        )
}

/// The surface's alpha under which there is no stain, and that from which there is all of it.
pub(super) fn fade_of(base: &StandardMaterial) -> Vec2 {
    match base.alpha_mode {
        AlphaMode::Mask(cutoff) => Vec2::splat(cutoff),
        AlphaMode::AlphaToCoverage => Vec2::splat(0.5),
        // Glass takes a stain. The clear part of a leaf's card does not, and nor does a thing that has faded out.
        AlphaMode::Blend | AlphaMode::Premultiplied => vec2(0.01, 0.04),
        _ => Vec2::splat(f32::MIN),
    }
}

impl CoatMaterial {
    /// Takes from the material under it what a film follows: its relief, its holes, its sides and its baked light.
    pub fn over(
        base: &StandardMaterial,
        is_see_through: bool,
        layout: &WetLayout,
        images: &WetImages,
        max_textures: u32,
    ) -> Self {
        let fade = fade_of(base);
        let channels = [
            &base.base_color_channel,
            &base.occlusion_channel,
            &base.normal_map_channel,
        ];
        let surface = StandardMaterial {
            base_color: base.base_color,
            base_color_texture: base.base_color_texture.clone().filter(|_| fade.x > 0.0),
            occlusion_texture: base.occlusion_texture.clone(),
            normal_map_texture: base.normal_map_texture.clone(),
            flip_normal_map_y: base.flip_normal_map_y,
            uv_transform: base.uv_transform,
            double_sided: base.double_sided,
            unlit: base.unlit,
            fog_enabled: base.fog_enabled,
            lightmap_exposure: base.lightmap_exposure,
            diffuse_transmission: base.diffuse_transmission,
            depth_bias: base.depth_bias,
            ..default()
        };
        Self {
            key: CoatKey {
                cull_mode: base.cull_mode,
                depth_bias: base.depth_bias as i32,
                max_textures,
            },
            is_see_through,
            cut_out: surface.base_color_texture.clone(),
            occlusion: surface.occlusion_texture.clone(),
            normal_map: surface.normal_map_texture.clone(),
            albedo: images.albedo.clone(),
            metallic_roughness: images.metallic_roughness.clone(),
            mask: layout.mask.clone(),
            reading: Reading {
                second_uvs: channels
                    .map(|channel| u32::from(*channel == UvChannel::Uv1))
                    .into(),
                has_normal_map: surface.normal_map_texture.is_some().into(),
                fade,
            },
            surface,
        }
    }
}

impl Material for CoatMaterial {
    fn vertex_shader() -> ShaderRef {
        SHADER.into()
    }

    fn fragment_shader() -> ShaderRef {
        SHADER.into()
    }

    /// This only chooses the pass. Among the masked meshes a coat is part of the opaque picture, so water, haze and
    /// glass treat it as they do its surface.
    fn alpha_mode(&self) -> AlphaMode {
        if self.is_see_through {
            AlphaMode::Blend
        } else {
            AlphaMode::Mask(0.0)
        }
    }

    fn depth_bias(&self) -> f32 {
        self.surface.depth_bias + SORT_BIAS
    }

    fn enable_prepass() -> bool {
        false
    }

    fn enable_shadows() -> bool {
        false
    }

    fn specialize(
        _: &MaterialPipeline,
        descriptor: &mut RenderPipelineDescriptor,
        layout: &MeshVertexBufferLayoutRef,
        key: MaterialPipelineKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        let CoatKey {
            cull_mode,
            depth_bias,
            max_textures,
        } = key.bind_group_data;
        descriptor.label = Some("wet_coat".into());
        let displaced = layout
            .0
            .get_layout(&[Layout::DISPLACED.at_shader_location(8)])?;
        descriptor.vertex.buffers[0]
            .attributes
            .extend(displaced.attributes);
        descriptor.primitive.cull_mode = cull_mode.map(|face| {
            match (face, key.mesh_key.contains(MeshPipelineKey::INVERT_CULLING)) {
                (Face::Back, false) | (Face::Front, true) => Face::Back,
                _ => Face::Front,
            }
        });
        if let Some(depth) = &mut descriptor.depth_stencil {
            depth.depth_write_enabled = Some(false);
            (depth.bias.constant, depth.bias.slope_scale) = (depth_bias, SLOPE_BIAS);
        }
        let has_room = fragment_bindings(descriptor, |entry| {
            matches!(entry.ty, BindingType::Texture { .. })
        }) <= max_textures as usize;
        if !has_room {
            warn_once!(
                "a camera draws no stains: its effects leave no room among the {max_textures} textures that this GPU can bind"
            );
        }
        blend_or_skip(descriptor, has_room);
        Ok(())
    }
}

/// Has a coat's pipeline blend. With no room for its bindings, it draws nothing.
pub(super) fn blend_or_skip(descriptor: &mut RenderPipelineDescriptor, has_room: bool) {
    if !has_room {
        descriptor.layout.pop();
    }
    if let Some(fragment) = &mut descriptor.fragment {
        fragment.entry_point = Some(if has_room { "fragment" } else { "nothing" }.into());
        for target in fragment.targets.iter_mut().flatten() {
            target.blend = Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        }
    }
}

/// Arrays of bindings have a limit of their own, and are not counted.
pub(super) fn fragment_bindings(
    descriptor: &RenderPipelineDescriptor,
    is_counted: impl Fn(&BindGroupLayoutEntry) -> bool,
) -> usize {
    let entries = descriptor.layout.iter().flat_map(|group| &group.entries);
    entries
        .filter(|entry| {
            is_counted(entry)
                && entry.count.is_none()
                && entry.visibility.contains(ShaderStages::FRAGMENT)
        })
        .count()
}
