//! Carries the table into Rapier, and does there what a hook cannot.

mod belts;
mod characters;
mod contexts;
mod heightfield;
mod hooks;
mod impacts;
mod modifiers;
mod native;
mod query;
mod rolling;
mod setup;
mod sync;

use bevy::prelude::*;
use bevy_rapier3d::prelude::{Collider, KinematicCharacterController};
use bevy_sluice_core::while_any;
use bevy_sluice_core::{
    SluiceAppExt,
    physics::{PhysicsEditSystems, PhysicsStage, add_stage_systems},
    request_rapier,
};

use crate::{ContactModifier, Footing};
pub use {hooks::MaterialHooks, query::SurfaceQuery};

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<impacts::PendingImpacts>()
        .init_resource::<sync::DirtyColliders>()
        .init_resource::<sync::Applied>()
        .add_checkpoint_resource::<sync::DirtyColliders>("bodies")
        .add_checkpoint_resource::<sync::Applied>("bodies")
        .register_required_components::<KinematicCharacterController, Footing>()
        .add_observer(sync::note_removal)
        .add_observer(sync::note_move::<Insert>)
        .add_observer(sync::note_move::<Remove>)
        .add_observer(sync::forget_collider)
        .add_systems(Last, setup::check_hooks.run_if(run_once));
    add_stage_systems(app, |schedule| {
        schedule.add_systems((
            characters::ride_belts.in_set(PhysicsEditSystems),
            (
                modifiers::gather,
                sync::note_changes,
                sync::apply,
                belts::follow_mirrors,
                belts::keep_awake,
                rolling::resist,
            )
                .chain()
                .run_if(
                    while_any::<Or<(With<Collider>, With<ContactModifier>)>>
                        .or_eager(sync::is_outdated),
                )
                .in_set(PhysicsStage::Materials),
            (impacts::send, characters::find_footing).in_set(PhysicsStage::Results),
        ));
    });
    request_rapier::<MaterialHooks>(app);
}
