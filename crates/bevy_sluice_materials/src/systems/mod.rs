//! Reads components and libraries, for any physics engine.

mod authored;
mod libraries;

use bevy::{asset::AssetEventSystems, prelude::*};
use bevy_sluice_core::{
    SluiceAppExt, follow_paths,
    physics::{PhysicsEditSystems, add_engine_component, add_stage_systems},
};

use crate::{model::Table, *};
pub(crate) use {authored::Authored, libraries::Libraries};

fn follow_libraries() -> bevy::ecs::schedule::ScheduleConfigs<bevy::ecs::system::ScheduleSystem> {
    (libraries::follow_handles, libraries::follow_sources).chain()
}

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Table>()
        .init_resource::<Libraries>()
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
