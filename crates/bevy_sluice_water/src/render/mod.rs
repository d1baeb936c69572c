//! Draws the simulated surfaces, and never writes to them.
//!
//! Each frame, `shared` takes the bodies and plans what each view draws of them. Then `classic` or `enhanced` draws
//! that plan. Imports go one way: from `enhanced` to `classic`, and from both to `shared`.

mod classic;
mod enhanced;
mod shared;
mod splashes;

use bevy::prelude::*;

pub use enhanced::{EnhancedWaterPlugin, WaterHeightMap, WaterLookPlugin, WaterMirror};
pub use splashes::{Splash, SplashCause};

/// The reference shader names the Enhanced module, and Bevy waits for every import that is named.
#[derive(Resource)]
struct StandInModule(#[expect(dead_code, reason = "keeps the shader loaded")] Handle<Shader>);

pub(crate) fn add_classic(app: &mut App) {
    if !shared::has_renderer(app) {
        return;
    }
    shared::build(app);
    classic::build(app);
    splashes::build(app);
    if !app.is_plugin_added::<EnhancedWaterPlugin>() {
        let empty = Shader::from_wgsl(
            "#define_import_path bevy_sluice::enhanced",
            "bevy_sluice/no_enhanced.wgsl",
        );
        let handle = app.world_mut().resource_mut::<Assets<Shader>>().add(empty);
        app.insert_resource(StandInModule(handle));
    }
}
