//! The sensor and the effects that need a physics engine.

#[cfg(feature = "avian")]
mod avian;
pub(crate) mod blocks;
mod parts;
mod projectile;
#[cfg(feature = "rapier")]
mod rapier;
pub(crate) mod touch;

use bevy::prelude::*;
use bevy_sluice_core::physics::{self, Engine, EngineKind};

use crate::effects::motion::Motion;

pub use blocks::{Block, BlockGrid};
pub use projectile::{Projectile, ProjectileHit};

/// Says whether there is one for the app's engine.
pub(crate) fn add_back_end(app: &mut App) -> bool {
    physics::add_back_end(
        app,
        "bevy_sluice_wiring",
        &[
            #[cfg(feature = "avian")]
            (EngineKind::Avian, avian::plugin),
            #[cfg(feature = "rapier")]
            (EngineKind::Rapier, rapier::plugin),
        ],
    )
}

fn plugin<E: Engine>(app: &mut App) {
    E::follow_transforms::<Motion>(app);
    app.add_plugins((
        touch::plugin::<E>,
        blocks::plugin::<E>,
        projectile::plugin::<E>,
    ));
}
