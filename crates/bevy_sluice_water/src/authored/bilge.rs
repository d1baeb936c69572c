//! The water inside a boat, and the holes that let it in.

use bevy::prelude::*;
use bevy_sluice_core::file::Problem;
use serde::{Deserialize, Serialize};

/// The water inside a [`Boat`](crate::Boat). It lies level, weighs the boat down and floats its cargo.
///
/// It comes in through a [`Leak`] or over the rim. A boat without this component takes in none.
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice_water::*};
/// fn bail_one_bucket(mut bilge: Single<&mut Bilge>) {
///     bilge.bail(0.01);
/// }
/// ```
#[derive(Component, Reflect, Serialize, Deserialize, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Component, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
#[type_path = "bevy_sluice_water"]
pub struct Bilge {
    /// Its volume, in m³: from 0 to the hull's [`capacity`](crate::BoatHull::capacity).
    pub volume: f32,
    /// The m³ that are pumped out each second: 0 to 1000.
    pub pump: f32,
    /// The m³ that cargo displaced in it on the last tick.
    pub(crate) displaced: f32,
}

impl Bilge {
    /// Takes out up to this many m³, and gives how many it took.
    pub fn bail(&mut self, volume: f32) -> f32 {
        let taken = volume.max(0.0).min(self.volume);
        self.volume -= taken;
        taken
    }

    /// Sets the volume.
    pub fn with_volume(self, volume: f32) -> Self {
        Self { volume, ..self }
    }

    /// Sets the pump.
    pub fn with_pump(self, pump: f32) -> Self {
        Self { pump, ..self }
    }

    pub(crate) fn check(&self) -> Result<(), Problem> {
        Problem::check_range("volume", self.volume, 0.0..=1e9)?;
        Problem::check_range("displaced", self.displaced, 0.0..=1e9)?;
        Problem::check_range("pump", self.pump, 0.0..=1000.0)
    }
}

/// A hole in a [`Boat`](crate::Boat), at the place of this entity under it. Water runs through it to the lower side.
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice_water::*};
/// fn hit(mut commands: Commands, boat: Single<Entity, With<Boat>>) {
///     commands.spawn((Leak::new(0.005), Transform::from_xyz(0.8, -0.5, 0.0), ChildOf(*boat)));
/// }
/// ```
#[derive(Component, Reflect, Serialize, Deserialize, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
#[type_path = "bevy_sluice_water"]
#[require(Transform)]
pub struct Leak {
    /// Its area, in m²: 0 to 1000.
    pub area: f32,
}

impl Default for Leak {
    fn default() -> Self {
        Self::new(0.005)
    }
}

impl Leak {
    /// A hole of this many m².
    pub const fn new(area: f32) -> Self {
        Self { area }
    }

    pub(crate) fn check(&self) -> Result<(), Problem> {
        Problem::check_range("area", self.area, 0.0..=1000.0)
    }
}
