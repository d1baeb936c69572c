//! Draws stains as a second, blended coat on a copy of the mesh, so the model keeps its own material.

mod coats;
mod material;
mod order;
mod patches;

use bevy::{asset::embedded_asset, prelude::*, render::RenderApp, shader::load_shader_library};

/// An app may be built with the `render` feature and still run without a renderer.
pub(crate) fn plugin(app: &mut App) {
    if app.get_sub_app(RenderApp).is_some()
        && app.world().contains_resource::<Assets<StandardMaterial>>()
    {
        load_shader_library!(app, "film.wgsl");
        load_shader_library!(app, "surface.wgsl");
        embedded_asset!(app, "coat.wgsl");
        app.add_plugins((
            MaterialPlugin::<material::CoatMaterial>::default(),
            coats::plugin,
            order::plugin,
            patches::plugin,
        ));
    }
}
