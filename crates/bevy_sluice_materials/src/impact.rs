//! What has struck what.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::LibrarySurface;

/// Has an [`Impact`] sent whenever this collider, or any of this body's, strikes or is struck.
///
/// ```
/// # use {bevy::prelude::*, bevy_rapier3d::prelude::*, bevy_sluice_materials::*};
/// let barrel = (RigidBody::Dynamic, Collider::cylinder(0.5, 0.3), ReportsImpacts::default());
/// ```
#[derive(Component, Reflect, Serialize, Deserialize, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
#[type_path = "bevy_sluice_materials"]
pub struct ReportsImpacts {
    /// The least speed of approach that counts, in m/s. 0.5 by default, which is a fall of about a centimetre.
    pub min_speed: f32,
}

impl ReportsImpacts {
    /// Reports impacts of at least this many m/s.
    pub fn above(min_speed: f32) -> Self {
        Self { min_speed }
    }
}

impl Default for ReportsImpacts {
    fn default() -> Self {
        Self::above(0.5)
    }
}

/// Sent once for a pair of colliders, on the tick when a new contact between them takes a blow.
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice_materials::*};
/// fn play_sounds(mut impacts: MessageReader<Impact>) {
///     for impact in impacts.read().filter(|impact| impact.speed > 3.0) {
///         info!("a crash at {}", impact.point);
///     }
/// }
/// ```
#[derive(Message, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Impact {
    /// The first has [`ReportsImpacts`], on itself or its body.
    pub colliders: [Entity; 2],
    /// What each is made of at that point, if it has a surface from the library.
    pub surfaces: [Option<LibrarySurface>; 2],
    /// The point of contact, in the world.
    pub point: Vec3,
    /// The normal, out of the second collider, toward the first: of length 1, in the world.
    pub normal: Vec3,
    /// The speed of approach along the normal, before the blow, in m/s.
    pub speed: f32,
}

impl bevy_sluice_core::TickMessage for Impact {
    fn subject(&self) -> impl std::hash::Hash {
        // A shot that a replay fires again is another entity, so this goes by the side that reports.
        self.colliders[0]
    }
}
