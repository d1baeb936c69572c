//! Wakes, rings and the swimmers' bob.

mod bob;
pub(super) mod field;
mod marks;
mod sprites;

use bevy::{
    asset::embedded_asset,
    prelude::*,
    render::{Extract, RenderApp, RenderStartup},
    shader::load_shader_library,
};

use crate::model::wakes::BowWave;
use marks::{Mark, Wakes};

/// The render world's copy of the marks, sorted by their water, and of the bow waves that only shade.
#[derive(Resource, Default)]
pub(crate) struct ExtractedMarks {
    marks: Vec<Mark>,
    bows: Vec<(Entity, BowWave)>,
}

impl ExtractedMarks {
    fn on(&self, water: Entity) -> &[Mark] {
        let from_first = &self.marks[self.marks.partition_point(|mark| mark.water < water)..];
        &from_first[..from_first.partition_point(|mark| mark.water == water)]
    }

    fn bows_on(&self, water: Entity) -> impl Iterator<Item = &BowWave> {
        self.bows
            .iter()
            .filter(move |(on, _)| *on == water)
            .map(|(_, bow)| bow)
    }
}

pub(super) fn build(app: &mut App) {
    load_shader_library!(app, "wake_lookup.wgsl");
    load_shader_library!(app, "wakes.wgsl");
    embedded_asset!(app, "wake_field.wgsl");
    marks::add_systems(app);
    bob::add_systems(app);
    app.sub_app_mut(RenderApp)
        .init_resource::<ExtractedMarks>()
        .add_systems(RenderStartup, field::init)
        .add_systems(ExtractSchedule, extract_marks);
}

fn extract_marks(mut copy: ResMut<ExtractedMarks>, wakes: Extract<Res<Wakes>>) {
    copy.marks.clear();
    copy.marks.extend(&wakes.marks);
    copy.marks.sort_by_key(|mark| mark.water);
    copy.bows.clone_from(&wakes.bows);
}
