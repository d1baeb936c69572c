//! The module's passes for one view, in their order.

use bevy::{
    camera::{MainPassResolutionOverride, Viewport},
    core_pipeline::{core_3d::Transparent3d, prepass::ViewPrepassTextures},
    prelude::*,
    render::{
        camera::ExtractedCamera,
        diagnostic::RecordDiagnostics,
        render_phase::{TrackedRenderPass, ViewSortedRenderPhases},
        render_resource::*,
        renderer::{RenderContext, RenderDevice, ViewQuery},
        texture::FallbackImageZero,
        view::{ExtractedView, ViewDepthTexture, ViewTarget},
    },
};

use super::{
    pipelines::layout,
    prepare::{Prepared, PreparedDraw, PreparedView},
    scene::ScreenPass,
    spray::SPLASH_SPRITES,
    wakes::field::WakeFields,
};
use crate::render::shared::{
    plan::{Draw, Plan},
    submersion::CameraSubmersion,
    textures::{self, colour_attachment},
    view_bindings::ViewBindings,
};

#[derive(Resource)]
pub(super) struct ClampSampler(Sampler);

pub(super) fn init(mut commands: Commands, device: Res<RenderDevice>) {
    commands.insert_resource(ClampSampler(
        device.create_sampler(&textures::trilinear(AddressMode::ClampToEdge)),
    ));
}

/// The places among Bevy's passes where water draws.
pub(super) const WITH_DRY_LENS: u8 = 0;
pub(super) const WITH_WET_LENS: u8 = 1;
pub(super) const AFTER_GLASS: u8 = 2;

pub(super) fn draw_water<const PLACE: u8>(
    world: &World,
    viewer: ViewQuery<(
        &ExtractedCamera,
        &ExtractedView,
        &ViewTarget,
        &ViewDepthTexture,
        Option<&ViewPrepassTextures>,
        Option<&MainPassResolutionOverride>,
    )>,
    (plan, all, cache): (Res<Plan>, Res<Prepared>, Res<PipelineCache>),
    mut context: RenderContext,
) {
    let entity = viewer.entity();
    let Some((draws, prepared)) = plan.views.get(&entity).zip(all.views.get(&entity)) else {
        return;
    };
    let view_bindings = world.resource::<ViewBindings>();
    if !view_bindings.is_ready(entity) {
        return;
    }
    let (camera, view, target, depth, prepass, resolution) = viewer.into_inner();
    let passes = ViewPasses {
        world,
        entity,
        plan: &plan,
        all: &all,
        cache: &cache,
        draws,
        prepared,
        target,
        depth,
        view_bindings,
        viewport: Viewport::from_viewport_and_override(camera.viewport.as_ref(), resolution),
    };
    if PLACE == AFTER_GLASS {
        return passes.fog_glass(view, &mut context);
    }
    if prepared.draws.iter().any(|draw| draw.dive.is_some()) == (PLACE == WITH_WET_LENS) {
        passes.draw_surfaces(view, prepass, &mut context);
    }
    // The atmosphere would paint sky over spray that came before it.
    if PLACE == WITH_WET_LENS {
        passes.draw_spray(&mut context);
    }
}

struct ViewPasses<'w> {
    world: &'w World,
    entity: Entity,
    plan: &'w Plan,
    all: &'w Prepared,
    cache: &'w PipelineCache,
    draws: &'w [Draw],
    prepared: &'w PreparedView,
    target: &'w ViewTarget,
    depth: &'w ViewDepthTexture,
    view_bindings: &'w ViewBindings,
    viewport: Option<Viewport>,
}

impl ViewPasses<'_> {
    fn draw_surfaces(
        &self,
        view: &ExtractedView,
        prepass: Option<&ViewPrepassTextures>,
        context: &mut RenderContext,
    ) {
        for (field, texture) in self
            .prepared
            .draws
            .iter()
            .filter_map(|draw| draw.wakes.as_ref())
        {
            self.world
                .resource::<WakeFields>()
                .draw(field, texture, self.cache, context);
        }
        self.draw_damp(context);
        self.draw_transparent_layer(view, context);
        self.copy_scene(context);
        self.draw_tops(context);
        self.draw_dive(context);
        self.draw_motion(prepass, context);
    }

    fn draw_damp(&self, context: &mut RenderContext) {
        let draws = self
            .draws
            .iter()
            .filter(|draw| draw.has_damp() && draw.enhanced.is_some());
        if draws.clone().next().is_some() {
            self.pass(
                "water_damp",
                self.target.get_color_attachment(),
                true,
                context,
                |pass| {
                    self.bind_view(pass);
                    draws.for_each(|draw| self.plan.draw_damp(draw, self.cache, pass));
                },
            );
        }
    }

    fn draw_spray(&self, context: &mut RenderContext) {
        for (draw, prepared) in self.draws.iter().zip(&self.prepared.draws) {
            if prepared.crest_spray.iter().all(Option::is_none) && prepared.splashes.is_none() {
                continue;
            }
            let bindings =
                self.bindings(prepared, &self.prepared.mirror, &self.prepared.mirror_depth);
            self.pass(
                "water_spray",
                self.target.get_color_attachment(),
                true,
                context,
                |pass| {
                    self.bind_view(pass);
                    pass.set_bind_group(2, &bindings, &prepared.offsets);
                    for (pipeline, sprites) in prepared.crest_spray.into_iter().flatten() {
                        if self.plan.bind(draw, Some(pipeline), self.cache, pass) {
                            pass.draw(0..4, 0..sprites);
                        }
                    }
                    if let Some(((pipeline, splashes), instances)) =
                        prepared.splashes.clone().zip(self.all.splashes.buffer())
                        && self.plan.bind(draw, Some(pipeline), self.cache, pass)
                    {
                        pass.set_vertex_buffer(0, instances.slice(..));
                        pass.draw(0..6 * SPLASH_SPRITES, splashes);
                    }
                },
            );
        }
    }

    /// The layer is drawn again, now that the surface hides what is beyond it. It then holds what Bevy has added.
    fn fog_glass(&self, view: &ExtractedView, context: &mut RenderContext) {
        let mut draws = self.draws.iter().zip(&self.prepared.draws);
        let fogged = draws.find_map(|(draw, prepared)| {
            Some((draw, prepared, prepared.dive.and(prepared.glass)?))
        });
        if let Some(((draw, prepared, pipelines), layer)) = fogged.zip(self.prepared.layer.as_ref())
        {
            self.draw_transparent_layer(view, context);
            let bindings = self.bindings(prepared, &layer.texture, &self.prepared.mirror_depth);
            self.draw_murk(draw, prepared, pipelines, &bindings, context);
        }
    }

    fn draw_murk(
        &self,
        draw: &Draw,
        prepared: &PreparedDraw,
        pipelines: [CachedRenderPipelineId; 2],
        bindings: &BindGroup,
        context: &mut RenderContext,
    ) {
        self.pass(
            "water_murk",
            self.target.get_color_attachment(),
            false,
            context,
            |pass| {
                self.bind_view(pass);
                pass.set_bind_group(2, bindings, &prepared.offsets);
                for pipeline in pipelines {
                    if self.plan.bind(draw, Some(pipeline), self.cache, pass) {
                        pass.draw(0..3, 0..1);
                    }
                }
            },
        );
    }

    fn draw_transparent_layer(&self, view: &ExtractedView, context: &mut RenderContext) {
        let phase = self
            .world
            .resource::<ViewSortedRenderPhases<Transparent3d>>()
            .get(&view.retained_view_entity);
        let Some((layer, phase)) = self.prepared.layer.as_ref().zip(phase) else {
            return;
        };
        let attachment = RenderPassColorAttachment {
            resolve_target: layer.multisampled.as_ref().map(|_| &*layer.texture),
            ..colour_attachment(layer.multisampled.as_ref().unwrap_or(&layer.texture))
        };
        self.pass(
            "water_transparent_layer",
            attachment,
            true,
            context,
            |pass| {
                for batch in &layer.batches {
                    // Bevy's own pass reports whatever fails here.
                    _ = phase.render_range(pass, self.world, self.entity, batch.clone());
                }
            },
        );
    }

    fn copy_scene(&self, context: &mut RenderContext) {
        let layer = self
            .prepared
            .layer
            .as_ref()
            .map_or(self.nothing(), |layer| &layer.texture);
        let entries = BindGroupEntries::sequential((
            self.target.main_texture_view(),
            self.depth.view(),
            layer,
            &self.all.layers,
        ));
        let kind = ScreenPass::Copy(self.prepared.key.msaa_samples());
        self.cover(
            kind,
            &self.prepared.copy,
            &entries,
            colour_attachment(&self.prepared.scene_copy),
            context,
        );
    }

    fn draw_tops(&self, context: &mut RenderContext) {
        let mirror_depth = &self.prepared.mirror_depth;
        let bindings: Vec<_> = self
            .prepared
            .draws
            .iter()
            .map(|draw| self.bindings(draw, &self.prepared.mirror, mirror_depth))
            .collect();
        self.pass(
            "water",
            self.target.get_color_attachment(),
            true,
            context,
            |pass| {
                self.bind_view(pass);
                // Nearest first, so that the depth test spares the water behind it.
                for ((draw, prepared), bindings) in self
                    .draws
                    .iter()
                    .zip(&self.prepared.draws)
                    .zip(&bindings)
                    .rev()
                {
                    if prepared.dive.is_none() || draw.submersion != CameraSubmersion::Under {
                        pass.set_bind_group(2, bindings, &prepared.offsets);
                        prepared
                            .look
                            .iter()
                            .for_each(|look| pass.set_bind_group(3, look, &[]));
                        self.plan.draw(draw, draw.enhanced, self.cache, pass);
                    }
                }
            },
        );
    }

    /// The murk over all that is drawn so far, and then the underside, which brings its own.
    fn draw_dive(&self, context: &mut RenderContext) {
        let mut draws = self.draws.iter().zip(&self.prepared.draws);
        let Some((draw, prepared, [underside, dimming, glow])) =
            draws.find_map(|(draw, prepared)| Some((draw, prepared, prepared.dive?)))
        else {
            return;
        };
        let bindings = [self.depth.view(), &self.prepared.mirror_depth]
            .map(|depth| self.bindings(prepared, &self.prepared.mirror, depth));
        self.draw_murk(draw, prepared, [dimming, glow], &bindings[0], context);
        self.pass(
            "water_underside",
            self.target.get_color_attachment(),
            true,
            context,
            |pass| {
                self.bind_view(pass);
                pass.set_bind_group(2, &bindings[1], &prepared.offsets);
                self.plan.draw(draw, Some(underside), self.cache, pass);
            },
        );
    }

    fn bind_view<'a>(&'a self, pass: &mut TrackedRenderPass<'a>) {
        self.view_bindings.bind(self.entity, pass);
    }

    fn draw_motion(&self, prepass: Option<&ViewPrepassTextures>, context: &mut RenderContext) {
        if let Some((motion, vectors)) = self
            .prepared
            .motion
            .as_ref()
            .zip(prepass.and_then(|prepass| prepass.motion_vectors.as_ref()))
        {
            let entries = BindGroupEntries::sequential((
                &self.prepared.scene_copy,
                self.depth.view(),
                &self.all.reprojections,
            ));
            self.cover(
                ScreenPass::Motion(self.prepared.key.msaa_samples()),
                motion,
                &entries,
                vectors.get_attachment(),
                context,
            );
        }
    }

    fn cover(
        &self,
        kind: ScreenPass,
        (pipeline, offset): &(RenderPipeline, u32),
        entries: &[BindGroupEntry],
        attachment: RenderPassColorAttachment,
        context: &mut RenderContext,
    ) {
        let bindings = self.bind_group(&kind.layout(), entries);
        self.pass(kind.label(), attachment, false, context, |pass| {
            pass.set_render_pipeline(pipeline);
            pass.set_bind_group(0, &bindings, &[*offset]);
            pass.draw(0..3, 0..1);
        });
    }

    fn pass<'a>(
        &self,
        label: &'static str,
        colour: RenderPassColorAttachment,
        has_depth: bool,
        context: &'a mut RenderContext,
        draw: impl FnOnce(&mut TrackedRenderPass<'a>),
    ) {
        let diagnostics = context.diagnostic_recorder();
        let diagnostics = diagnostics.as_deref();
        let mut pass = context.begin_tracked_render_pass(RenderPassDescriptor {
            label: Some(label),
            color_attachments: &[Some(colour)],
            depth_stencil_attachment: has_depth.then(|| self.depth.get_attachment(StoreOp::Store)),
            ..default()
        });
        let span = diagnostics.pass_span(&mut pass, label);
        if let Some(viewport) = &self.viewport {
            pass.set_camera_viewport(viewport);
        }
        draw(&mut pass);
        span.end(&mut pass);
    }

    fn bindings(
        &self,
        draw: &PreparedDraw,
        picture: &TextureView,
        depth: &TextureView,
    ) -> BindGroup {
        let entries = BindGroupEntries::sequential((
            &self.all.waves,
            &self.all.extras,
            &self.prepared.scene_copy,
            picture,
            &self.prepared.sky,
            &self.world.resource::<ClampSampler>().0,
            depth,
            draw.wakes
                .as_ref()
                .map_or(self.nothing(), |(_, texture)| texture),
            self.all.ripples.as_ref().unwrap_or(self.nothing()),
        ));
        self.bind_group(&layout(self.prepared.key), &entries)
    }

    fn bind_group(
        &self,
        layout: &BindGroupLayoutDescriptor,
        entries: &[BindGroupEntry],
    ) -> BindGroup {
        self.world.resource::<RenderDevice>().create_bind_group(
            &*layout.label,
            &self.cache.get_bind_group_layout(layout),
            entries,
        )
    }

    fn nothing(&self) -> &TextureView {
        &self.world.resource::<FallbackImageZero>().texture_view
    }
}
