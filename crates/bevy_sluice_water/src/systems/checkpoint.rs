//! The water in a checkpoint. Surfaces and dry hulls are derived, and so are worked out again.

use bevy::prelude::*;
use bevy_sluice_core::{
    SluiceAppExt, SluiceTick,
    checkpoint::{CheckpointPart, Components, Since},
};

use super::{BodyState, PlaceWater, SeaState};
use crate::{WaterBlend, WaterBody, WaterSwells, WaterWeather, WaterWind, WaveZone};

pub(super) fn plugin(app: &mut App) {
    app.add_checkpoint_component_on::<Transform, With<WaterBody>>("water")
        .add_checkpoint_part("water", Components::<WaterBody>::default().never_removed())
        .add_checkpoint_component_on::<Transform, With<WaveZone>>("water")
        .add_checkpoint_component::<WaveZone>("water")
        .add_checkpoint_component::<WaterBlend>("water")
        .add_checkpoint_resource::<WaterWind>("water")
        .add_checkpoint_resource::<WaterSwells>("water")
        .add_checkpoint_resource::<WaterWeather>("water")
        .add_checkpoint_part("water", Waters);
}

struct Waters;

impl CheckpointPart for Waters {
    type Saved = SeaState;

    fn capture(&mut self, world: &mut World) -> SeaState {
        world.resource::<SeaState>().clone()
    }

    fn restore(&mut self, world: &mut World, sea: &SeaState, _: Since) {
        world.insert_resource(sea.clone());
        world.run_schedule(PlaceWater);
        let tick = world.resource::<SluiceTick>().0;
        for mut state in world.query::<&mut BodyState>().iter_mut(world) {
            state.recall_bed(tick);
        }
    }
}
