//! Asks for the module's pipelines, and gives those that have compiled.

use bevy::{
    ecs::system::SystemParam,
    pbr::MeshPipelineKey,
    platform::collections::HashMap,
    prelude::*,
    render::render_resource::{binding_types::*, *},
};

use super::{
    super::{
        features::Features,
        pipeline::{WaterPipeline, WaterPipelineKey},
    },
    extras::ExtrasUniform,
    screen::{self, ScreenPass, ScreenPipeline},
    wave_uniform::WaveUniform,
};

pub(in crate::render) fn layout(view: MeshPipelineKey) -> BindGroupLayoutDescriptor {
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
        screen::depth_binding(view.msaa_samples()),
        texture_2d(filtered),
    );
    BindGroupLayoutDescriptor::new(
        "water_enhanced",
        &BindGroupLayoutEntries::sequential(ShaderStages::FRAGMENT, entries),
    )
}

/// By the key without its lanes.
#[derive(Resource, Default, Deref, DerefMut)]
pub(super) struct LastReady(HashMap<WaterPipelineKey, CachedRenderPipelineId>);

#[derive(SystemParam)]
pub(super) struct Pipelines<'w> {
    pub cache: Res<'w, PipelineCache>,
    water: Res<'w, WaterPipeline>,
    water_variants: ResMut<'w, SpecializedRenderPipelines<WaterPipeline>>,
    screen: Res<'w, ScreenPipeline>,
    screen_variants: ResMut<'w, SpecializedRenderPipelines<ScreenPipeline>>,
    last_ready: ResMut<'w, LastReady>,
}

impl Pipelines<'_> {
    /// While new lanes compile, the body goes on with those it had.
    pub fn water(
        &mut self,
        plain: WaterPipelineKey,
        lanes: Features,
    ) -> Option<CachedRenderPipelineId> {
        let key = WaterPipelineKey {
            features: plain.features.with(lanes.0, true),
            ..plain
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
