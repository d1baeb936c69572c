//! The copy of the opaque scene's colour and depth.

use bevy::{
    asset::load_embedded_asset,
    core_pipeline::FullscreenShader,
    prelude::*,
    render::render_resource::{binding_types::*, *},
    shader::ShaderDefVal,
};

use super::super::{extract::WaterScene, plan::Plan};

/// Colour, with the depth in alpha. One texture leaves room under WebGPU's limit of 16.
pub(super) const FORMAT: TextureFormat = TextureFormat::Rgba32Float;

#[derive(Resource)]
pub(super) struct CopyPipeline {
    fullscreen: FullscreenShader,
    shader: Handle<Shader>,
}

pub(super) fn init(
    mut commands: Commands,
    fullscreen: Res<FullscreenShader>,
    server: Res<AssetServer>,
) {
    commands.insert_resource(CopyPipeline {
        fullscreen: fullscreen.clone(),
        shader: load_embedded_asset!(server.as_ref(), "shaders/copy.wgsl"),
    });
}

pub(super) fn depth_binding(samples: u32) -> BindGroupLayoutEntryBuilder {
    if samples > 1 {
        texture_depth_2d_multisampled()
    } else {
        texture_depth_2d()
    }
}

pub(super) fn layout(samples: u32) -> BindGroupLayoutDescriptor {
    let depth = depth_binding(samples);
    let entries = (
        texture_2d(TextureSampleType::Float { filterable: false }),
        depth,
    );
    BindGroupLayoutDescriptor::new(
        "water_scene_copy",
        &BindGroupLayoutEntries::sequential(ShaderStages::FRAGMENT, entries),
    )
}

impl SpecializedRenderPipeline for CopyPipeline {
    /// The view's samples per pixel.
    type Key = u32;

    fn specialize(&self, samples: u32) -> RenderPipelineDescriptor {
        let multisampled = vec![
            "MULTISAMPLED".into(),
            ShaderDefVal::UInt("SAMPLES".into(), samples),
        ];
        RenderPipelineDescriptor {
            label: Some("water_scene_copy".into()),
            layout: vec![layout(samples)],
            vertex: self.fullscreen.to_vertex_state(),
            fragment: Some(FragmentState {
                shader: self.shader.clone(),
                shader_defs: if samples > 1 {
                    multisampled
                } else {
                    Vec::new()
                },
                entry_point: Some("fragment".into()),
                targets: vec![Some(FORMAT.into())],
            }),
            ..default()
        }
    }
}

/// On the render world's copy of the camera, so that the game's own stays as it was.
pub(super) fn make_depth_readable(
    mut cameras: Query<(Entity, &mut Camera3d)>,
    scene: Res<WaterScene>,
    plan: Res<Plan>,
) {
    for (entity, mut camera) in &mut cameras {
        if scene.is_enhanced && plan.views.contains_key(&entity) {
            camera.depth_texture_usages.0 |= TextureUsages::TEXTURE_BINDING.bits();
        }
    }
}
