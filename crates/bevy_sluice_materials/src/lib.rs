//! A surface's grip and bounce on Rapier, with a predictable rule for any two surfaces that meet.
//!
//! Put a [`PhysicsMaterial`] beside a collider. When two surfaces ask for different
//! [`CombineMode`]s, [`CombinePriority`] decides, and the contact that Rapier solves uses that value.
//!
//! Coefficients go straight into Rapier's colliders. Rapier's own rules then serve wherever they
//! agree with the ranking, and [`MaterialHooks`] runs only on colliders where they may not.

mod combine;
mod hooks;
mod material;
mod settings;
mod sync;

use bevy::prelude::*;
use bevy_rapier3d::prelude::PhysicsSet;
use bevy_sluice_core::{SluiceAppExt, SluiceCorePlugin, SluiceSystems, request_rapier};

pub use combine::{CombineMode, CombinePriority};
pub use hooks::MaterialHooks;
pub use material::PhysicsMaterial;

/// Applies [`PhysicsMaterial`]s to Rapier's colliders. It brings Rapier if nothing else does.
#[derive(Default)]
pub struct MaterialsPlugin;

impl Plugin for MaterialsPlugin {
    fn build(&self, app: &mut App) {
        app.add_plugins(SluiceCorePlugin)
            .register_type::<PhysicsMaterial>()
            .register_type::<CombinePriority>()
            .init_resource::<CombinePriority>()
            .init_resource::<sync::Edited>()
            .add_settings_section::<settings::MaterialSettings>()
            .add_observer(sync::note_removal)
            .add_systems(
                FixedUpdate,
                (
                    (sync::clamp_materials, sync::note_rapier_edits)
                        .chain()
                        .before(PhysicsSet::SyncBackend),
                    sync::apply_materials
                        .after(PhysicsSet::SyncBackend)
                        .before(PhysicsSet::StepSimulation),
                )
                    .in_set(SluiceSystems::Physics),
            );
        request_rapier::<MaterialHooks>(app);
    }
}
