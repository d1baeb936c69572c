//! A surface's grip and bounce on Rapier, with a predictable rule for any two surfaces that meet.
//!
//! Put a [`Surface`] from the library, or a [`PhysicsMaterial`] of your own, on a collider or its body. When two
//! surfaces ask for different [`CombineMode`]s, [`CombinePriority`] decides, and the contact that Rapier solves
//! uses that value.
//!
//! ```
//! # use bevy::prelude::*;
//! # use bevy_rapier3d::prelude::*;
//! # use bevy_sluice_materials::*;
//! fn spawn(mut commands: Commands) {
//!     commands.spawn((Collider::cuboid(5.0, 0.1, 5.0), Surface::named("ice")));
//!     commands.spawn((Collider::cuboid(3.0, 0.1, 0.5), Surface::named("rubber"), SurfaceVelocity(Vec3::X)));
//! }
//! ```
//!
//! [`SurfaceQuery`] says what lies where and what two colliders combine to, [`Footing`] what a character stands
//! on, and an [`Impact`] what has struck what.
//!
//! Coefficients go straight into Rapier's colliders. Rapier's own rules then serve wherever they are enough, and
//! [`MaterialHooks`] runs only on colliders where they are not.

mod combine;
mod footing;
mod heightfield;
mod hooks;
mod impact;
mod library;
mod material;
mod model;
mod modifier;
mod properties;
mod query;
mod settings;
mod surface;
mod systems;

use bevy::prelude::*;
use bevy_sluice_core::{SluiceAppExt, SluiceCorePlugin, request_rapier};

pub use bevy_sluice_core::{
    RapierTickPlugin, SettingsPlugin, SluiceSystems, SluiceTick,
    file::{FileError, Problem},
    sluice_ready,
    snapshot::Snapshot,
};
pub use combine::{CombineMode, CombinePriority};
pub use footing::Footing;
pub use hooks::MaterialHooks;
pub use impact::{Impact, ReportsImpacts};
pub use library::{LibrarySurface, SurfaceLibrary, SurfaceSource};
pub use material::PhysicsMaterial;
pub use model::{Combined, Rule, SurfaceProperties};
pub use modifier::ContactModifier;
pub use properties::{BounceThreshold, RollingResistance, StaticFriction, SurfaceVelocity};
pub use query::{SurfaceHit, SurfaceQuery};
pub use surface::{Surface, SurfaceMap};

/// Applies materials and surfaces to Rapier's colliders. It brings Rapier if nothing else does.
#[derive(Clone, Debug, Default)]
pub struct MaterialsPlugin;

impl Plugin for MaterialsPlugin {
    fn build(&self, app: &mut App) {
        app.add_plugins(SluiceCorePlugin)
            .register_type::<(
                PhysicsMaterial,
                CombinePriority,
                Surface,
                SurfaceMap,
                SurfaceSource,
                ContactModifier,
            )>()
            .register_type::<(
                StaticFriction,
                RollingResistance,
                SurfaceVelocity,
                BounceThreshold,
                ReportsImpacts,
            )>()
            .init_resource::<CombinePriority>()
            .add_message::<Impact>()
            .init_ron_asset::<SurfaceLibrary>()
            .init_asset::<LibrarySurface>()
            .add_settings_section::<settings::MaterialSettings>()
            .add_plugins(systems::plugin);
        request_rapier::<MaterialHooks>(app);
    }
}
