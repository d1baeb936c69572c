//! The passes over the whole view: the copy of the scene before the water, and the motion vectors after it.

use bevy::{
    asset::load_embedded_asset,
    core_pipeline::{
        FullscreenShader,
        prepass::{MOTION_VECTOR_PREPASS_FORMAT, PreviousViewData},
    },
    prelude::*,
    render::{
        render_resource::{binding_types::*, *},
        view::ExtractedView,
    },
    shader::ShaderDefVal,
};

use super::transparent_layer::TransparentLayerUniform;
use crate::render::shared::{extract::WaterScene, plan::Plan};

/// Colour, depth and transparent layer in one texture, which leaves room under WebGPU's limit of 16.
pub(crate) const COPY_FORMAT: TextureFormat = TextureFormat::Rgba32Uint;

#[derive(Resource)]
pub(crate) struct ScreenPipeline {
    fullscreen: FullscreenShader,
    copy: Handle<Shader>,
    motion: Handle<Shader>,
}

/// A pass over the whole view, with the view's samples per pixel.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum ScreenPass {
    Copy(u32),
    Motion(u32),
}

#[derive(ShaderType, Clone)]
pub(crate) struct Reprojection {
    previous_clip_from_clip: Mat4,
    viewport: Vec4,
}

impl Reprojection {
    pub fn new(view: &ExtractedView, previous: &PreviousViewData, viewport: Vec4) -> Self {
        let world_from_clip =
            view.world_from_view.to_matrix().as_dmat4() * view.clip_from_view.as_dmat4().inverse();
        let previous_clip_from_world =
            previous.clip_from_view.as_dmat4() * previous.view_from_world.as_dmat4();
        Self {
            previous_clip_from_clip: (previous_clip_from_world * world_from_clip).as_mat4(),
            viewport,
        }
    }
}

pub(crate) fn init(
    mut commands: Commands,
    fullscreen: Res<FullscreenShader>,
    server: Res<AssetServer>,
) {
    commands.insert_resource(ScreenPipeline {
        fullscreen: fullscreen.clone(),
        copy: load_embedded_asset!(server.as_ref(), "copy.wgsl"),
        motion: load_embedded_asset!(server.as_ref(), "motion.wgsl"),
    });
}

pub(crate) fn depth_binding(samples: u32) -> BindGroupLayoutEntryBuilder {
    if samples > 1 {
        texture_depth_2d_multisampled()
    } else {
        texture_depth_2d()
    }
}

impl ScreenPass {
    pub fn label(self) -> &'static str {
        match self {
            Self::Copy(_) => "water_scene_copy",
            Self::Motion(_) => "water_motion",
        }
    }

    pub fn layout(self) -> BindGroupLayoutDescriptor {
        let (colour, stage) = (
            texture_2d(TextureSampleType::Float { filterable: false }),
            ShaderStages::FRAGMENT,
        );
        match self {
            Self::Copy(samples) => {
                let entries = (
                    colour,
                    depth_binding(samples),
                    colour,
                    uniform_buffer::<TransparentLayerUniform>(true),
                );
                BindGroupLayoutDescriptor::new(
                    self.label(),
                    &BindGroupLayoutEntries::sequential(stage, entries),
                )
            }
            Self::Motion(samples) => {
                let entries = (
                    texture_2d(TextureSampleType::Uint),
                    depth_binding(samples),
                    uniform_buffer::<Reprojection>(true),
                );
                BindGroupLayoutDescriptor::new(
                    self.label(),
                    &BindGroupLayoutEntries::sequential(stage, entries),
                )
            }
        }
    }
}

impl SpecializedRenderPipeline for ScreenPipeline {
    type Key = ScreenPass;

    fn specialize(&self, pass: ScreenPass) -> RenderPipelineDescriptor {
        let (samples, shader, format, count) = match pass {
            ScreenPass::Copy(samples) => (samples, &self.copy, COPY_FORMAT, 1),
            ScreenPass::Motion(samples) => {
                (samples, &self.motion, MOTION_VECTOR_PREPASS_FORMAT, samples)
            }
        };
        let multisampled = vec![
            "MULTISAMPLED".into(),
            ShaderDefVal::UInt("SAMPLES".into(), samples),
        ];
        RenderPipelineDescriptor {
            label: Some(pass.label().into()),
            layout: vec![pass.layout()],
            vertex: self.fullscreen.to_vertex_state(),
            multisample: MultisampleState { count, ..default() },
            fragment: Some(FragmentState {
                shader: shader.clone(),
                shader_defs: if samples > 1 {
                    multisampled
                } else {
                    Vec::new()
                },
                entry_point: Some("fragment".into()),
                targets: vec![Some(format.into())],
            }),
            ..default()
        }
    }
}

/// This changes the render world's copy of the camera, so that the game's own stays as it was.
pub(crate) fn make_depth_readable(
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
