//! Draws stains as a second, blended coat on a copy of the mesh, so the model keeps its own material.

mod coats;
mod level_coats;
mod level_upload;
mod material;
mod order;
mod own;
mod patches;
mod shelter;
mod store;

use bevy::{
    asset::{AssetEventSystems, embedded_asset},
    camera::visibility::VisibilitySystems,
    prelude::*,
    render::RenderApp,
    shader::load_shader_library,
};

pub use own::{Stained, StainedMaterialPlugin, Stains};

use crate::systems::UploadSystems;

/// The steps of drawing, in `PostUpdate`.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
enum DrawSystems {
    Store,
    OwnMaterials,
    CanvasCoats,
    LevelCoats,
}

/// An app may be built with the `render` feature and still run without a renderer.
fn has_renderer(app: &App) -> bool {
    app.get_sub_app(RenderApp).is_some()
        && app.world().contains_resource::<Assets<StandardMaterial>>()
}

pub(crate) fn plugin(app: &mut App) {
    if has_renderer(app) {
        load_shader_library!(app, "film.wgsl");
        load_shader_library!(app, "surface.wgsl");
        load_shader_library!(app, "store.wgsl");
        load_shader_library!(app, "tiles.wgsl");
        load_shader_library!(app, "weather.wgsl");
        load_shader_library!(app, "stains_v1.wgsl");
        embedded_asset!(app, "coat.wgsl");
        embedded_asset!(app, "level_coat.wgsl");
        app.configure_sets(
            PostUpdate,
            (
                DrawSystems::Store,
                DrawSystems::OwnMaterials,
                DrawSystems::CanvasCoats,
                DrawSystems::LevelCoats,
            )
                .chain()
                .after(UploadSystems)
                .before(AssetEventSystems)
                .before(TransformSystems::Propagate)
                .before(VisibilitySystems::CalculateBounds)
                .before(VisibilitySystems::VisibilityPropagate),
        )
        .add_systems(
            PostUpdate,
            (
                store::start_frame,
                level_upload::upload_levels,
                shelter::upload_rain,
            )
                .chain()
                .in_set(DrawSystems::Store),
        )
        .add_plugins((
            MaterialPlugin::<material::CoatMaterial>::default(),
            coats::plugin,
            level_coats::plugin,
            order::plugin,
            patches::plugin,
            store::plugin,
        ));
    }
}
