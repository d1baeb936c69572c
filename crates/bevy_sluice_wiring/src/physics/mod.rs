//! The sensor and the effects that need a physics engine.

pub(crate) mod blocks;
mod parts;
mod projectile;
#[cfg(feature = "rapier")]
pub(crate) mod rapier;
pub(crate) mod touch;

use bevy::prelude::*;
use bevy_sluice_core::physics::Engine;

pub use blocks::{Block, BlockGrid};
pub use projectile::{Projectile, ProjectileHit};

fn plugin<E: Engine>(app: &mut App) {
    app.add_plugins((
        touch::plugin::<E>,
        blocks::plugin::<E>,
        projectile::plugin::<E>,
    ));
}
