//! Keels, rudders, sails and planing hulls.

use std::f32::consts::{FRAC_PI_2, TAU};

use bevy::prelude::*;
use bevy_sluice_core::file::Problem;
use serde::{Deserialize, Serialize};

/// A surface that gives lift and drag by its angle of attack, in the water and in the wind.
///
/// Put it on a child of a dynamic body, at the middle of the surface. Its leading edge faces that entity's forward, which is −Z.
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice_water::*};
/// let sloop = (Boat::new(0.5), children![
///     (Foil::fin(2.0), Transform::from_xyz(0.0, -1.0, 0.0)),
///     (Foil::fin(0.5), Transform::from_xyz(0.0, -0.7, 3.5)),
///     (Foil::sail(25.0), Transform::from_xyz(0.0, 4.0, 0.0)),
/// ]);
/// ```
#[derive(Component, Reflect, Serialize, Deserialize, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
#[type_path = "bevy_sluice_water"]
#[require(Transform, FoilForce)]
pub struct Foil {
    /// What it is.
    pub kind: FoilKind,
    /// The area of one side, in m²: 0 to 10,000. Lower it to reef a sail.
    pub area: f32,
    /// Its span over its chord: 0.05 to 50. A higher one gives more lift for its drag, and stalls sooner.
    pub aspect_ratio: f32,
    /// In radians, from −2π to 2π. Its meaning depends on the kind.
    pub angle: f32,
}

/// What a [`Foil`] is.
#[derive(Reflect, Serialize, Deserialize, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[reflect(Default, Serialize, Deserialize)]
#[non_exhaustive]
#[type_path = "bevy_sluice_water"]
pub enum FoilKind {
    /// A keel, rudder or wing, with its span along Y. `angle` turns its leading edge to the left.
    #[default]
    Fin,
    /// Cloth that swings about Y, and trims itself for the most drive. `angle` is the furthest that it may swing.
    Sail,
    /// A sail that the player trims. It swings downwind as far as `angle`, and flaps if that is too far.
    SheetedSail,
    /// The bottom of a fast hull, with its span along X. Only its underside pushes. `angle` raises its leading edge.
    Planing,
}

impl Default for Foil {
    fn default() -> Self {
        Self::fin(1.0)
    }
}

impl Foil {
    /// A keel or a rudder of this many m².
    pub const fn fin(area: f32) -> Self {
        Self::of(FoilKind::Fin, area, 2.5, 0.0)
    }

    /// A sail that trims itself.
    pub const fn sail(area: f32) -> Self {
        Self::of(FoilKind::Sail, area, 4.0, FRAC_PI_2)
    }

    /// A sail that the player trims, with its sheet half out.
    pub const fn sheeted_sail(area: f32) -> Self {
        Self::of(FoilKind::SheetedSail, area, 4.0, FRAC_PI_2 / 2.0)
    }

    /// A planing bottom, which meets the water at 6°.
    pub const fn planing(area: f32) -> Self {
        Self::of(FoilKind::Planing, area, 0.7, 0.105)
    }

    const fn of(kind: FoilKind, area: f32, aspect_ratio: f32, angle: f32) -> Self {
        Self {
            kind,
            area,
            aspect_ratio,
            angle,
        }
    }

    /// Sets the aspect ratio.
    pub fn with_aspect_ratio(self, aspect_ratio: f32) -> Self {
        Self {
            aspect_ratio,
            ..self
        }
    }

    /// Sets the angle.
    pub fn with_angle(self, angle: f32) -> Self {
        Self { angle, ..self }
    }

    pub(crate) fn check(&self) -> Result<(), Problem> {
        Problem::check_range("area", self.area, 0.0..=1e4)?;
        Problem::check_range("aspect_ratio", self.aspect_ratio, 0.05..=50.0)?;
        Problem::check_range("angle", self.angle, -TAU..=TAU)
    }
}

/// What a [`Foil`] did on the last tick.
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice_water::*};
/// fn swing_cloth(sails: Query<&FoilForce>, mut cloths: Query<(&ChildOf, &mut Transform)>) {
///     for (sail, mut cloth) in &mut cloths {
///         if let Ok(sail) = sails.get(sail.parent()) {
///             cloth.rotation = Quat::from_rotation_y(sail.angle);
///         }
///     }
/// }
/// ```
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct FoilForce {
    /// Its force on the body, in newtons along the world's axes.
    pub force: Vec3,
    /// How far it stood turned, in radians. For a sail this is where the wind had swung it.
    pub angle: f32,
}
