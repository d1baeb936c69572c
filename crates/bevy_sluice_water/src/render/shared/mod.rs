//! What every tier needs: the bodies, their mesh, and the first two bind groups.

pub(crate) mod atlas;
mod dry_hulls;
pub(crate) mod extract;
pub(crate) mod features;
mod flow;
mod influences;
pub(crate) mod noise;
pub(crate) mod patches;
pub(crate) mod pipeline;
pub(crate) mod plan;
pub(crate) mod submersion;
pub(crate) mod textures;
pub(crate) mod tier;
pub(crate) mod uniforms;
pub(crate) mod view_bindings;

use bevy::{
    prelude::*,
    render::{
        GpuResourceAppExt, Render, RenderApp, RenderStartup, RenderSystems, renderer::RenderDevice,
    },
    shader::load_shader_library,
};

/// Whether the app draws meshes. It may have the `render` feature and still run as a server.
pub(super) fn has_renderer(app: &App) -> bool {
    app.get_sub_app(RenderApp).is_some() && app.is_plugin_added::<bevy::pbr::PbrPlugin>()
}

/// Of the devices that Bevy runs on, only WebGL2 has no storage buffers.
pub(super) fn is_webgl2(device: &RenderDevice) -> bool {
    device.limits().max_storage_buffers_per_shader_stage == 0
}

pub(super) fn build(app: &mut App) {
    load_shader_library!(app, "atlas.wgsl");
    load_shader_library!(app, "bed.wgsl");
    load_shader_library!(app, "body.wgsl");
    load_shader_library!(app, "camera.wgsl");
    load_shader_library!(app, "square_rays.wgsl");
    load_shader_library!(app, "dry_hulls.wgsl");
    load_shader_library!(app, "features.wgsl");
    load_shader_library!(app, "influence.wgsl");
    load_shader_library!(app, "lattice.wgsl");
    load_shader_library!(app, "noise.wgsl");
    load_shader_library!(app, "raster.wgsl");
    flow::build(app);

    app.sub_app_mut(RenderApp)
        .init_resource::<extract::WaterScene>()
        .init_gpu_resource::<view_bindings::ViewBindings>()
        .add_systems(RenderStartup, plan::init)
        .add_systems(ExtractSchedule, extract::extract_scene)
        .add_systems(
            Render,
            (
                plan::plan_views.in_set(RenderSystems::Queue),
                view_bindings::prepare.in_set(RenderSystems::PrepareBindGroups),
            ),
        );
}
