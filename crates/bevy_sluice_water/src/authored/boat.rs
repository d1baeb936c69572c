//! A boat made from a model, and its wake.

use bevy::prelude::*;
use bevy_sluice_core::{Pending, file::Problem};
use serde::{Deserialize, Serialize};

use super::Bilge;

/// Makes a boat of the meshes at and under this entity, once they have loaded.
///
/// The model must be upright, with its length along X or Z. It gets a dynamic body, a collider, the mass that floats it at
/// its draught, a [`DryHull`](crate::DryHull) and a [`BoatHull`](crate::BoatHull).
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice_water::*};
/// fn launch(mut commands: Commands, assets: Res<AssetServer>) {
///     commands.spawn((WorldAssetRoot(assets.load("ship.glb#Scene0")), Boat::new(1.8)));
/// }
/// ```
#[derive(Component, Reflect, Serialize, Deserialize, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
#[type_path = "bevy_sluice_water"]
#[require(Transform, Bilge, SimulatedWake, Pending<Boat>)]
pub struct Boat {
    /// Metres from the model's lowest point up to its waterline: 0.01 to 100.
    pub draught: f32,
    /// Metres from the waterline up to the lowest part of the rim: 0.01 to 100. By default it is measured.
    pub freeboard: Option<f32>,
    /// Whether a deck keeps out the water that comes over the rim. By default it is measured.
    pub is_decked: Option<bool>,
}

impl Default for Boat {
    fn default() -> Self {
        Self::new(0.5)
    }
}

impl Boat {
    /// A boat that lies this many metres deep.
    pub const fn new(draught: f32) -> Self {
        Self {
            draught,
            freeboard: None,
            is_decked: None,
        }
    }

    /// Sets the freeboard.
    pub fn with_freeboard(mut self, freeboard: f32) -> Self {
        self.freeboard = Some(freeboard);
        self
    }

    /// Says whether it has a deck.
    pub fn with_deck(mut self, is_decked: bool) -> Self {
        self.is_decked = Some(is_decked);
        self
    }

    pub(crate) fn check(&self) -> Result<(), Problem> {
        Problem::check_range("draught", self.draught, 0.01..=100.0)?;
        Problem::check_range("freeboard", self.freeboard.unwrap_or(1.0), 0.01..=100.0)
    }
}

/// Makes a rigid body's bow wave and wake move the surface. The query has them, they rock other bodies, and land stops them.
///
/// A [`Boat`] brings it. Without it, a wake only shades and foams.
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice_water::*};
/// let twice_as_high = SimulatedWake::default().with_scale(2.0);
/// ```
#[derive(Component, Reflect, Serialize, Deserialize, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
#[type_path = "bevy_sluice_water"]
pub struct SimulatedWake {
    /// Scales the waves' height: 0 to 4.
    pub scale: f32,
}

impl Default for SimulatedWake {
    fn default() -> Self {
        Self { scale: 1.0 }
    }
}

impl SimulatedWake {
    /// Sets the scale.
    pub fn with_scale(self, scale: f32) -> Self {
        Self { scale }
    }

    pub(crate) fn check(&self) -> Result<(), Problem> {
        Problem::check_range("scale", self.scale, 0.0..=4.0)
    }
}
