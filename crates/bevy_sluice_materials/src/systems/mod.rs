//! Carries components and libraries into the table and into Rapier, and does what a hook cannot.

mod authored;
mod belts;
mod characters;
mod contexts;
mod impacts;
mod libraries;
mod modifiers;
mod native;
mod rolling;
mod setup;
mod sync;

use bevy::{asset::AssetEventSystems, prelude::*};
use bevy_rapier3d::prelude::{KinematicCharacterController, PhysicsSet};
use bevy_sluice_core::{RapierSystems, SluiceSystems};

pub(crate) use {impacts::Blows, libraries::Libraries, setup::Witness};

use crate::{Footing, model::Table};

pub(crate) fn plugin(app: &mut App) {
    // On the tick too, or a name would be unknown on the tick that brings its source.
    let follow_libraries = || (libraries::follow_handles, libraries::follow_sources).chain();
    app.init_resource::<Table>()
        .init_resource::<Blows>()
        .init_resource::<Libraries>()
        .init_resource::<sync::Roster>()
        .register_required_components::<KinematicCharacterController, Footing>()
        .add_observer(sync::note_removal)
        .add_observer(sync::note_move::<Insert>)
        .add_observer(sync::note_move::<Remove>)
        .add_observer(sync::forget_collider)
        .add_observer(libraries::release_user)
        .add_systems(PostUpdate, follow_libraries().after(AssetEventSystems))
        .add_systems(Last, setup::check_hooks.run_if(run_once))
        .add_systems(
            FixedUpdate,
            (
                (
                    authored::clamp_materials,
                    characters::ride_belts,
                    follow_libraries(),
                )
                    .before(PhysicsSet::SyncBackend)
                    .in_set(SluiceSystems::Physics),
                (
                    modifiers::gather,
                    sync::note_changes,
                    sync::apply,
                    belts::follow_mirrors,
                    belts::keep_awake,
                    rolling::resist,
                )
                    .chain()
                    .in_set(RapierSystems::Materials),
                (impacts::send, characters::find_footing).in_set(RapierSystems::Results),
            ),
        );
}
