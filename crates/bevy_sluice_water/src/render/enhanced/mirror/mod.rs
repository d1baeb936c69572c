//! Scenery in the water: a second camera under the surface, and a march over the picture where that does not serve.

mod camera;
mod hiding;
mod level;
mod lights;
mod marker;
mod matching;
mod projection;

use bevy::{
    prelude::*,
    render::{Render, RenderApp, RenderSystems},
    shader::load_shader_library,
};

pub use marker::WaterMirror;

pub(super) fn build(app: &mut App) {
    load_shader_library!(app, "reflection.wgsl");
    camera::add_systems(app);
    app.sub_app_mut(RenderApp)
        .add_systems(ExtractSchedule, marker::extract_mirrors)
        .add_systems(
            Render,
            lights::light_mirrors
                .after(RenderSystems::ExtractCommands)
                .before(RenderSystems::CreateViews),
        );
}
