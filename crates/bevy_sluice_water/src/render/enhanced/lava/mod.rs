//! Lava's crust, its glow and its lights.

mod lights;

use bevy::{
    prelude::*,
    render::{Extract, RenderApp},
    shader::load_shader_library,
};

use crate::{LavaBloom, LavaGlow};

/// How many times white the hottest cracks are.
#[derive(Resource, Default)]
pub(super) struct LavaPeak(pub f32);

pub(super) fn build(app: &mut App) {
    load_shader_library!(app, "lava.wgsl");
    lights::add_systems(app);
    app.sub_app_mut(RenderApp)
        .init_resource::<LavaPeak>()
        .add_systems(ExtractSchedule, extract_peak);
}

fn extract_peak(mut peak: ResMut<LavaPeak>, glow: Extract<Res<LavaGlow>>) {
    peak.0 = match glow.bloom {
        LavaBloom::Off => 1.0,
        LavaBloom::Low => 4.0,
        LavaBloom::High => 12.0,
    };
}
