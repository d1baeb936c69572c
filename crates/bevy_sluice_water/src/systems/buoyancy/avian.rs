//! Buoyancy on Avian.

use bevy::prelude::*;
use bevy_sluice_core::physics::avian::Avian;

pub(super) fn plugin(app: &mut App) {
    Avian::request(app);
    super::float_on::<Avian>(
        app,
        "it is lighter than air, as Avian's default density of 1 makes it: give it a `ColliderDensity`, such as 500 for wood",
    );
}
