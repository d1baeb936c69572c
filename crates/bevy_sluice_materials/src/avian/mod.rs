//! Gives Avian's contacts their materials, after its narrow phase.
//!
//! An app has one hooks type, and Avian does not see a hook that is turned on for a collider which it has already. So
//! this takes none, and the game's own Avian needs no change.

mod characters;
mod contacts;
#[path = "../parry/heightfield.rs"]
#[allow(
    clippy::duplicate_mod,
    reason = "each engine has its own version of Parry"
)]
mod heightfield;
mod impacts;
mod modifiers;
mod native;
mod query;
mod rolling;
mod sync;

use avian3d::{dynamics::solver::schedule::SubstepSolverSystems, parry, prelude::*};
use bevy::{ecs::entity_disabling::Disabled, prelude::*};
use bevy_sluice_core::physics::{PhysicsStage, add_stage_systems, avian::Avian};

use crate::{
    Footing,
    systems::{MaterialSystems, follow_engine, note_removal},
};
pub use query::Colliders;

pub(crate) fn plugin(app: &mut App) {
    follow_engine::<Avian>(app);
    let round_solver = (
        contacts::apply
            .after(NarrowPhaseSystems::Update)
            .before(NarrowPhaseSystems::Last)
            .in_set(PhysicsStepSystems::NarrowPhase),
        rolling::resist
            .after(SolverSystems::StoreContactImpulses)
            .in_set(PhysicsStepSystems::Solver),
    );
    app.init_resource::<impacts::PendingImpacts>()
        .init_resource::<rolling::RollingContacts>()
        // Change detection does not see what happened to an entity while it was disabled.
        .add_observer(note_removal::<(Friction, Restitution, Disabled)>)
        .add_observer(sync::forget_collider)
        // Avian refuses a game's system that has no order against these.
        .add_systems(PhysicsSchedule, round_solver.ambiguous_with_all())
        .add_systems(
            SubstepSchedule,
            rolling::add_loads
                .after(SubstepSolverSystems::Relax)
                .ambiguous_with_all(),
        );
    add_stage_systems(app, |schedule| {
        let any_character = || any_with_component::<Footing>;
        schedule.add_systems((
            (
                sync::apply,
                modifiers::wake_under_patches,
                characters::ride_belts.run_if(any_character()),
            )
                .chain()
                .in_set(MaterialSystems::Apply),
            (
                impacts::send,
                characters::find_footing.run_if(any_character()),
            )
                .in_set(PhysicsStage::Results),
        ));
    });
    Avian::request(app);
}
