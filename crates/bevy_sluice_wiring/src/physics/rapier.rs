//! Touches, blocks and projectiles on Rapier.

use bevy::prelude::*;
use bevy_sluice_core::physics::rapier::Rapier;

pub(super) fn plugin(app: &mut App) {
    Rapier::request(app);
    super::plugin::<Rapier>(app);
}
