//! The Enhanced module: its own plugin, pass, bindings and WGSL library, on top of Classic.

mod bob;
mod extras;
mod lava_lights;
mod mirror;
mod mirror_lens;
mod mirror_look;
mod mirror_sun;
mod order;
mod pass;
mod pipelines;
mod prepare;
mod screen;
mod veil;
mod vote;
mod wake_field;
mod wakes;
mod wave_uniform;
#[cfg(test)]
mod wgsl_tests;

use bevy::{
    asset::{embedded_asset, load_embedded_asset},
    prelude::*,
    render::{
        GpuResourceAppExt, Render, RenderApp, RenderStartup, RenderSystems,
        render_resource::SpecializedRenderPipelines,
    },
    shader::load_shader_library,
};

pub use mirror::WaterMirror;
pub(super) use pipelines::layout;

use super::{
    has_renderer,
    pipeline::{self, WaterPipeline},
    plan::plan_views,
};
use crate::{WaterPlugin, systems::is_set};

/// Draws [`WaterQuality::Enhanced`](crate::WaterQuality::Enhanced) and
/// [`High`](crate::WaterQuality::High). Without it, every tier draws as Classic.
///
/// It needs [`WaterPlugin`].
#[derive(Clone, Debug, Default)]
pub struct EnhancedWaterPlugin;

/// Present while the module is.
#[derive(Resource)]
pub(super) struct EnhancedModule {
    /// `SLUICE_WATER_REFLECT=0`: no mirror, so that the march can be compared with it.
    pub forces_march: bool,
}

impl Plugin for EnhancedWaterPlugin {
    fn build(&self, _: &mut App) {}

    fn finish(&self, app: &mut App) {
        if !has_renderer(app) || !app.is_plugin_added::<WaterPlugin>() {
            return;
        }
        load_shader_library!(app, "shaders/bindings.wgsl");
        load_shader_library!(app, "shaders/breakers.wgsl");
        load_shader_library!(app, "shaders/caustics.wgsl");
        load_shader_library!(app, "shaders/enhanced.wgsl");
        load_shader_library!(app, "shaders/foam.wgsl");
        load_shader_library!(app, "shaders/lava.wgsl");
        load_shader_library!(app, "shaders/lighting.wgsl");
        load_shader_library!(app, "shaders/murk.wgsl");
        load_shader_library!(app, "shaders/optics.wgsl");
        load_shader_library!(app, "shaders/reflection.wgsl");
        load_shader_library!(app, "shaders/ripples.wgsl");
        load_shader_library!(app, "shaders/scene.wgsl");
        load_shader_library!(app, "shaders/sky.wgsl");
        load_shader_library!(app, "shaders/wakes.wgsl");
        load_shader_library!(app, "shaders/waves.wgsl");
        embedded_asset!(app, "shaders/copy.wgsl");
        embedded_asset!(app, "shaders/motion.wgsl");
        embedded_asset!(app, "shaders/underwater.wgsl");
        embedded_asset!(app, "shaders/wake_field.wgsl");

        app.insert_resource(EnhancedModule {
            forces_march: is_set("SLUICE_WATER_REFLECT", "0"),
        });
        mirror::add_systems(app);
        wakes::add_systems(app);
        bob::add_systems(app);
        lava_lights::add_systems(app);

        let render_app = app.sub_app_mut(RenderApp);
        order::add_passes(render_app);
        render_app
            .init_gpu_resource::<prepare::Prepared>()
            .init_gpu_resource::<pipelines::LastReady>()
            .init_resource::<extras::Surroundings>()
            .init_gpu_resource::<SpecializedRenderPipelines<screen::ScreenPipeline>>()
            .add_systems(
                RenderStartup,
                (
                    screen::init,
                    pass::init,
                    wake_field::init,
                    supply_shader.after(pipeline::init),
                ),
            )
            .add_systems(
                ExtractSchedule,
                (extras::extract_surroundings, mirror::extract_mirrors),
            )
            .add_systems(
                Render,
                (
                    mirror_sun::light_mirrors
                        .after(RenderSystems::ExtractCommands)
                        .before(RenderSystems::CreateViews),
                    screen::make_depth_readable
                        .after(plan_views)
                        .in_set(RenderSystems::Queue),
                    prepare::prepare_views.in_set(RenderSystems::PrepareBindGroups),
                ),
            );
    }
}

fn supply_shader(mut pipeline: ResMut<WaterPipeline>, server: Res<AssetServer>) {
    pipeline.underwater_shader = load_embedded_asset!(server.as_ref(), "shaders/underwater.wgsl");
}
