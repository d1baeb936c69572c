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
use bevy_rapier3d::prelude::{KinematicCharacterController, PhysicsSet};
use bevy_sluice_core::{physics::PhysicsStage, request_rapier};

use crate::{Footing, systems::AuthoredSystems};
pub use {hooks::MaterialHooks, query::SurfaceQuery};

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<impacts::PendingImpacts>()
        .init_resource::<sync::DirtyColliders>()
        .register_required_components::<KinematicCharacterController, Footing>()
        .add_observer(sync::note_removal)
        .add_observer(sync::note_move::<Insert>)
        .add_observer(sync::note_move::<Remove>)
        .add_observer(sync::forget_collider)
        .add_systems(Last, setup::check_hooks.run_if(run_once))
        .configure_sets(FixedUpdate, AuthoredSystems.before(PhysicsSet::SyncBackend))
        .add_systems(
            FixedUpdate,
            (
                characters::ride_belts.in_set(AuthoredSystems),
                (
                    modifiers::gather,
                    sync::note_changes,
                    sync::apply,
                    belts::follow_mirrors,
                    belts::keep_awake,
                    rolling::resist,
                )
                    .chain()
                    .in_set(PhysicsStage::Materials),
                (impacts::send, characters::find_footing).in_set(PhysicsStage::Results),
            ),
        );
    request_rapier::<MaterialHooks>(app);
}
