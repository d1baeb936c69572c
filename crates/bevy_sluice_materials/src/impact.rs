//! What has struck what.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{LibrarySurface, model::Side};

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

impl Impact {
    /// The impact at the middle of a contact's new points, if a side reports one so fast.
    ///
    /// The normal points from the first side to the second, and `speed_at` is the speed of approach.
    pub(crate) fn at(
        sides: [Side; 2],
        normal: Vec3,
        points: impl Iterator<Item = Vec3>,
        speed_at: impl Fn(Vec3) -> f32,
    ) -> Option<Self> {
        let (sum, count) = points.fold((Vec3::ZERO, 0.0), |(sum, count), point| {
            (sum + point, count + 1.0)
        });
        let (point, speed) = (sum / count, speed_at(sum / count));
        let first = sides
            .iter()
            .position(|side| side.entry.least_impact.is_some_and(|least| speed >= least))?;
        let sides = [sides[first], sides[1 - first]];
        Some(Self {
            colliders: sides.map(|side| side.entity),
            surfaces: sides.map(|side| side.at(point).surface.clone()),
            point,
            normal: if first == 0 { -normal } else { normal },
            speed,
        })
    }

    /// Whether a contact of the same pair is this one, and not the floor by a wall.
    pub(crate) fn has_normal(&self, normal: Vec3) -> bool {
        const SAME_NORMAL: f32 = 0.95;
        normal.dot(self.normal).abs() > SAME_NORMAL
    }

    /// Keeps the fastest impact of each pair of colliders.
    pub(crate) fn keep_fastest<T>(all: &mut Vec<T>, impact: fn(&T) -> &Self) {
        let pair = |item: &T| {
            let [one, other] = impact(item).colliders;
            [one.min(other), one.max(other)]
        };
        all.sort_unstable_by(|a, b| {
            pair(a)
                .cmp(&pair(b))
                .then(impact(b).speed.total_cmp(&impact(a).speed))
        });
        all.dedup_by_key(|item| pair(item));
    }
}

impl bevy_sluice_core::TickMessage for Impact {
    fn subject(&self) -> impl std::hash::Hash {
        // A shot that a replay fires again is another entity, so this goes by the side that reports.
        self.colliders[0]
    }
}
