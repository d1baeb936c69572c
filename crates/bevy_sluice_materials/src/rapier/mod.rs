//! Carries the table into Rapier, and does there what a hook cannot.

mod belts;
mod characters;
mod contexts;
#[path = "../parry/heightfield.rs"]
#[allow(
    clippy::duplicate_mod,
    reason = "each engine has its own version of Parry"
)]
mod heightfield;
mod hooks;
mod impacts;
mod limits;
mod modifiers;
mod native;
mod query;
mod rolling;
mod setup;
mod sync;

use bevy::prelude::*;
use bevy_rapier3d::parry;
use bevy_sluice_core::{
    SluiceAppExt,
    physics::{PhysicsEditSystems, PhysicsStage, add_stage_systems, rapier::Rapier},
    request_rapier,
};

use crate::systems::{MaterialSystems, follow_engine, note_removal};
pub use {hooks::MaterialHooks, query::Colliders};

pub(crate) fn plugin(app: &mut App) {
    follow_engine::<Rapier>(app);
    app.init_resource::<impacts::PendingImpacts>()
        .init_resource::<sync::DirtyColliders>()
        .init_resource::<sync::Applied>()
        .add_checkpoint_resource::<sync::DirtyColliders>("bodies")
        .add_checkpoint_resource::<sync::Applied>("bodies")
        .add_observer(note_removal::<sync::Natives>)
        .add_observer(sync::forget_collider)
        .add_systems(Last, setup::check_hooks.run_if(run_once));
    add_stage_systems(app, |schedule| {
        schedule.add_systems((
            characters::ride_belts.in_set(PhysicsEditSystems),
            (
                modifiers::wake_under_patches,
                sync::note_changes,
                sync::apply,
                belts::follow_mirrors,
                belts::keep_awake,
                rolling::resist,
            )
                .chain()
                .in_set(MaterialSystems::Apply),
            (impacts::send, characters::find_footing).in_set(PhysicsStage::Results),
        ));
    });
    request_rapier::<MaterialHooks>(app);
}
