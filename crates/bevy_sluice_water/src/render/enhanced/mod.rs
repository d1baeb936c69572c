//! The Enhanced module: its own plugin, passes, bindings and WGSL library, on top of Classic.
//!
//! Each thing that it draws has a folder, with its WGSL. The files here put them together for each view.

mod extras;
mod foam;
mod heights;
mod lava;
mod light;
mod look;
mod mirror;
mod order;
mod passes;
mod pipelines;
mod prepare;
mod scene;
mod spray;
mod surface;
mod underwater;
mod wakes;

use bevy::{
    pbr::MeshPipelineSystems,
    prelude::*,
    render::{
        GpuResourceAppExt, Render, RenderApp, RenderStartup, RenderSystems,
        render_resource::SpecializedRenderPipelines,
    },
    shader::load_shader_library,
};

use bevy_sluice_core::warn_of_webgl2;

use super::shared::{extract::VisibleWater, has_renderer, is_webgl2, tier::UpperTiers};
use crate::WaterQuality;
use crate::systems::{SeaState, is_set};
pub use {heights::WaterHeightMap, look::WaterLookPlugin, mirror::WaterMirror};

/// Draws [`WaterQuality::Enhanced`](crate::WaterQuality::Enhanced) and
/// [`High`](crate::WaterQuality::High). Without it, and on WebGL2, every tier draws as Classic.
///
/// It needs [`WaterPlugin`](crate::WaterPlugin).
#[derive(Clone, Debug, Default)]
pub struct EnhancedWaterPlugin;

impl Plugin for EnhancedWaterPlugin {
    fn build(&self, _: &mut App) {}

    fn finish(&self, app: &mut App) {
        if !has_renderer(app) || !app.world().contains_resource::<SeaState>() {
            return;
        }
        // WebGL2 cannot read the scene's depth, which every lane starts from.
        if app.world().get_resource().is_some_and(is_webgl2) {
            let wants_more =
                |quality: Res<WaterQuality>, water: VisibleWater, cameras: Query<&Camera>| {
                    *quality > WaterQuality::Classic
                        && water.bodies().next().is_some()
                        && cameras.iter().any(|camera| camera.is_active)
                };
            app.add_systems(Last, warn_of_webgl2.run_if(wants_more));
        } else {
            app.insert_resource(UpperTiers {
                forces_march: is_set("SLUICE_WATER_REFLECT", "0"),
            });
        }
        load_shader_library!(app, "bindings.wgsl");
        for build in [
            light::build,
            scene::build,
            surface::build,
            foam::build,
            mirror::build,
            underwater::build,
            wakes::build,
            lava::build,
            spray::build,
            look::build,
            heights::build,
        ] {
            build(app);
        }

        let render_app = app.sub_app_mut(RenderApp);
        order::add_passes(render_app);
        render_app
            .init_gpu_resource::<prepare::Prepared>()
            .init_gpu_resource::<pipelines::LastReady>()
            .init_gpu_resource::<SpecializedRenderPipelines<pipelines::EnhancedPipeline>>()
            .add_systems(
                RenderStartup,
                (passes::init, pipelines::init.after(MeshPipelineSystems)),
            )
            .add_systems(
                Render,
                prepare::prepare_views.in_set(RenderSystems::PrepareBindGroups),
            );
    }
}
