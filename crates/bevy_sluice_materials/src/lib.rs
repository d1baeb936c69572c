//! A surface's grip and bounce, on Rapier or Avian, with a predictable rule for any two surfaces that meet.
//!
//! Add [`MaterialsPlugin`], or the `bevy_sluice` umbrella. It brings the physics engine if nothing else does. The
//! cargo features `rapier`, which is the default, and `avian` choose that engine. The examples here use Rapier.
//!
//! # Giving a collider a material
//!
//! Put a [`Surface`] from the library on a collider, or a [`PhysicsMaterial`] of your own. On a body, either one covers
//! all of its colliders.
//!
//! ```
//! # use {bevy::prelude::*, bevy_rapier3d::prelude::*, bevy_sluice_materials::*};
//! fn spawn(mut commands: Commands) {
//!     commands.spawn((Collider::cuboid(5.0, 0.1, 5.0), Surface::named("ice"), Transform::default()));
//!     commands.spawn((
//!         RigidBody::Dynamic,
//!         Collider::ball(0.2),
//!         PhysicsMaterial { restitution: 0.9, restitution_combine: CombineMode::Max, ..default() },
//!         Transform::from_xyz(0.0, 2.0, 0.0),
//!     ));
//! }
//! ```
//!
//! [`StaticFriction`], [`RollingResistance`], [`SurfaceVelocity`] and [`BounceThreshold`] each add one property.
//! A [`SurfaceMap`] gives each triangle of a mesh its own surface. A [`SurfaceSource`] adds surfaces from a file.
//!
//! # When two surfaces meet
//!
//! Each surface asks for a [`CombineMode`]. If they differ, [`CombinePriority`] picks one for both.
//!
//! ```
//! # use {bevy::prelude::*, bevy_sluice_materials::*};
//! let mode = CombinePriority::DEFAULT.winner(CombineMode::Min, CombineMode::Average);
//! assert_eq!(mode.combine(0.03, 0.7), 0.03); // Ice is slippery, also under rubber.
//! ```
//!
//! A [`ContactModifier`] scales the result in one place, as a patch of oil does.
//!
//! # Asking
//!
//! [`SurfaceQuery`] says what lies where, [`Footing`] what a character stands on, and an [`Impact`] what has struck what.
//!
//! ```
//! # use {bevy::prelude::*, bevy_sluice_materials::*};
//! fn footstep(feet: Single<&Footing>) {
//!     if feet.ground().is_some_and(|ground| ground.has_tag("metal")) {
//!         info!("clang");
//!     }
//! }
//! ```
//!
//! # Cost
//!
//! On Rapier, coefficients go straight into the colliders. `MaterialHooks` runs only on those for which Rapier's own
//! rules are not enough. On Avian, one pass over the awake contacts does it all, and no hook is needed.

#![cfg_attr(not(any(feature = "avian", feature = "rapier")), allow(unused))]

#[cfg(feature = "avian")]
mod avian;
mod combine;
mod footing;
mod hit;
mod impact;
mod library;
mod material;
mod model;
mod modifier;
mod properties;
mod query;
#[cfg(feature = "rapier")]
mod rapier;
mod settings;
mod surface;
mod systems;

use bevy::prelude::*;
use bevy_sluice_core::{
    SluiceAppExt, SluiceCorePlugin,
    physics::{EngineKind, add_back_end},
};

pub use bevy_sluice_core::{
    SettingsPlugin, SluiceSystems, SluiceTick, SluiceTickSystems,
    file::{FileError, Problem},
    sluice_ready,
    snapshot::Snapshot,
};
pub use combine::{CombineMode, CombinePriority};
pub use footing::Footing;
pub use hit::SurfaceHit;
pub use impact::{Impact, ReportsImpacts};
pub use library::{SurfaceLibrary, SurfaceSource, SurfacesPath};
pub use material::PhysicsMaterial;
pub use model::{Combined, LibrarySurface, Rule, SurfaceProperties};
pub use modifier::ContactModifier;
pub use properties::{BounceThreshold, RollingResistance, StaticFriction, SurfaceVelocity};
pub use query::SurfaceQuery;
pub use surface::{Surface, SurfaceMap};
#[cfg(feature = "rapier")]
pub use {bevy_sluice_core::RapierTickPlugin, rapier::MaterialHooks};

/// Applies materials and surfaces to colliders. It brings the physics engine if nothing else does.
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
                SurfacesPath,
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
            .add_tick_message::<Impact>()
            .init_ron_asset::<SurfaceLibrary>()
            .init_asset::<LibrarySurface>()
            .add_settings_section::<settings::MaterialSettings>()
            .add_plugins(systems::plugin);
        add_back_end(
            app,
            "bevy_sluice_materials",
            &[
                #[cfg(feature = "avian")]
                (EngineKind::Avian, avian::plugin),
                #[cfg(feature = "rapier")]
                (EngineKind::Rapier, rapier::plugin),
            ],
        );
    }
}
