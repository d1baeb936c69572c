//! Asks for the module's pipelines, and gives those that have compiled.

use bevy::{
    ecs::system::SystemParam,
    pbr::{MeshPipeline, MeshPipelineKey},
    platform::collections::HashMap,
    prelude::*,
    render::render_resource::{binding_types::*, *},
};

use super::{
    extras::ExtrasUniform,
    scene::{ScreenPass, ScreenPipeline, depth_binding},
    surface::WaveUniform,
    underwater::{self, UnderwaterPass},
};
use crate::render::{
    classic::reference_shader,
    shared::pipeline::{BasePipeline, BodyKey, Shading},
};

#[derive(Resource)]
pub(super) struct EnhancedPipeline {
    base: BasePipeline,
    underwater: Handle<Shader>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct EnhancedKey {
    pub body: BodyKey,
    /// With `None`, the pipeline draws the top of the surface.
    pub underwater: Option<UnderwaterPass>,
}

pub(super) fn init(mut commands: Commands, meshes: Res<MeshPipeline>, server: Res<AssetServer>) {
    commands.insert_resource(EnhancedPipeline {
        base: BasePipeline::new(&meshes, reference_shader(&server)),
        underwater: underwater::shader(&server),
    });
}

impl SpecializedRenderPipeline for EnhancedPipeline {
    type Key = EnhancedKey;

    fn specialize(&self, key: EnhancedKey) -> RenderPipelineDescriptor {
        let shading = match key.underwater {
            Some(pass) => pass.shading(self.underwater.clone()),
            None => Shading {
                label: "water_enhanced",
                shader: self.base.shader.clone(),
                entry_point: "fragment",
                cull_mode: Some(Face::Back),
                blend: None,
            },
        };
        let mut descriptor = self.base.descriptor(key.body, shading, &["WATER_ENHANCED"]);
        descriptor.layout.push(layout(key.body.view));
        if key.underwater.is_some_and(UnderwaterPass::covers_the_view) {
            descriptor.vertex.shader = self.underwater.clone();
            descriptor.vertex.buffers.clear();
            descriptor.depth_stencil = None;
        }
        descriptor
    }
}

/// The third bind group, which is the module's own.
pub(super) fn layout(view: MeshPipelineKey) -> BindGroupLayoutDescriptor {
    let filtered = TextureSampleType::Float { filterable: true };
    let entries = (
        uniform_buffer::<WaveUniform>(true).visibility(ShaderStages::VERTEX_FRAGMENT),
        uniform_buffer::<ExtrasUniform>(true),
        texture_2d(TextureSampleType::Uint),
        texture_2d(filtered),
        if view.contains(MeshPipelineKey::ATMOSPHERE) {
            texture_2d(filtered)
        } else {
            texture_cube(filtered)
        },
        sampler(SamplerBindingType::Filtering),
        depth_binding(view.msaa_samples()),
        texture_2d(filtered),
    );
    BindGroupLayoutDescriptor::new(
        "water_enhanced",
        &BindGroupLayoutEntries::sequential(ShaderStages::FRAGMENT, entries),
    )
}

/// The last pipeline that was ready, by its key without the lanes.
#[derive(Resource, Default, Deref, DerefMut)]
pub(super) struct LastReady(HashMap<EnhancedKey, CachedRenderPipelineId>);

#[derive(SystemParam)]
pub(super) struct Pipelines<'w> {
    pub cache: Res<'w, PipelineCache>,
    water: Res<'w, EnhancedPipeline>,
    water_variants: ResMut<'w, SpecializedRenderPipelines<EnhancedPipeline>>,
    screen: Res<'w, ScreenPipeline>,
    screen_variants: ResMut<'w, SpecializedRenderPipelines<ScreenPipeline>>,
    last_ready: ResMut<'w, LastReady>,
}

impl Pipelines<'_> {
    /// While new lanes compile, the body goes on with those it had.
    pub fn water(&mut self, key: EnhancedKey) -> Option<CachedRenderPipelineId> {
        let plain = EnhancedKey {
            body: BodyKey {
                lanes: default(),
                ..key.body
            },
            ..key
        };
        let wanted = self
            .water_variants
            .specialize(&self.cache, &self.water, key);
        if self.cache.get_render_pipeline(wanted).is_some() {
            self.last_ready.insert(plain, wanted);
        }
        self.last_ready.get(&plain).copied()
    }

    pub fn screen(&mut self, pass: ScreenPass) -> Option<RenderPipeline> {
        let id = self
            .screen_variants
            .specialize(&self.cache, &self.screen, pass);
        self.cache.get_render_pipeline(id).cloned()
    }
}
