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

/// It runs twice, and draws a view on the run for a wet lens or on that for a dry one.
pub(super) fn draw_water<const IS_SUBMERGED: bool>(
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
    if prepared.draws.iter().any(|draw| draw.dive.is_some()) != IS_SUBMERGED
        || !view_bindings.is_ready(entity)
    {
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
    for (field, texture) in prepared.draws.iter().filter_map(|draw| draw.wakes.as_ref()) {
        world
            .resource::<WakeFields>()
            .draw(field, texture, &cache, &mut context);
    }
    passes.draw_transparent_layer(view, &mut context);
    passes.copy_scene(&mut context);
    passes.draw_tops(&mut context);
    passes.draw_dive(&mut context);
    passes.draw_motion(prepass, &mut context);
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
            .map(|draw| self.bindings(draw, mirror_depth))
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
            .map(|depth| self.bindings(prepared, depth));
        self.pass(
            "water_murk",
            self.target.get_color_attachment(),
            false,
            context,
            |pass| {
                self.bind_view(pass);
                pass.set_bind_group(2, &bindings[0], &prepared.offsets);
                for pipeline in [dimming, glow] {
                    if self.plan.bind(draw, Some(pipeline), self.cache, pass) {
                        pass.draw(0..3, 0..1);
                    }
                }
            },
        );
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

    fn bindings(&self, draw: &PreparedDraw, depth: &TextureView) -> BindGroup {
        let entries = BindGroupEntries::sequential((
            &self.all.waves,
            &self.all.extras,
            &self.prepared.scene_copy,
            &self.prepared.mirror,
            &self.prepared.sky,
            &self.world.resource::<ClampSampler>().0,
            depth,
            draw.wakes
                .as_ref()
                .map_or(self.nothing(), |(_, texture)| texture),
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
