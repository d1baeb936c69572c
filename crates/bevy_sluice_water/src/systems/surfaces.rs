//! Finds the body of water at a place.

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_sluice_core::spatial::{box_at, box_over};

use super::{BodyPlaces, BodyState, SeaState};
use crate::{
    WaterBlend,
    model::{Mouth, WaterSurface},
};

/// The map of the bed is coarse, and feet on the true one may stand this far under it.
const BED_TOLERANCE_M: f32 = 0.5;

/// The bodies of water, without the wakes and the hulls on them.
#[derive(SystemParam)]
pub(crate) struct Surfaces<'w, 's> {
    pub sea: Res<'w, SeaState>,
    places: Res<'w, BodyPlaces>,
    bodies: Query<'w, 's, (Entity, &'static BodyState)>,
    blends: Query<'w, 's, (), With<WaterBlend>>,
}

impl Surfaces<'_, '_> {
    pub fn state_of(&self, body: Entity) -> Option<&BodyState> {
        Some(self.bodies.get(body).ok()?.1)
    }

    pub fn of(&self, body: Entity) -> Option<&WaterSurface> {
        Some(self.state_of(body)?.surface()?)
    }

    /// The water that a point may be in, if the surface stood `margin` metres higher.
    pub fn round(&self, point: Vec3, margin: f32) -> Option<(Entity, &WaterSurface)> {
        self.highest(point.xz(), |_, surface| {
            point.y < surface.nearest_level(point.xz()) + surface.reach() + margin
                && point.y >= surface.floor(point.xz()) - BED_TOLERANCE_M
                && !surface.is_dry(point.xz())
        })
    }

    /// What is in two waters at once is under the higher one's surface.
    pub fn highest(
        &self,
        place: Vec2,
        is_wanted: impl Fn(Entity, &WaterSurface) -> bool,
    ) -> Option<(Entity, &WaterSurface)> {
        self.nearest(vec3(place.x, f32::MAX, place.y), is_wanted)
    }

    /// The nearest body, unless that is a river which a tide has drowned.
    pub fn body_at(&self, point: Vec3) -> Option<(Entity, &WaterSurface)> {
        let (body, surface) = self.nearest(point, |_, _| true)?;
        // Ground that flowing water has left bare may lie under other water.
        let is_wet = |_, other: &WaterSurface| other.depth_at(point.xz()) > 0.0;
        if let Some(wet) = surface
            .is_dry(point.xz())
            .then(|| self.nearest(point, is_wet))
            .flatten()
        {
            return Some(wet);
        }
        let drowns_it = |_, other: &WaterSurface| {
            let rise = other.nearest_level(point.xz()) - surface.nearest_level(point.xz());
            other.influences.mouths.is_some() && rise > 0.0 && rise < Mouth::MOST_APART_M
        };
        let tide = self
            .blends
            .contains(body)
            .then(|| self.nearest(point, drowns_it));
        tide.flatten().or(Some((body, surface)))
    }

    /// Of the bodies over or under `point` that are wanted, the one whose mean level is nearest.
    fn nearest(
        &self,
        point: Vec3,
        is_wanted: impl Fn(Entity, &WaterSurface) -> bool,
    ) -> Option<(Entity, &WaterSurface)> {
        let candidate = |body| {
            let surface = self.of(body)?;
            let level = surface.level_at(point.xz())?;
            is_wanted(body, surface).then_some((body, surface, level))
        };
        // The rest of the key keeps a tie from falling to spawn order.
        let key = |(body, surface, level): (Entity, &WaterSurface, f32)| {
            let area = surface
                .world_bounds()
                .map_or(f32::MAX, |bounds| bounds.size().element_product());
            let origin = surface.placement.origin;
            (
                [(level - point.y).abs(), -level, area, origin.x, origin.z],
                body.index_u32(),
            )
        };
        let mut nearest = None;
        self.places.0.touching(box_at(point.xz()), |body| {
            let is_nearer = |&found: &_| nearest.is_none_or(|nearest| key(found) < key(nearest));
            nearest = candidate(body).filter(is_nearer).or(nearest);
        });
        nearest.map(|(body, surface, _)| (body, surface))
    }

    /// The bodies that may reach into a box.
    pub fn within(&self, bounds: Rect, mut visit: impl FnMut(&WaterSurface)) {
        self.places.0.touching(box_over(bounds), |body| {
            self.of(body).into_iter().for_each(&mut visit)
        });
    }

    #[cfg(feature = "_physics")]
    pub fn has_bodies(&self) -> bool {
        !self.bodies.is_empty()
    }
}
