//! The module's two passes: the scene copy, then the water.

use bevy::{
    camera::{MainPassResolutionOverride, Viewport},
    pbr::MeshViewBindGroup,
    prelude::*,
    render::{
        camera::ExtractedCamera,
        diagnostic::RecordDiagnostics,
        render_resource::*,
        renderer::{RenderContext, RenderDevice, ViewQuery},
        view::{ViewDepthTexture, ViewTarget},
    },
};

use super::{super::plan::Plan, prepare::Prepared, scene_copy};

pub(super) fn draw_water(
    view: ViewQuery<(
        &ExtractedCamera,
        &ViewTarget,
        &ViewDepthTexture,
        &MeshViewBindGroup,
        Option<&MainPassResolutionOverride>,
    )>,
    plan: Res<Plan>,
    prepared: Res<Prepared>,
    cache: Res<PipelineCache>,
    device: Res<RenderDevice>,
    mut context: RenderContext,
) {
    let (Some(draws), Some(prepared)) = (
        plan.views.get(&view.entity()),
        prepared.views.get(&view.entity()),
    ) else {
        return;
    };
    let Some(copy_pipeline) = cache.get_render_pipeline(prepared.copy_pipeline) else {
        return;
    };
    let (camera, target, depth, view_bindings, resolution) = view.into_inner();
    let viewport = Viewport::from_viewport_and_override(camera.viewport.as_ref(), resolution);
    let diagnostics = context.diagnostic_recorder();
    let diagnostics = diagnostics.as_deref();

    let layout = cache.get_bind_group_layout(&scene_copy::layout(depth.texture.sample_count()));
    let sources = device.create_bind_group(
        "water_scene_copy",
        &layout,
        &BindGroupEntries::sequential((target.main_texture_view(), depth.view())),
    );
    let mut pass = context.begin_tracked_render_pass(RenderPassDescriptor {
        label: Some("water_scene_copy"),
        color_attachments: &[Some(RenderPassColorAttachment {
            view: &prepared.scene_copy,
            depth_slice: None,
            resolve_target: None,
            ops: default(),
        })],
        ..default()
    });
    let span = diagnostics.pass_span(&mut pass, "water_scene_copy");
    viewport
        .iter()
        .for_each(|viewport| pass.set_camera_viewport(viewport));
    pass.set_render_pipeline(copy_pipeline);
    pass.set_bind_group(0, &sources, &[]);
    pass.draw(0..3, 0..1);
    span.end(&mut pass);
    drop(pass);

    let mut pass = context.begin_tracked_render_pass(RenderPassDescriptor {
        label: Some("water"),
        color_attachments: &[Some(target.get_color_attachment())],
        depth_stencil_attachment: Some(depth.get_attachment(StoreOp::Store)),
        ..default()
    });
    let span = diagnostics.pass_span(&mut pass, "water");
    viewport
        .iter()
        .for_each(|viewport| pass.set_camera_viewport(viewport));
    pass.set_bind_group(0, &view_bindings.main, &view_bindings.main_offsets);
    // Nearest first, so that the depth test spares the water behind it.
    for (draw, offsets) in draws
        .iter()
        .zip(&prepared.offsets)
        .rev()
        .filter(|(draw, _)| draw.enhanced.is_some())
    {
        pass.set_bind_group(2, &prepared.bind_group, offsets);
        plan.draw(draw, &cache, &mut pass);
    }
    span.end(&mut pass);
}
