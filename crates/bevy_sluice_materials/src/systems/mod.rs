//! Reads components and libraries, for any physics engine.

mod authored;
mod changes;
mod libraries;
mod modifiers;

use bevy::{asset::AssetEventSystems, prelude::*};
use bevy_sluice_core::{
    SluiceAppExt, follow_paths,
    physics::{Engine, PhysicsEditSystems, PhysicsStage, add_engine_component, add_stage_systems},
    while_any,
};

use crate::{model::Table, *};
pub(crate) use {
    authored::Authored,
    changes::{Outdated, note_removal},
    libraries::Libraries,
    modifiers::ChangedPatches,
};

/// The steps of [`PhysicsStage::Materials`], in order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum MaterialSystems {
    /// What has changed is noted.
    Gather,
    /// The engine's back end brings the table up to date, and acts on it.
    Apply,
}

/// Adds what every back end needs.
pub(crate) fn follow_engine<E: Engine>(app: &mut App) {
    app.register_required_components::<E::Character, Footing>()
        .add_observer(note_removal::<changes::Sources>)
        .add_observer(note_removal::<E::Body>)
        .add_observer(changes::note_move::<Insert, E>)
        .add_observer(changes::note_move::<Remove, E>);
    add_stage_systems(app, |schedule| {
        let has_work = while_any::<Or<(With<E::Collider>, With<ContactModifier>)>>
            .or_eager(changes::is_outdated);
        let steps = (MaterialSystems::Gather, MaterialSystems::Apply).chain();
        schedule
            .configure_sets(steps.run_if(has_work).in_set(PhysicsStage::Materials))
            .add_systems(
                (modifiers::gather, changes::note_changes::<E>)
                    .chain()
                    .in_set(MaterialSystems::Gather),
            );
    });
}

fn follow_libraries() -> bevy::ecs::schedule::ScheduleConfigs<bevy::ecs::system::ScheduleSystem> {
    (libraries::follow_handles, libraries::follow_sources).chain()
}

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Table>()
        .init_resource::<Libraries>()
        .init_resource::<Outdated>()
        .init_resource::<ChangedPatches>()
        .add_checkpoint_resource::<Outdated>("bodies")
        .add_observer(libraries::release_user)
        .add_systems(PostUpdate, follow_libraries().after(AssetEventSystems))
        .add_plugins(follow_paths::<SurfacesPath>)
        .add_checkpoint_resource::<Table>("bodies")
        .add_checkpoint_component::<Footing>("bodies")
        .add_checkpoint_component::<ContactModifier>("bodies")
        .add_plugins((
            add_engine_component::<PhysicsMaterial>,
            add_engine_component::<Surface>,
            add_engine_component::<SurfaceMap>,
            add_engine_component::<StaticFriction>,
            add_engine_component::<RollingResistance>,
            add_engine_component::<SurfaceVelocity>,
            add_engine_component::<BounceThreshold>,
            add_engine_component::<ReportsImpacts>,
        ));
    // Libraries are followed before each step too, or a name would be unknown on the tick that brings its source.
    add_stage_systems(app, |schedule| {
        schedule.add_systems(
            (authored::clamp_materials, follow_libraries()).in_set(PhysicsEditSystems),
        );
    });
}
