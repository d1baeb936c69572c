//! The module's pipelines, uniforms and bind group for each view that sees water.

use bevy::{
    core_pipeline::core_3d::CORE_3D_DEPTH_FORMAT,
    ecs::{entity::EntityHashMap, system::SystemParam},
    light::Skybox,
    math::Vec3Swizzles,
    pbr::ViewKeyCache,
    platform::collections::HashMap,
    prelude::*,
    render::{
        camera::ExtractedCamera,
        render_asset::RenderAssets,
        render_resource::{binding_types::*, *},
        renderer::{RenderDevice, RenderQueue},
        texture::{FallbackImage, GpuImage, TextureCache},
        view::{ExtractedView, ViewDepthTexture},
    },
};

use super::{
    super::{
        extract::WaterScene,
        features::Features,
        pipeline::{WaterPipeline, WaterPipelineKey},
        plan::Plan,
        textures,
    },
    WaterMirror,
    extras::{ExtrasUniform, Surroundings, ViewExtras},
    scene_copy::{self, CopyPipeline},
    wave_uniform::WaveUniform,
};
use crate::WaterLane;

pub(in crate::render) fn layout(samples: u32) -> BindGroupLayoutDescriptor {
    let filtered = TextureSampleType::Float { filterable: true };
    let entries = (
        uniform_buffer::<WaveUniform>(true).visibility(ShaderStages::VERTEX_FRAGMENT),
        uniform_buffer::<ExtrasUniform>(true),
        texture_2d(TextureSampleType::Float { filterable: false }),
        texture_2d(filtered),
        texture_cube(filtered),
        sampler(SamplerBindingType::Filtering),
        scene_copy::depth_binding(samples),
    );
    BindGroupLayoutDescriptor::new(
        "water_enhanced",
        &BindGroupLayoutEntries::sequential(ShaderStages::FRAGMENT, entries),
    )
}

pub(super) struct PreparedView {
    pub copy_pipeline: CachedRenderPipelineId,
    pub scene_copy: TextureView,
    pub bind_group: BindGroup,
    /// Per draw of the plan.
    pub offsets: Vec<[u32; 2]>,
}

#[derive(Resource)]
pub(super) struct Prepared {
    pub views: EntityHashMap<PreparedView>,
    waves: DynamicUniformBuffer<WaveUniform>,
    extras: DynamicUniformBuffer<ExtrasUniform>,
    sampler: Sampler,
}

pub(super) fn init(mut commands: Commands, device: Res<RenderDevice>) {
    let sampler = device.create_sampler(&textures::trilinear(AddressMode::ClampToEdge));
    commands.insert_resource(Prepared {
        views: default(),
        waves: default(),
        extras: default(),
        sampler,
    });
}

#[derive(SystemParam)]
pub(super) struct Pipelines<'w, 's> {
    cache: Res<'w, PipelineCache>,
    water: Res<'w, WaterPipeline>,
    water_variants: ResMut<'w, SpecializedRenderPipelines<WaterPipeline>>,
    copy: Res<'w, CopyPipeline>,
    copy_variants: ResMut<'w, SpecializedRenderPipelines<CopyPipeline>>,
    /// By the key without its lanes.
    last_ready: Local<'s, HashMap<WaterPipelineKey, CachedRenderPipelineId>>,
}

impl Pipelines<'_, '_> {
    /// While new lanes compile, the body goes on with those it had.
    fn water(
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
        let copy = self.copy(plain.view.msaa_samples());
        self.cache
            .get_render_pipeline(copy)
            .and(self.last_ready.get(&plain).copied())
    }

    fn copy(&mut self, samples: u32) -> CachedRenderPipelineId {
        self.copy_variants
            .specialize(&self.cache, &self.copy, samples)
    }
}

pub(super) fn prepare_views(
    views: Query<(&ExtractedView, &ExtractedCamera, Option<&Skybox>)>,
    mirrors: Query<(&WaterMirror, &ExtractedView, &ViewDepthTexture)>,
    (scene, surroundings, view_keys): (Res<WaterScene>, Res<Surroundings>, Res<ViewKeyCache>),
    (images, fallback): (Res<RenderAssets<GpuImage>>, Res<FallbackImage>),
    (device, queue): (Res<RenderDevice>, Res<RenderQueue>),
    mut plan: ResMut<Plan>,
    prepared: ResMut<Prepared>,
    mut pipelines: Pipelines,
    mut texture_cache: ResMut<TextureCache>,
) {
    let prepared = prepared.into_inner();
    prepared.views.clear();
    prepared.waves.clear();
    prepared.extras.clear();
    if !scene.is_enhanced || plan.views.is_empty() {
        return;
    }

    let mut unbound = Vec::new();
    for (&entity, draws) in &mut plan.views {
        let Ok((view, camera, skybox)) = views.get(entity) else {
            continue;
        };
        let (Some(&view_key), Some(size)) = (
            view_keys.get(&view.retained_view_entity),
            camera.physical_target_size,
        ) else {
            continue;
        };
        let eye = view.world_from_view.translation();
        let samples = view_key.msaa_samples();
        let mirror = mirrors
            .iter()
            .find(|(mirror, ..)| mirror.camera() == view.retained_view_entity.main_entity.id());
        let mirror = mirror.and_then(|(mirror, view, depth)| {
            Some((mirror, view, depth, images.get(&mirror.image)?))
        });
        let skybox = skybox.and_then(|skybox| {
            Some((
                skybox,
                images
                    .get(skybox.image.as_ref()?)
                    .filter(|image| is_cube(image))?,
            ))
        });
        let extras = ViewExtras {
            eye,
            seconds: scene.seconds,
            mirror: mirror
                .map(|(mirror, mirror_view, ..)| (mirror.level(), clip_from_eye(mirror_view, eye))),
            skybox: skybox
                .map(|(skybox, _)| (skybox.rotation, skybox.brightness * camera.exposure)),
        };

        let offsets = draws.iter_mut().map(|draw| {
            let body = &scene.bodies[draw.body];
            let (profile, extras) = (
                &body.surface.profile,
                ExtrasUniform::new(body, &extras, &surroundings),
            );
            let lanes = scene
                .lanes
                .without(WaterLane::Refinement, true)
                .without(WaterLane::Whitecaps, profile.whitecaps == 0.0)
                .without(WaterLane::Surf, profile.surf == 0.0)
                .without(WaterLane::Swimmers, !extras.has_wakes());
            let features = Features::of(&body.surface).with(Features::SKYBOX, skybox.is_some());
            draw.enhanced = pipelines.water(
                WaterPipelineKey {
                    view: view_key,
                    features,
                    is_enhanced: true,
                },
                lanes,
            );
            let waves = WaveUniform::new(&body.surface.waves, eye.xz().as_dvec2(), scene.seconds);
            [prepared.waves.push(&waves), prepared.extras.push(&extras)]
        });
        let offsets: Vec<_> = offsets.collect();
        let mut attachment = |label, size, format, sample_count| {
            let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::RENDER_ATTACHMENT;
            texture_cache
                .get(
                    &device,
                    TextureDescriptor {
                        usage,
                        sample_count,
                        ..textures::descriptor(label, size, format)
                    },
                )
                .default_view
        };
        let inputs = Inputs {
            scene_copy: attachment("water_scene_copy", size, scene_copy::FORMAT, 1),
            mirror: &mirror
                .map_or(&fallback.d2, |(.., image)| image)
                .texture_view,
            mirror_depth: match mirror {
                Some((_, _, depth, _)) => depth.view().clone(),
                None => attachment("water_no_mirror", UVec2::ONE, CORE_3D_DEPTH_FORMAT, samples),
            },
            skybox: &skybox
                .map_or(&fallback.cube, |(_, image)| image)
                .texture_view,
        };
        unbound.push((entity, samples, offsets, inputs));
    }

    // Only now, since a write may move the buffers.
    prepared.waves.write_buffer(&device, &queue);
    prepared.extras.write_buffer(&device, &queue);
    for (
        entity,
        samples,
        offsets,
        Inputs {
            scene_copy,
            mirror,
            mirror_depth,
            skybox,
        },
    ) in unbound
    {
        let entries = BindGroupEntries::sequential((
            &prepared.waves,
            &prepared.extras,
            &scene_copy,
            mirror,
            skybox,
            &prepared.sampler,
            &mirror_depth,
        ));
        let bind_group = device.create_bind_group(
            "water_enhanced",
            &pipelines.cache.get_bind_group_layout(&layout(samples)),
            &entries,
        );
        let copy_pipeline = pipelines.copy(samples);
        prepared.views.insert(
            entity,
            PreparedView {
                copy_pipeline,
                scene_copy,
                bind_group,
                offsets,
            },
        );
    }
}

struct Inputs<'a> {
    scene_copy: TextureView,
    mirror: &'a TextureView,
    mirror_depth: TextureView,
    skybox: &'a TextureView,
}

fn is_cube(image: &GpuImage) -> bool {
    image
        .texture_view_descriptor
        .as_ref()
        .is_some_and(|view| view.dimension == Some(TextureViewDimension::Cube))
}

fn clip_from_eye(view: &ExtractedView, eye: Vec3) -> Mat4 {
    let (_, rotation, translation) = view.world_from_view.to_scale_rotation_translation();
    view.clip_from_view
        * Mat4::from_quat(rotation.inverse())
        * Mat4::from_translation(eye - translation)
}
