//! Draws the simulated surfaces, and never writes to them.
//!
//! Each frame, `extract` takes the bodies, `plan` cuts them into patches for each view, and `classic`
//! or `enhanced` draws that plan.

mod classic;
mod dry_hulls;
mod enhanced;
mod extract;
mod features;
mod lens;
mod noise;
mod patches;
mod pipeline;
mod plan;
mod textures;
mod uniforms;
mod view_bindings;

use bevy::{
    asset::embedded_asset,
    core_pipeline::core_3d::Transparent3d,
    pbr::MeshPipelineSystems,
    prelude::*,
    render::{
        GpuResourceAppExt, Render, RenderApp, RenderStartup, RenderSystems,
        render_phase::AddRenderCommand, render_resource::SpecializedRenderPipelines,
    },
    shader::load_shader_library,
};

pub use enhanced::{EnhancedWaterPlugin, WaterMirror};

/// The reference shader names the Enhanced module, and Bevy waits for every import that is named.
#[derive(Resource)]
struct StandInModule(#[expect(dead_code, reason = "keeps the shader loaded")] Handle<Shader>);

/// Whether the app draws meshes. It may have the `render` feature and still run as a server.
fn has_renderer(app: &App) -> bool {
    app.get_sub_app(RenderApp).is_some() && app.is_plugin_added::<bevy::pbr::PbrPlugin>()
}

pub(crate) fn add_classic(app: &mut App) {
    if !has_renderer(app) {
        return;
    }
    load_shader_library!(app, "shaders/bed.wgsl");
    load_shader_library!(app, "shaders/body.wgsl");
    load_shader_library!(app, "shaders/camera.wgsl");
    load_shader_library!(app, "shaders/classic.wgsl");
    load_shader_library!(app, "shaders/dry_hulls.wgsl");
    load_shader_library!(app, "shaders/features.wgsl");
    load_shader_library!(app, "shaders/lattice.wgsl");
    load_shader_library!(app, "shaders/noise.wgsl");
    load_shader_library!(app, "shaders/raster.wgsl");
    embedded_asset!(app, "shaders/water.wgsl");
    if !app.is_plugin_added::<EnhancedWaterPlugin>() {
        let empty = Shader::from_wgsl(
            "#define_import_path bevy_sluice::enhanced",
            "bevy_sluice/no_enhanced.wgsl",
        );
        let handle = app.world_mut().resource_mut::<Assets<Shader>>().add(empty);
        app.insert_resource(StandInModule(handle));
    }

    app.sub_app_mut(RenderApp)
        .init_resource::<extract::WaterScene>()
        .init_gpu_resource::<SpecializedRenderPipelines<pipeline::WaterPipeline>>()
        .init_gpu_resource::<view_bindings::ViewBindings>()
        .add_render_command::<Transparent3d, classic::DrawClassic>()
        .add_systems(
            RenderStartup,
            (pipeline::init.after(MeshPipelineSystems), plan::init),
        )
        .add_systems(ExtractSchedule, extract::extract_scene)
        .add_systems(
            Render,
            (
                (plan::plan_views, classic::queue)
                    .chain()
                    .in_set(RenderSystems::Queue),
                view_bindings::prepare.in_set(RenderSystems::PrepareBindGroups),
            ),
        );
}
