//! Asking where the surface is.

use bevy::{ecs::system::SystemParam, math::Vec3Swizzles, prelude::*};
use bevy_sluice_core::{FrameLag, spatial::box_at};

use crate::{
    WaterBlend, WaterWind,
    model::{Mouth, WaterSurface},
    systems::{BodyPlaces, BodyState, SeaState, dry_hulls::DryHulls},
};

/// The map of the bed is coarse, and feet on the true one may stand this far under it.
const BED_TOLERANCE_M: f32 = 0.5;

/// The water's surface at any point, at once and with no GPU.
///
/// It is the surface that Enhanced and High draw, as of the last tick's
/// [`Forces`](bevy_sluice_core::SluiceSystems::Forces) stage, and it is the same on every tier.
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice_water::*};
/// fn breathe(water: WaterQuery, head: Single<&GlobalTransform, With<Swimmer>>) {
///     if water.immersion(head.translation()) > 0.0 {
///         info!("holding breath");
///     }
/// }
/// ```
#[derive(SystemParam)]
pub struct WaterQuery<'w, 's> {
    sea: Res<'w, SeaState>,
    lag: Res<'w, FrameLag>,
    pub(crate) dry_hulls: Res<'w, DryHulls>,
    places: Res<'w, BodyPlaces>,
    bodies: Query<'w, 's, (Entity, &'static BodyState)>,
    blends: Query<'w, 's, (), With<WaterBlend>>,
}

/// The surface straight over or under a point.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WaterSample {
    /// The entity of the [`WaterBody`](crate::WaterBody).
    pub water: Entity,
    /// The world's Y of the surface, waves included.
    pub height: f32,
    /// The world's Y of the mean level, which is what Classic draws.
    pub level: f32,
    /// The surface's unit normal, without the ripples that only shade.
    pub normal: Vec3,
    /// The water's velocity at the surface in m/s, authored flow included.
    pub velocity: Vec3,
    /// The authored flow alone, in m/s along the world's X and Z.
    pub flow: Vec2,
    /// Metres from the surface down to the bed. It is negative where the terrain stands above the water.
    pub depth: f32,
}

impl WaterQuery<'_, '_> {
    /// The surface over or under `point`, or `None` outside every body's shape.
    ///
    /// Where shapes overlap, this is the body whose mean level is nearest to the point.
    pub fn sample(&self, point: Vec3) -> Option<WaterSample> {
        let (body, surface) = self.body_at(point)?;
        self.sample_surface(body, surface, point.xz(), self.sea.seconds)
    }

    /// [`sample`](Self::sample) at the instant that this frame draws, which lies between the last two ticks.
    ///
    /// It is for cameras and effects. It depends on the frame rate, so keep it out of the simulation.
    pub fn sample_drawn(&self, point: Vec3) -> Option<WaterSample> {
        let (body, _) = self.body_at(point)?;
        let surface = self.bodies.get(body).ok()?.1.drawn_surface(&self.lag)?;
        self.sample_surface(
            body,
            &surface,
            point.xz(),
            self.sea.seconds - self.lag.seconds(),
        )
    }

    /// The wind that the waves feel, which is on its way to the [`WaterWind`] that the game has set.
    pub fn wind(&self) -> WaterWind {
        self.sea.felt_wind()
    }

    /// How many metres `point` lies under the surface. It is 0 in the air, under the bed and in a [`DryHull`](crate::DryHull).
    pub fn immersion(&self, point: Vec3) -> f32 {
        let water = self.highest(point.xz(), |_, surface| {
            (surface.floor(point.xz()) - BED_TOLERANCE_M
                ..surface.nearest_level(point.xz()) + surface.reach())
                .contains(&point.y)
        });
        (water.filter(|_| !self.dry_hulls.contain(point))).map_or(0.0, |(_, surface)| {
            (surface.point_at(point.xz(), self.sea.seconds).height - point.y).max(0.0)
        })
    }

    /// The surface of one body at the world's X and Z, or `None` outside its shape.
    pub fn sample_body(&self, body: Entity, place: Vec2) -> Option<WaterSample> {
        self.sample_surface(
            body,
            self.bodies.get(body).ok()?.1.surface()?,
            place,
            self.sea.seconds,
        )
    }

    /// [`sample_body`](Self::sample_body) at each of many places, with the body looked up once.
    pub fn sample_many(
        &self,
        body: Entity,
        places: impl IntoIterator<Item = Vec2>,
    ) -> impl Iterator<Item = Option<WaterSample>> {
        let surface = self
            .bodies
            .get(body)
            .ok()
            .and_then(|(_, state)| state.surface());
        places
            .into_iter()
            .map(move |place| self.sample_surface(body, surface?, place, self.sea.seconds))
    }

    /// What is in two waters at once is under the higher one's surface.
    pub(crate) fn highest(
        &self,
        place: Vec2,
        is_wanted: impl Fn(Entity, &WaterSurface) -> bool,
    ) -> Option<(Entity, &WaterSurface)> {
        self.nearest(vec3(place.x, f32::MAX, place.y), is_wanted)
    }

    /// The nearest body, unless that is a river which a tide has drowned.
    fn body_at(&self, point: Vec3) -> Option<(Entity, &WaterSurface)> {
        let (body, surface) = self.nearest(point, |_, _| true)?;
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
            let surface = &**self.bodies.get(body).ok()?.1.surface()?;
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

    #[cfg(feature = "_physics")]
    pub(crate) fn has_bodies(&self) -> bool {
        !self.bodies.is_empty()
    }

    #[cfg(any(feature = "_physics", feature = "render"))]
    pub(crate) fn seconds(&self) -> f64 {
        self.sea.seconds
    }

    /// The surface that a swimmer at `place` is in, if any.
    #[cfg(feature = "render")]
    pub(crate) fn swimming(&self, swimmer: &crate::Swimmer, place: Vec3) -> Option<WaterSample> {
        self.sample(place).filter(|sample| {
            (place.y - sample.level).abs() <= swimmer.reach
                && sample.depth > 0.0
                && !self.dry_hulls.contain(place)
        })
    }

    fn sample_surface(
        &self,
        body: Entity,
        surface: &WaterSurface,
        place: Vec2,
        seconds: f64,
    ) -> Option<WaterSample> {
        let level = surface.level_at(place).filter(|_| place.is_finite())?;
        let point = surface.point_at(place, seconds);
        Some(WaterSample {
            water: body,
            height: point.height,
            level,
            normal: point.normal,
            velocity: point.velocity + point.flow,
            flow: point.flow.xz(),
            depth: point.height - surface.bed_height(place),
        })
    }
}
