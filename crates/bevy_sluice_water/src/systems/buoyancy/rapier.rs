//! Buoyancy on Rapier.

use bevy::prelude::*;
use bevy_sluice_core::physics::rapier::Rapier;

pub(crate) fn plugin(app: &mut App) {
    Rapier::request(app);
    super::plugin::<Rapier>(
        app,
        "it is lighter than air, as Rapier's default density of 1 makes it: give it `ColliderMassProperties`, such as `Density(500.0)` for wood",
    );
}
