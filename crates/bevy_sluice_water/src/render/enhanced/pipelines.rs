//! Asks for the module's pipelines, and gives those that have compiled.

use bevy::{
    ecs::system::SystemParam,
    pbr::{MeshPipeline, MeshPipelineKey},
    platform::collections::HashMap,
    prelude::*,
    render::render_resource::{binding_types::*, *},
    render::renderer::RenderDevice,
};

use super::{
    extras::ExtrasUniform,
    scene::{ScreenPass, ScreenPipeline, depth_binding},
    spray::{self, SprayPass},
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
    spray: spray::Shaders,
    /// The shader and the bindings of each look that a game has added.
    pub looks: HashMap<AssetId<Shader>, (Handle<Shader>, BindGroupLayoutDescriptor)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct EnhancedKey {
    pub body: BodyKey,
    pub pass: Pass,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Pass {
    /// The top of the surface, with a game's look or without.
    Top(Option<AssetId<Shader>>),
    Underwater(UnderwaterPass),
    Spray(SprayPass),
}

pub(super) fn init(
    mut commands: Commands,
    meshes: Res<MeshPipeline>,
    server: Res<AssetServer>,
    device: Res<RenderDevice>,
) {
    commands.insert_resource(EnhancedPipeline {
        base: BasePipeline::new(&meshes, &device, reference_shader(&server)),
        underwater: underwater::shader(&server),
        spray: spray::shaders(&server),
        looks: default(),
    });
}

impl SpecializedRenderPipeline for EnhancedPipeline {
    type Key = EnhancedKey;

    fn specialize(&self, key: EnhancedKey) -> RenderPipelineDescriptor {
        let shading = match key.pass {
            Pass::Top(look) => Shading {
                label: "water_enhanced",
                shader: look
                    .map_or(&self.base.shader, |look| &self.looks[&look].0)
                    .clone(),
                entry_point: "fragment",
                cull_mode: Some(Face::Back),
                blend: None,
            },
            Pass::Underwater(pass) => pass.shading(self.underwater.clone()),
            Pass::Spray(pass) => pass.shading(&self.spray),
        };
        let mut descriptor = self.base.descriptor(key.body, shading, &["WATER_ENHANCED"]);
        descriptor.layout.push(layout(key.body.view));
        match key.pass {
            Pass::Top(Some(look)) => {
                let layout = self.looks[&look].1.clone();
                // If the bindings do not match the shader, wgpu's error has only this to name it by.
                descriptor.label = Some(format!("water with the look {}", layout.label).into());
                descriptor.layout.push(layout);
            }
            Pass::Underwater(pass) if pass.covers_the_view() => {
                descriptor.vertex.shader = self.underwater.clone();
                descriptor.vertex.buffers.clear();
                descriptor.depth_stencil = None;
            }
            Pass::Top(None) | Pass::Underwater(_) => {}
            Pass::Spray(pass) => pass.adapt(&mut descriptor, &self.spray),
        }
        descriptor
    }
}

/// The third bind group, which is the module's own.
pub(super) fn layout(view: MeshPipelineKey) -> BindGroupLayoutDescriptor {
    let filtered = TextureSampleType::Float { filterable: true };
    let sky = if view.contains(MeshPipelineKey::ATMOSPHERE) {
        texture_2d(filtered)
    } else {
        texture_cube(filtered)
    };
    let entries = (
        uniform_buffer::<WaveUniform>(true).visibility(ShaderStages::VERTEX_FRAGMENT),
        uniform_buffer::<ExtrasUniform>(true).visibility(ShaderStages::VERTEX_FRAGMENT),
        texture_2d(TextureSampleType::Uint),
        texture_2d(filtered),
        sky,
        sampler(SamplerBindingType::Filtering).visibility(ShaderStages::VERTEX_FRAGMENT),
        depth_binding(view.msaa_samples()),
        texture_2d(filtered).visibility(ShaderStages::VERTEX_FRAGMENT),
        texture_2d(filtered),
    );
    BindGroupLayoutDescriptor::new(
        "water_enhanced",
        &BindGroupLayoutEntries::sequential(ShaderStages::FRAGMENT, entries),
    )
}

/// The last pipeline that was ready, by its key without the lanes and the flags that come and go.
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
                flags: key.body.flags.lasting(),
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
