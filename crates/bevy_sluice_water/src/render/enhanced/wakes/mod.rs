//! Wakes, rings and the swimmers' bob.

mod bob;
pub(super) mod field;
mod marks;

use bevy::{
    asset::embedded_asset,
    prelude::*,
    render::{Extract, RenderApp, RenderStartup},
    shader::load_shader_library,
};

use marks::{Mark, Wakes};

/// The render world's copy of the marks, sorted by their water.
#[derive(Resource, Default)]
pub(super) struct ExtractedMarks(Vec<Mark>);

impl ExtractedMarks {
    pub fn on(&self, water: Entity) -> &[Mark] {
        let from_first = &self.0[self.0.partition_point(|mark| mark.water < water)..];
        &from_first[..from_first.partition_point(|mark| mark.water == water)]
    }
}

pub(super) fn build(app: &mut App) {
    load_shader_library!(app, "wakes.wgsl");
    embedded_asset!(app, "wake_field.wgsl");
    marks::add_systems(app);
    bob::add_systems(app);
    app.sub_app_mut(RenderApp)
        .init_resource::<ExtractedMarks>()
        .add_systems(RenderStartup, field::init)
        .add_systems(ExtractSchedule, extract_marks);
}

fn extract_marks(mut marks: ResMut<ExtractedMarks>, wakes: Extract<Res<Wakes>>) {
    marks.0.clear();
    marks.0.extend(&wakes.marks);
    marks.0.sort_by_key(|mark| mark.water);
}
