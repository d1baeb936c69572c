//! The water in a checkpoint. Surfaces and dry hulls are derived, and so are worked out again.

use bevy::prelude::*;
use bevy_sluice_core::{
    SluiceAppExt,
    checkpoint::{CheckpointPart, Components, Since},
};

use super::{PlaceWater, SeaState};
use crate::{WaterBody, WaterSwells, WaterWind};

pub(super) fn plugin(app: &mut App) {
    app.add_checkpoint_component_on::<Transform, With<WaterBody>>("water")
        .add_checkpoint_part("water", Components::<WaterBody>::default().never_removed())
        .add_checkpoint_resource::<WaterWind>("water")
        .add_checkpoint_resource::<WaterSwells>("water")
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
    }
}
