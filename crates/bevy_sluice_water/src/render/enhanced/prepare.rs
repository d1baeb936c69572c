//! The module's pipelines, uniforms and textures for each view that sees water.

use std::ops::Range;

use bevy::{
    camera::MainPassResolutionOverride,
    core_pipeline::{
        core_3d::{CORE_3D_DEPTH_FORMAT, Transparent3d},
        oit::OrderIndependentTransparencySettings,
        prepass::{MotionVectorPrepass, PreviousViewData},
    },
    ecs::{entity::EntityHashMap, query::QueryData, system::SystemParam},
    math::Vec3Swizzles,
    pbr::{MeshPipelineKey, ViewKeyCache, resources::AtmosphereTextures},
    prelude::*,
    render::{
        camera::ExtractedCamera,
        render_asset::RenderAssets,
        render_phase::ViewSortedRenderPhases,
        render_resource::*,
        renderer::{RenderDevice, RenderQueue},
        texture::{FallbackImage, FallbackImageZero, GpuImage, TextureCache},
        view::{ExtractedView, ViewDepthTexture},
    },
};

use super::{
    extras::{ExtrasUniform, ViewExtras},
    lava::LavaPeak,
    light::Skies,
    look::Looks,
    mirror::WaterMirror,
    pipelines::{EnhancedKey, Pass, Pipelines},
    scene::{
        COPY_FORMAT, Reprojection, ScreenPass,
        transparent_layer::{self, TransparentLayerUniform},
    },
    spray::{self, Bursts, SprayPass},
    surface::{WaveUniform, ripples},
    underwater::UnderwaterPass,
    wakes::{
        ExtractedMarks,
        field::{self as wake_field, WakeField, WakeFields},
    },
};
use crate::WaterLane;
use crate::render::shared::{
    extract::WaterScene,
    features::BodyFlags,
    patches,
    pipeline::BodyKey,
    plan::{Draw, Plan},
    submersion::CameraSubmersion,
    textures,
};

pub(super) struct PreparedView {
    pub key: MeshPipelineKey,
    /// The pipelines of the two screen passes, each with the offset of its uniform.
    pub copy: (RenderPipeline, u32),
    pub motion: Option<(RenderPipeline, u32)>,
    pub scene_copy: TextureView,
    pub layer: Option<TransparentLayer>,
    pub mirror: TextureView,
    pub mirror_depth: TextureView,
    pub sky: TextureView,
    /// One entry for each draw of the plan.
    pub draws: Vec<PreparedDraw>,
}

pub(super) struct TransparentLayer {
    pub batches: Vec<Range<usize>>,
    pub texture: TextureView,
    pub multisampled: Option<TextureView>,
}

pub(super) struct PreparedDraw {
    pub offsets: [u32; 2],
    pub wakes: Option<(WakeField, TextureView)>,
    /// The underside, the dimming and the glow, if the lens is in this body.
    pub dive: Option<[CachedRenderPipelineId; 3]>,
    /// The dimming and the glow of transparent things, if there are any then.
    pub glass: Option<[CachedRenderPipelineId; 2]>,
    pub look: Option<BindGroup>,
    /// Each pass over the crests that the wind needs, and its number of sprites.
    pub crest_spray: [Option<(CachedRenderPipelineId, u32)>; SprayPass::ON_CRESTS.len()],
    pub splashes: Option<(CachedRenderPipelineId, Range<u32>)>,
}

#[derive(Resource)]
pub(super) struct Prepared {
    pub views: EntityHashMap<PreparedView>,
    pub waves: DynamicUniformBuffer<WaveUniform>,
    pub extras: DynamicUniformBuffer<ExtrasUniform>,
    pub layers: DynamicUniformBuffer<TransparentLayerUniform>,
    pub reprojections: DynamicUniformBuffer<Reprojection>,
    pub splashes: RawBufferVec<spray::Instance>,
    /// It is made when the first water is seen.
    pub ripples: Option<TextureView>,
}

impl Default for Prepared {
    fn default() -> Self {
        Self {
            views: default(),
            waves: default(),
            extras: default(),
            layers: default(),
            reprojections: default(),
            splashes: RawBufferVec::new(BufferUsages::VERTEX),
            ripples: None,
        }
    }
}

#[derive(QueryData)]
pub(super) struct Viewer {
    view: &'static ExtractedView,
    camera: &'static ExtractedCamera,
    resolution: Option<&'static MainPassResolutionOverride>,
    atmosphere: Option<&'static AtmosphereTextures>,
    previous: Option<&'static PreviousViewData>,
    has_motion_vectors: Has<MotionVectorPrepass>,
    /// Its transparent things go to a buffer of Bevy's, whatever the target.
    has_oit: Has<OrderIndependentTransparencySettings>,
}

#[derive(SystemParam)]
pub(super) struct Preparer<'w, 's> {
    scene: Res<'w, WaterScene>,
    marks: Res<'w, ExtractedMarks>,
    lava_peak: Res<'w, LavaPeak>,
    skies: Res<'w, Skies>,
    looks: Res<'w, Looks>,
    bursts: Res<'w, Bursts>,
    mirrors: Query<
        'w,
        's,
        (
            &'static WaterMirror,
            &'static ExtractedView,
            &'static ViewDepthTexture,
        ),
    >,
    view_keys: Res<'w, ViewKeyCache>,
    transparent: Res<'w, ViewSortedRenderPhases<Transparent3d>>,
    images: Res<'w, RenderAssets<GpuImage>>,
    fallback: Res<'w, FallbackImage>,
    nothing: Res<'w, FallbackImageZero>,
    device: Res<'w, RenderDevice>,
    texture_cache: ResMut<'w, TextureCache>,
    pipelines: Pipelines<'w>,
    prepared: ResMut<'w, Prepared>,
    wake_fields: ResMut<'w, WakeFields>,
}

pub(super) fn prepare_views(
    viewers: Query<Viewer>,
    mut plan: ResMut<Plan>,
    mut preparer: Preparer,
    queue: Res<RenderQueue>,
) {
    let prepared = &mut *preparer.prepared;
    prepared.views.clear();
    prepared.waves.clear();
    prepared.extras.clear();
    prepared.layers.clear();
    prepared.reprojections.clear();
    prepared.splashes.clear();
    preparer.wake_fields.clear();
    if !preparer.scene.is_enhanced || plan.views.is_empty() {
        return;
    }
    for (&entity, draws) in &mut plan.views {
        let view = viewers
            .get(entity)
            .ok()
            .and_then(|viewer| preparer.view(&viewer, draws));
        preparer
            .prepared
            .views
            .extend(view.map(|view| (entity, view)));
    }
    let (prepared, device) = (&mut *preparer.prepared, &preparer.device);
    prepared.waves.write_buffer(device, &queue);
    prepared.extras.write_buffer(device, &queue);
    prepared.layers.write_buffer(device, &queue);
    prepared.reprojections.write_buffer(device, &queue);
    prepared.splashes.write_buffer(device, &queue);
    prepared.ripples.get_or_insert_with(|| {
        textures::mipped("water_ripples", &ripples::mip_chain(), device, &queue)
    });
    preparer
        .wake_fields
        .upload(device, &queue, &preparer.pipelines.cache);
}

impl Preparer<'_, '_> {
    fn view(&mut self, viewer: &ViewerItem, draws: &mut [Draw]) -> Option<PreparedView> {
        let ViewerItem { view, camera, .. } = *viewer;
        let (key, size) = (
            *self.view_keys.get(&view.retained_view_entity)?,
            camera.physical_target_size?,
        );
        let (eye, samples) = (view.world_from_view.translation(), key.msaa_samples());
        let viewport = Vec4::from((
            view.viewport.xy().as_vec2(),
            viewer
                .resolution
                .map_or(view.viewport.zw(), |size| size.0)
                .as_vec2(),
        ));

        let mirror = (self.mirrors.iter())
            .find(|(mirror, ..)| mirror.camera() == view.retained_view_entity.main_entity.id())
            .and_then(|(mirror, view, depth)| {
                Some((mirror, view, depth, self.images.get(&mirror.image)?))
            });
        let skybox =
            (self.skies.get(&view.retained_view_entity.main_entity.id())).and_then(|sky| {
                Some((
                    sky,
                    self.images.get(sky.image).filter(|image| is_cube(image))?,
                ))
            });
        let extras = ViewExtras {
            eye,
            seconds: self.scene.seconds,
            rain: self.scene.rain,
            mesh_spacing: patches::spacing(self.scene.finest_level()),
            mirror: mirror
                .map(|(mirror, mirror_view, ..)| (mirror.level(), clip_from_eye(mirror_view, eye))),
            skybox: skybox
                .map(|(skybox, _)| (skybox.rotation, skybox.brightness * camera.exposure)),
        };
        let sky = match key.contains(MeshPipelineKey::ATMOSPHERE) {
            true => viewer
                .atmosphere
                .map_or(&self.nothing.texture_view, |tables| {
                    &tables.sky_view_lut.default_view
                }),
            false => {
                &skybox
                    .map_or(&self.fallback.cube, |(_, image)| image)
                    .texture_view
            }
        }
        .clone();
        let mirror_depth = mirror.map(|(_, _, depth, _)| depth.view().clone());
        let mirror = mirror
            .map_or(&self.fallback.d2, |(.., image)| image)
            .texture_view
            .clone();

        let copy = self.pipelines.screen(ScreenPass::Copy(samples));
        let phase = self
            .transparent
            .get(&view.retained_view_entity)
            .filter(|_| !viewer.has_oit);
        let (batches, layers) = phase.map_or_else(default, |phase| {
            transparent_layer::find(phase, view, viewport, draws, &self.scene)
        });
        let prepared_draws = draws
            .iter_mut()
            .map(|draw| self.draw(draw, view, key, &extras, !batches.is_empty()))
            .collect();
        let Some(copy) = copy else {
            draws.iter_mut().for_each(|draw| draw.enhanced = None);
            return None;
        };
        let motion = viewer
            .previous
            .filter(|_| viewer.has_motion_vectors)
            .and_then(|previous| {
                let offset = self
                    .prepared
                    .reprojections
                    .push(&Reprojection::new(view, previous, viewport));
                Some((self.pipelines.screen(ScreenPass::Motion(samples))?, offset))
            });
        Some(PreparedView {
            key,
            copy: (copy, self.prepared.layers.push(&layers)),
            motion,
            scene_copy: self.attachment("water_scene_copy", size, COPY_FORMAT, 1),
            layer: (!batches.is_empty()).then(|| TransparentLayer {
                batches,
                texture: self.attachment("water_transparent_layer", size, key.target_format(), 1),
                multisampled: (samples > 1).then(|| {
                    self.attachment(
                        "water_transparent_layer",
                        size,
                        key.target_format(),
                        samples,
                    )
                }),
            }),
            mirror,
            mirror_depth: mirror_depth.unwrap_or_else(|| {
                self.attachment("water_no_mirror", UVec2::ONE, CORE_3D_DEPTH_FORMAT, samples)
            }),
            sky,
            draws: prepared_draws,
        })
    }

    fn draw(
        &mut self,
        draw: &mut Draw,
        view: &ExtractedView,
        key: MeshPipelineKey,
        extras: &ViewExtras,
        has_glass: bool,
    ) -> PreparedDraw {
        let body = &self.scene.bodies[draw.body];
        let field = self
            .wake_fields
            .push(&self.marks, (body, draw.mesh_detail), view, &self.scene);
        let profile = &body.surface.profile;
        let lanes = (self.scene.lanes)
            .without(WaterLane::Refinement, true)
            .without(WaterLane::Underwater, true)
            .without(WaterLane::Spray, true)
            .without(WaterLane::Whitecaps, profile.whitecaps == 0.0)
            .without(WaterLane::Surf, profile.surf == 0.0)
            .without(WaterLane::Swimmers, field.is_none())
            // A simulated wake keeps its shape with the lane off, as a breaker does.
            .with(WaterLane::Wakes, field.is_some());
        let flags = BodyFlags::of(&body.surface)
            .with_skybox(extras.skybox.is_some())
            .with_wind(body.surface.waves.wind_speed())
            .with_rain(extras.rain > 0.0 && !profile.indoor);
        let mut pipeline = |pass| {
            // Spray is the same with any lanes.
            let lanes = if matches!(pass, Pass::Spray(_)) {
                lanes.only(WaterLane::Sheltered)
            } else {
                lanes
            };
            self.pipelines.water(EnhancedKey {
                body: BodyKey {
                    view: key,
                    flags,
                    lanes,
                },
                pass,
            })
        };
        let dive = (draw.submersion > CameraSubmersion::Dry)
            .then(|| UnderwaterPass::ALL.map(Pass::Underwater).map(&mut pipeline));
        let glass = (has_glass && draw.submersion.is_wet()).then(|| {
            UnderwaterPass::FOR_GLASS
                .map(Pass::Underwater)
                .map(&mut pipeline)
        });
        // A look that does not compile leaves the water its own.
        let look = (self.looks.get(&body.entity).filter(|_| !profile.molten)).and_then(
            |(shader, bindings)| Some((pipeline(Pass::Top(Some(*shader)))?, bindings.clone())),
        );
        draw.enhanced = look
            .as_ref()
            .map(|&(id, _)| id)
            .or_else(|| pipeline(Pass::Top(None)));

        let has_spray = self.scene.lanes.has(WaterLane::Spray)
            && !profile.molten
            && draw.submersion != CameraSubmersion::Under;
        let crest_spray = SprayPass::ON_CRESTS.map(|pass| {
            let sprites = pass
                .crest_sprites(body.surface.waves.wind_speed())
                .filter(|_| has_spray && profile.whitecaps > 0.0)?;
            Some((pipeline(Pass::Spray(pass))?, sprites))
        });
        let splashes = has_spray
            .then(|| {
                self.bursts.push_to(
                    &mut self.prepared.splashes,
                    body,
                    extras.eye,
                    extras.seconds,
                )
            })
            .filter(|splashes| !splashes.is_empty())
            .and_then(|splashes| Some((pipeline(Pass::Spray(SprayPass::Splashes))?, splashes)));

        let waves = WaveUniform::new(
            &body.surface.waves,
            body.surface.absolute(extras.eye.xz()),
            extras.seconds,
        );
        let extras = ExtrasUniform::new(
            body,
            extras,
            self.lava_peak.0,
            draw.submersion,
            field.as_ref().map(|field| field.focus),
        );
        PreparedDraw {
            offsets: [
                self.prepared.waves.push(&waves),
                self.prepared.extras.push(&extras),
            ],
            wakes: field.map(|field| {
                (
                    field,
                    self.attachment("water_wakes", wake_field::size(view), wake_field::FORMAT, 1),
                )
            }),
            dive: dive
                .filter(|_| draw.submersion.is_wet())
                .and_then(|[underside, dimming, glow]| Some([underside?, dimming?, glow?])),
            glass: glass.and_then(|[dimming, glow]| Some([dimming?, glow?])),
            look: look.map(|(_, bindings)| bindings),
            crest_spray,
            splashes,
        }
    }

    fn attachment(
        &mut self,
        label: &'static str,
        size: UVec2,
        format: TextureFormat,
        sample_count: u32,
    ) -> TextureView {
        let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::RENDER_ATTACHMENT;
        let descriptor = TextureDescriptor {
            usage,
            sample_count,
            ..textures::descriptor(label, size, format)
        };
        self.texture_cache
            .get(&self.device, descriptor)
            .default_view
    }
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
