//! Buoyancy on Rapier.

use bevy::prelude::*;
use bevy_sluice_core::physics::rapier::Rapier;

pub(super) fn plugin(app: &mut App) {
    Rapier::request(app);
    super::float_on::<Rapier>(
        app,
        "it is lighter than air, as Rapier's default density of 1 makes it: give it `ColliderMassProperties`, such as `Density(500.0)` for wood",
    );
}
