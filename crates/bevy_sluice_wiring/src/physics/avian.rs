//! Touches, blocks and projectiles on Avian.

use bevy::prelude::*;
use bevy_sluice_core::physics::avian::Avian;

pub(super) fn plugin(app: &mut App) {
    Avian::request(app);
    super::plugin::<Avian>(app);
}
