//! Works out what each view draws of each body, and puts that on the GPU.

use std::ops::Range;

use bevy::{
    camera::{primitives::Frustum, visibility::RenderLayers},
    ecs::entity::EntityHashMap,
    prelude::*,
    render::{
        render_phase::TrackedRenderPass,
        render_resource::*,
        renderer::{RenderDevice, RenderQueue},
        view::ExtractedView,
    },
};

use super::{
    atlas::Atlas,
    dry_hulls::DryHullBuffer,
    extract::WaterScene,
    flow::{FALL_VERTICES, Fall, Pages},
    patches::{self, Patch, PatchBuilder},
    submersion::CameraSubmersion,
    textures::Textures,
    uniforms::{BedUniform, BodyUniform, body_layout},
};
use crate::WaterLane;

/// Keeps water out of a view of the render world, such as a mirror's.
#[derive(Component)]
pub(crate) struct DrawsNoWater;

/// One body in one view.
pub(crate) struct Draw {
    /// An index into the scene's bodies.
    pub body: usize,
    pub classic: Option<CachedRenderPipelineId>,
    /// The Enhanced module sets this, once it has compiled all that it needs to draw this body.
    pub enhanced: Option<CachedRenderPipelineId>,
    pub submersion: CameraSubmersion,
    pub mesh_detail: f32,
    /// The pipelines of the damp ground and the waterfalls, which only flowing water has.
    pub damp: Option<CachedRenderPipelineId>,
    pub falls: Option<CachedRenderPipelineId>,
    patches: Range<u32>,
    damp_patches: Range<u32>,
    brinks: Range<u32>,
    offsets: [u32; 2],
}

impl Draw {
    pub fn has_damp(&self) -> bool {
        !self.damp_patches.is_empty()
    }

    pub fn has_falls(&self) -> bool {
        !self.brinks.is_empty()
    }
}

#[derive(Resource)]
pub(crate) struct Plan {
    /// Only the views that see water, each with its bodies from far to near.
    pub views: EntityHashMap<Vec<Draw>>,
    /// Whether the module left a body undrawn in the last frame. Classic stands in while it compiles.
    pub needs_stand_in: bool,
    /// The bind group of each body of the scene, if any view sees it.
    bind_groups: Vec<Option<BindGroup>>,
    indices: Buffer,
    patches: RawBufferVec<Patch>,
    falls: RawBufferVec<Fall>,
    bodies: DynamicUniformBuffer<BodyUniform>,
    beds: DynamicUniformBuffer<BedUniform>,
    dry_hulls: DryHullBuffer,
    textures: Textures,
    atlas: Atlas,
    pages: Pages,
}

pub(crate) fn init(mut commands: Commands, device: Res<RenderDevice>) {
    let indices = patches::indices();
    commands.insert_resource(Plan {
        views: default(),
        needs_stand_in: false,
        bind_groups: Vec::new(),
        indices: device.create_buffer_with_data(&BufferInitDescriptor {
            label: Some("water_patch"),
            contents: bytemuck::cast_slice(&indices),
            usage: BufferUsages::INDEX,
        }),
        patches: RawBufferVec::new(BufferUsages::VERTEX),
        falls: RawBufferVec::new(BufferUsages::VERTEX),
        bodies: default(),
        beds: default(),
        dry_hulls: default(),
        textures: default(),
        atlas: Atlas::new(&device),
        pages: default(),
    });
}

pub(crate) fn plan_views(
    views: Query<
        (Entity, &ExtractedView, &Frustum, Option<&RenderLayers>),
        (With<Camera3d>, Without<DrawsNoWater>),
    >,
    scene: Res<WaterScene>,
    plan: ResMut<Plan>,
    device: Res<RenderDevice>,
    queue: Res<RenderQueue>,
    cache: Res<PipelineCache>,
) {
    let plan = plan.into_inner();
    plan.needs_stand_in = plan
        .views
        .values()
        .flatten()
        .any(|draw| draw.enhanced.is_none());
    plan.views.clear();
    plan.bind_groups.clear();
    plan.patches.clear();
    plan.falls.clear();
    plan.bodies.clear();
    plan.beds.clear();
    plan.dry_hulls.clear();
    plan.textures.drop_unused();
    let eyes: Vec<_> = views
        .iter()
        .map(|(_, view, frustum, _)| (view.world_from_view.translation(), frustum))
        .collect();
    loop {
        plan.atlas.hold(
            scene.bodies.iter().map(|body| &*body.surface),
            &device,
            &queue,
        );
        if plan
            .pages
            .hold(&scene.bodies, &eyes, &mut plan.atlas, &queue)
            .is_some()
            || !plan.atlas.grow(&device)
        {
            break;
        }
    }

    let finest = scene.is_enhanced.then(|| scene.finest_level());
    for (entity, view, frustum, layers) in &views {
        let eye = view.world_from_view.translation();
        let focal_pixels = match view.clip_from_view.w_axis.w {
            0.0 => 0.5 * view.viewport.w as f32 * view.clip_from_view.y_axis.y.abs(),
            _ => f32::INFINITY,
        };
        let mut draws = Vec::new();
        let dry_hulls = plan.dry_hulls.push_view(&scene.dry_hulls, eye, frustum);
        for (index, body) in scene.bodies.iter().enumerate() {
            if !eye.is_finite() || !body.layers.intersects(layers.unwrap_or_default()) {
                continue;
            }
            let first = plan.patches.len() as u32;
            let builder = PatchBuilder::new(body, eye, frustum, focal_pixels, finest);
            let (pages, first_brink) = (plan.pages.of(body), plan.falls.len() as u32);
            match &pages {
                Some(pages) => pages.water(frustum, &mut |patch| _ = plan.patches.push(patch)),
                None => builder.build(&mut |patch| _ = plan.patches.push(patch)),
            }
            let patches = first..plan.patches.len() as u32;
            if let Some(pages) = &pages {
                pages.damp(frustum, &mut |patch| _ = plan.patches.push(patch));
                pages.falls(eye, frustum, &mut |fall| _ = plan.falls.push(fall));
            }
            let (damp_patches, brinks) = (
                patches.end..plan.patches.len() as u32,
                first_brink..plan.falls.len() as u32,
            );
            let can_dive = scene.lanes.has(WaterLane::Underwater);
            let submersion = if can_dive {
                CameraSubmersion::of(view, body, &scene)
            } else {
                CameraSubmersion::Dry
            };
            if first < damp_patches.end || !brinks.is_empty() || submersion.is_wet() {
                let own_hull =
                    (body.within.as_ref()).map(|hull| plan.dry_hulls.push([hull], eye, true));
                let offsets = [
                    plan.bodies.push(
                        &BodyUniform::new(
                            &body.surface,
                            eye,
                            builder.detail,
                            &scene,
                            own_hull.as_ref().unwrap_or(&dry_hulls),
                            &plan.atlas,
                        )
                        .with_field(pages.map(|pages| pages.uniform(eye)).unwrap_or_default()),
                    ),
                    plan.beds.push(&BedUniform::new(
                        &body.surface,
                        eye,
                        scene.seconds,
                        &plan.atlas,
                    )),
                ];
                draws.push(Draw {
                    body: index,
                    classic: None,
                    enhanced: None,
                    submersion,
                    mesh_detail: builder.detail,
                    damp: None,
                    falls: None,
                    patches,
                    damp_patches,
                    brinks,
                    offsets,
                });
            }
        }
        // Where bodies overlap, the lens is in the highest alone. In a boat it is in that boat's water.
        let level = |draw: &&mut Draw| match &scene.bodies[draw.body] {
            body if body.within.is_some() => f32::MAX,
            body => body.surface.nearest_level(vec2(eye.x, eye.z)),
        };
        let mut wet: Vec<_> = draws
            .iter_mut()
            .filter(|draw| draw.submersion.is_wet())
            .collect();
        wet.sort_by(|a, b| level(b).total_cmp(&level(a)));
        wet.into_iter()
            .skip(1)
            .for_each(|draw| draw.submersion = CameraSubmersion::Dry);
        let from_eye =
            |draw: &Draw| (scene.bodies[draw.body].surface.placement.origin.y - eye.y).abs();
        draws.sort_by(|a, b| from_eye(b).total_cmp(&from_eye(a)));
        if !draws.is_empty() {
            plan.views.insert(entity, draws);
        }
    }
    if !plan.views.is_empty() {
        plan.upload(
            &scene,
            &device,
            &queue,
            &cache.get_bind_group_layout(&body_layout(&device)),
        );
    }
}

impl Plan {
    fn upload(
        &mut self,
        scene: &WaterScene,
        device: &RenderDevice,
        queue: &RenderQueue,
        layout: &BindGroupLayout,
    ) {
        self.bind_groups.resize(scene.bodies.len(), None);
        self.patches.write_buffer(device, queue);
        self.falls.write_buffer(device, queue);
        self.bodies.write_buffer(device, queue);
        self.beds.write_buffer(device, queue);
        let (noise, sampler) = self.textures.noise(device, queue);
        let Some(dry_hulls) = self.dry_hulls.upload(device, queue) else {
            return;
        };
        for draw in self.views.values().flatten() {
            self.bind_groups[draw.body].get_or_insert_with(|| {
                let surface = &scene.bodies[draw.body].surface;
                // A shape with no lattice reads none, so any texture will do.
                let shape = surface
                    .footprint
                    .lattice()
                    .map_or(noise.clone(), |lattice| {
                        self.textures.lattice(lattice, device, queue)
                    });
                let entries = BindGroupEntries::sequential((
                    &self.bodies,
                    &self.beds,
                    &self.atlas.view,
                    &shape,
                    &noise,
                    &sampler,
                    dry_hulls.clone(),
                ));
                device.create_bind_group("water_body", layout, &entries)
            });
        }
    }

    /// Draws one body's mesh, if the pipeline is ready. The caller has set every group but the body's.
    pub fn draw<'w>(
        &'w self,
        draw: &Draw,
        pipeline: Option<CachedRenderPipelineId>,
        cache: &'w PipelineCache,
        pass: &mut TrackedRenderPass<'w>,
    ) {
        self.draw_patches(draw, draw.patches.clone(), pipeline, cache, pass);
    }

    /// Darkens the ground that a body has wetted. It comes before that body's surface.
    pub fn draw_damp<'w>(
        &'w self,
        draw: &Draw,
        cache: &'w PipelineCache,
        pass: &mut TrackedRenderPass<'w>,
    ) {
        self.draw_patches(draw, draw.damp_patches.clone(), draw.damp, cache, pass);
    }

    pub fn draw_falls<'w>(
        &'w self,
        draw: &Draw,
        cache: &'w PipelineCache,
        pass: &mut TrackedRenderPass<'w>,
    ) {
        if let Some(instances) = self.falls.buffer().filter(|_| draw.has_falls())
            && self.bind(draw, draw.falls, cache, pass)
        {
            pass.set_vertex_buffer(0, instances.slice(..));
            pass.draw(0..FALL_VERTICES, draw.brinks.clone());
        }
    }

    fn draw_patches<'w>(
        &'w self,
        draw: &Draw,
        patches: Range<u32>,
        pipeline: Option<CachedRenderPipelineId>,
        cache: &'w PipelineCache,
        pass: &mut TrackedRenderPass<'w>,
    ) {
        if let Some(instances) = self.patches.buffer().filter(|_| !patches.is_empty())
            && self.bind(draw, pipeline, cache, pass)
        {
            pass.set_vertex_buffer(0, instances.slice(..));
            pass.set_index_buffer(self.indices.slice(..), IndexFormat::Uint16);
            pass.draw_indexed(0..patches::INDEX_COUNT, 0, patches);
        }
    }

    /// Sets the pipeline and the body's group. Returns false if either is not ready.
    pub fn bind<'w>(
        &'w self,
        draw: &Draw,
        pipeline: Option<CachedRenderPipelineId>,
        cache: &'w PipelineCache,
        pass: &mut TrackedRenderPass<'w>,
    ) -> bool {
        let pipeline = pipeline.and_then(|id| cache.get_render_pipeline(id));
        let Some((pipeline, bind_group)) = pipeline.zip(self.bind_groups[draw.body].as_ref())
        else {
            return false;
        };
        pass.set_render_pipeline(pipeline);
        pass.set_bind_group(1, bind_group, &draw.offsets);
        true
    }
}
