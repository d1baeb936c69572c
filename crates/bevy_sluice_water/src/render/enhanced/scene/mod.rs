//! The copy of the scene that water reads as it draws, and the motion vectors that it leaves.

mod pipeline;
pub(super) mod transparent_layer;

use bevy::{
    asset::embedded_asset,
    prelude::*,
    render::{
        GpuResourceAppExt, Render, RenderApp, RenderStartup, RenderSystems,
        render_resource::SpecializedRenderPipelines,
    },
    shader::load_shader_library,
};

use crate::render::shared::plan::plan_views;
pub(super) use pipeline::{COPY_FORMAT, Reprojection, ScreenPass, ScreenPipeline, depth_binding};

pub(super) fn build(app: &mut App) {
    load_shader_library!(app, "scene.wgsl");
    embedded_asset!(app, "copy.wgsl");
    embedded_asset!(app, "motion.wgsl");
    app.sub_app_mut(RenderApp)
        .init_gpu_resource::<SpecializedRenderPipelines<ScreenPipeline>>()
        .add_systems(RenderStartup, pipeline::init)
        .add_systems(
            Render,
            pipeline::make_depth_readable
                .after(plan_views)
                .in_set(RenderSystems::Queue),
        );
}
