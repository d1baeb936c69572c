//! A map of a body's surface, for the game's own shaders.

use bevy::{
    asset::{RenderAssetUsages, embedded_asset, load_embedded_asset},
    core_pipeline::schedule::{Core3d, Core3dSystems},
    ecs::entity::EntityHashMap,
    math::Vec3Swizzles,
    pbr::{MeshPipeline, MeshPipelineSystems, ViewKeyCache},
    prelude::*,
    render::{
        Extract, GpuResourceAppExt, RenderApp, RenderStartup,
        render_asset::RenderAssets,
        render_resource::{
            binding_types::{texture_2d, uniform_buffer},
            *,
        },
        renderer::{RenderContext, RenderDevice, RenderQueue, ViewQuery},
        texture::{FallbackImageZero, GpuImage},
        view::ExtractedView,
    },
    shader::load_shader_library,
};

use super::{
    mirror::WaterMirror, prepare::Prepared, surface::WaveUniform, wakes::field::WakeFields,
};
use crate::render::shared::{
    extract::WaterScene,
    features::BodyFlags,
    pipeline::{BasePipeline, BodyKey, Shading},
    plan::Plan,
    textures::colour_attachment,
    view_bindings::ViewBindings,
};

/// As `height_map.wgsl` has it.
const SIDE: u32 = 384;
const FORMAT: TextureFormat = TextureFormat::R32Float;

/// Keeps an image of the surface of the [`WaterBody`](crate::WaterBody) beside it, as the tier draws it.
///
/// Bind the image with `#[texture(N, filterable = false)]`, and read it with `bevy_sluice::height_v1::water_height`.
/// It is drawn anew for each camera that sees the body, and is finest near that camera.
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice_water::*};
/// fn spawn(mut commands: Commands, mut images: ResMut<Assets<Image>>) {
///     let heights = WaterHeightMap::new(&mut images);
///     let for_materials = heights.image();
///     commands.spawn((WaterBody::sea(), heights));
/// }
/// ```
#[derive(Component, Clone, Debug)]
pub struct WaterHeightMap(Handle<Image>);

impl WaterHeightMap {
    /// Makes its image.
    pub fn new(images: &mut Assets<Image>) -> Self {
        let size = Extent3d {
            width: SIDE,
            height: SIDE + 1,
            ..default()
        };
        let mut image = Image::new_uninit(
            size,
            TextureDimension::D2,
            FORMAT,
            RenderAssetUsages::default(),
        );
        image.texture_descriptor.usage |= TextureUsages::RENDER_ATTACHMENT;
        Self(images.add(image))
    }

    /// The image. Its layout may change, so read it only through the import.
    pub fn image(&self) -> Handle<Image> {
        self.0.clone()
    }
}

#[derive(Resource, Default)]
struct Maps(EntityHashMap<AssetId<Image>>);

#[derive(Resource)]
struct HeightPipeline(BasePipeline);

pub(super) fn build(app: &mut App) {
    load_shader_library!(app, "height_v1.wgsl");
    embedded_asset!(app, "height_map.wgsl");
    app.sub_app_mut(RenderApp)
        .init_resource::<Maps>()
        .init_gpu_resource::<SpecializedRenderPipelines<HeightPipeline>>()
        .add_systems(RenderStartup, init.after(MeshPipelineSystems))
        .add_systems(ExtractSchedule, extract)
        .add_systems(Core3d, draw.before(Core3dSystems::Prepass));
}

fn init(
    mut commands: Commands,
    meshes: Res<MeshPipeline>,
    server: Res<AssetServer>,
    device: Res<RenderDevice>,
) {
    commands.insert_resource(HeightPipeline(BasePipeline::new(
        &meshes,
        &device,
        load_embedded_asset!(server.as_ref(), "height_map.wgsl"),
    )));
}

fn extract(mut maps: ResMut<Maps>, bodies: Extract<Query<(Entity, &WaterHeightMap)>>) {
    maps.0.clear();
    maps.0
        .extend(bodies.iter().map(|(body, map)| (body, map.0.id())));
}

fn layout() -> BindGroupLayoutDescriptor {
    BindGroupLayoutDescriptor::new(
        "water_heights",
        &BindGroupLayoutEntries::sequential(
            ShaderStages::FRAGMENT,
            (
                uniform_buffer::<WaveUniform>(false),
                uniform_buffer::<Vec4>(false),
                texture_2d(TextureSampleType::Float { filterable: true }),
            ),
        ),
    )
}

impl SpecializedRenderPipeline for HeightPipeline {
    type Key = BodyKey;

    fn specialize(&self, key: BodyKey) -> RenderPipelineDescriptor {
        let shading = Shading {
            label: "water_heights",
            shader: self.0.shader.clone(),
            entry_point: "fragment",
            cull_mode: None,
            blend: None,
        };
        let mut descriptor = self.0.descriptor(key, shading, &[]);
        descriptor.layout.push(layout());
        descriptor.vertex.buffers.clear();
        (descriptor.depth_stencil, descriptor.multisample) = default();
        descriptor
            .fragment
            .iter_mut()
            .for_each(|fragment| fragment.targets = vec![Some(FORMAT.into())]);
        descriptor
    }
}

fn draw(
    (viewer, views): (
        ViewQuery<Option<&WaterMirror>>,
        Query<(Entity, &ExtractedView)>,
    ),
    (maps, plan, scene, images): (
        Res<Maps>,
        Res<Plan>,
        Res<WaterScene>,
        Res<RenderAssets<GpuImage>>,
    ),
    (view_keys, view_bindings): (Res<ViewKeyCache>, Res<ViewBindings>),
    (prepared, fields, nothing): (Res<Prepared>, Res<WakeFields>, Res<FallbackImageZero>),
    (device, queue, cache): (Res<RenderDevice>, Res<RenderQueue>, Res<PipelineCache>),
    (pipeline, mut variants): (
        Res<HeightPipeline>,
        ResMut<SpecializedRenderPipelines<HeightPipeline>>,
    ),
    mut context: RenderContext,
) {
    // A mirror is drawn before its camera, and would otherwise get the map of the last frame.
    let (own, mirror) = (
        viewer.entity(),
        viewer.into_inner().filter(|_| !maps.0.is_empty()),
    );
    let served = mirror.and_then(|mirror| {
        (views.iter_many(plan.views.keys()))
            .find(|(_, view)| view.retained_view_entity.main_entity.id() == mirror.camera())
    });
    let Some((entity, view)) = served.or(views.get(own).ok()) else {
        return;
    };
    for (nth, draw) in plan.views.get(&entity).into_iter().flatten().enumerate() {
        let body = &scene.bodies[draw.body];
        let image = maps
            .0
            .get(&body.entity)
            .and_then(|&image| images.get(image));
        let Some((image, &view_key)) = image.zip(view_keys.get(&view.retained_view_entity)) else {
            continue;
        };
        let key = BodyKey {
            view: view_key,
            flags: BodyFlags::of(&body.surface).for_any_weather(),
            lanes: default(),
        };
        let id = variants.specialize(&cache, &pipeline, key);
        if cache.get_render_pipeline(id).is_none() || !view_bindings.is_ready(entity) {
            continue;
        }
        let waves = WaveUniform::new(
            &body.surface.waves,
            body.surface
                .absolute(view.world_from_view.translation().xz()),
            scene.seconds,
        );
        let mut waves = UniformBuffer::from(if scene.is_enhanced {
            waves
        } else {
            waves.flattened()
        });
        waves.write_buffer(&device, &queue);
        let wakes = (prepared.views.get(&entity)).and_then(|view| view.draws[nth].wakes.as_ref());
        let (focus, field) = match wakes.filter(|_| !body.trails.is_empty()) {
            Some((field, texture)) => {
                fields.draw(field, texture, &cache, &mut context);
                (field.focus, texture)
            }
            None => (Vec3::ONE, &nothing.texture_view),
        };
        let mut focus = UniformBuffer::from(focus.extend(0.0));
        focus.write_buffer(&device, &queue);
        let bindings = device.create_bind_group(
            "water_heights",
            &cache.get_bind_group_layout(&layout()),
            &BindGroupEntries::sequential((&waves, &focus, field)),
        );
        let mut pass = context.begin_tracked_render_pass(RenderPassDescriptor {
            label: Some("water_heights"),
            color_attachments: &[Some(colour_attachment(&image.texture_view))],
            ..default()
        });
        if view_bindings.bind(entity, &mut pass) && plan.bind(draw, Some(id), &cache, &mut pass) {
            pass.set_bind_group(2, &bindings, &[]);
            pass.draw(0..3, 0..1);
        }
    }
}
