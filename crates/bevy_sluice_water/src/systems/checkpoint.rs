//! The water in a checkpoint. Surfaces and dry hulls are derived, and so are worked out again.

use bevy::prelude::*;
use bevy_sluice_core::{
    SluiceAppExt, SluiceTick,
    checkpoint::{CheckpointPart, Components, Since},
};

use super::{BodyState, PlaceWater, SeaState, Trails};
use crate::{
    WaterBlend, WaterBody, WaterSwells, WaterWeather, WaterWind, WaveZone,
    model::wakes::{Trail, TrailKey, WakeMap},
};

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
    type Saved = (SeaState, Vec<(TrailKey, Trail)>);

    fn capture(&mut self, world: &mut World) -> Self::Saved {
        let trails = world.resource::<Trails>().trails();
        let trails = trails.map(|(key, trail)| (key, trail.clone())).collect();
        (world.resource::<SeaState>().clone(), trails)
    }

    fn restore(&mut self, world: &mut World, (sea, trails): &Self::Saved, _: Since) {
        world.insert_resource(sea.clone());
        world.insert_resource(Trails(WakeMap::of(trails.iter().cloned(), sea.seconds)));
        world.run_schedule(PlaceWater);
        let tick = world.resource::<SluiceTick>().0;
        for mut state in world.query::<&mut BodyState>().iter_mut(world) {
            state.recall_bed(tick);
        }
    }
}
