//! Boats: builds them from their models, drives them, floods them and follows their wakes.

mod build;
mod flooding;
mod mounts;
mod propulsion;
pub(super) mod saves;
mod wakes;

use bevy::{
    ecs::{schedule::ScheduleConfigs, system::ScheduleSystem},
    prelude::*,
};
use bevy_sluice_core::{
    LevelSystems, SluiceAppExt,
    physics::{Engine, PhysicsEditSystems, add_stage_systems},
    while_any,
};

use super::Trails;
use crate::{Bilge, Boat, Foil, FoilForce, Leak, Propeller, SimulatedWake};
pub use build::BoatHull;
pub(super) use flooding::place_water;

pub(super) fn plugin(app: &mut App) {
    app.register_type::<(Boat, Bilge, Leak, Foil, Propeller, SimulatedWake)>()
        .add_checkpoint_component::<BoatHull>("water")
        .add_checkpoint_component::<build::Measured>("water")
        .add_checkpoint_component::<Bilge>("water")
        .add_checkpoint_component::<Leak>("water")
        .add_checkpoint_component::<Foil>("water")
        .add_checkpoint_component::<FoilForce>("water")
        .add_checkpoint_component::<Propeller>("water")
        .add_checkpoint_component::<SimulatedWake>("water");
}

pub(super) fn build_on<E: Engine>(app: &mut App) {
    app.init_resource::<build::Designs<E::Shape>>()
        .add_observer(build::release::<E>)
        .add_systems(
            PostUpdate,
            build_all::<E>()
                .in_set(LevelSystems)
                .ambiguous_with(LevelSystems),
        );
    add_stage_systems(app, |schedule| {
        let build = build_all::<E>().in_set(PhysicsEditSystems);
        schedule.add_systems(build.ambiguous_with(PhysicsEditSystems));
    });
}

fn build_all<E: Engine>() -> ScheduleConfigs<ScheduleSystem> {
    build::build_once::<E>.run_if(while_any::<With<Boat>>)
}

/// These follow buoyancy, whose immersions they read.
pub(super) fn after_floating<E: Engine>() -> ScheduleConfigs<ScheduleSystem> {
    let has_wakes = |trails: Res<Trails>, makers: Query<(), With<SimulatedWake>>| {
        !(trails.is_empty() && makers.is_empty())
    };
    (
        propulsion::drive::<E>.run_if(while_any::<Or<(With<Foil>, With<Propeller>)>>),
        flooding::flood::<E>.run_if(while_any::<Or<(With<Bilge>, With<Leak>)>>),
        wakes::follow.run_if(has_wakes),
    )
        .chain()
}
