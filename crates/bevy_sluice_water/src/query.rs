//! Asking where the surface is.

use bevy::{ecs::system::SystemParam, math::Vec3Swizzles, prelude::*};
use bevy_sluice_core::FrameLag;

use crate::{
    FlowLedger, FlowState, WaterWind,
    model::{WaterSurface, wakes::HIGHEST_WAKE_M},
    systems::{Surfaces, Trails, dry_hulls::DryHulls},
};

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
    pub(crate) surfaces: Surfaces<'w, 's>,
    lag: Res<'w, FrameLag>,
    pub(crate) dry_hulls: Res<'w, DryHulls>,
    pub(crate) trails: Res<'w, Trails>,
}

/// The surface straight over or under a point.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WaterSample {
    /// The entity of the [`WaterBody`](crate::WaterBody).
    pub water: Entity,
    /// The world's Y of the surface, with its waves and its simulated wakes.
    pub height: f32,
    /// The world's Y of the mean level, which is what Classic draws.
    pub level: f32,
    /// The surface's unit normal, without the ripples that only shade.
    pub normal: Vec3,
    /// The water's velocity at the surface in m/s, current included.
    pub velocity: Vec3,
    /// The current alone, authored or simulated, in m/s along the world's X and Z.
    pub flow: Vec2,
    /// Metres from the surface down to the bed. It is 0 or less on dry ground.
    pub depth: f32,
}

impl WaterQuery<'_, '_> {
    /// The surface over or under `point`, or `None` outside every body's shape.
    ///
    /// Where shapes overlap, this is the body whose mean level is nearest to the point.
    pub fn sample(&self, point: Vec3) -> Option<WaterSample> {
        let (body, surface) = self.surfaces.body_at(point)?;
        self.sample_surface(body, surface, point.xz(), self.surfaces.sea.seconds)
    }

    /// [`sample`](Self::sample) at the instant that this frame draws, which lies between the last two ticks.
    ///
    /// It is for cameras and effects. It depends on the frame rate, so keep it out of the simulation.
    pub fn sample_drawn(&self, point: Vec3) -> Option<WaterSample> {
        let (body, _) = self.surfaces.body_at(point)?;
        let surface = self.surfaces.state_of(body)?.drawn_surface(&self.lag)?;
        self.sample_surface(
            body,
            &surface,
            point.xz(),
            self.surfaces.sea.seconds - self.lag.seconds(),
        )
    }

    /// The wind that the waves feel, which is on its way to the [`WaterWind`] that the game has set.
    pub fn wind(&self) -> WaterWind {
        self.surfaces.sea.felt_wind()
    }

    /// How many metres `point` lies under the surface. It is 0 in the air and under the bed.
    ///
    /// In a [`DryHull`](crate::DryHull) only the water inside that hull counts.
    pub fn immersion(&self, point: Vec3) -> f32 {
        let margin = if self.trails.is_empty() {
            0.0
        } else {
            HIGHEST_WAKE_M
        };
        let height = match self.dry_hulls.round(point, |_| true) {
            Some((_, hull)) => hull.level(),
            None => (self.surfaces.round(point, margin))
                .and_then(|(body, _)| Some(self.sample_body(body, point.xz())?.height)),
        };
        height.map_or(0.0, |height| (height - point.y).max(0.0))
    }

    /// The world's Y of the water inside a boat. It is `None` if the boat is dry, or has sunk.
    pub fn level_in(&self, boat: Entity) -> Option<f32> {
        self.dry_hulls
            .get(boat)
            .filter(|hull| hull.is_masking())?
            .level()
    }

    /// The surface of one body at the world's X and Z, or `None` outside its shape.
    pub fn sample_body(&self, body: Entity, place: Vec2) -> Option<WaterSample> {
        self.sample_surface(
            body,
            self.surfaces.of(body)?,
            place,
            self.surfaces.sea.seconds,
        )
    }

    /// [`sample_body`](Self::sample_body) at each of many places, with the body looked up once.
    pub fn sample_many(
        &self,
        body: Entity,
        places: impl IntoIterator<Item = Vec2>,
    ) -> impl Iterator<Item = Option<WaterSample>> {
        let surface = self.surfaces.of(body);
        places
            .into_iter()
            .map(move |place| self.sample_surface(body, surface?, place, self.surfaces.sea.seconds))
    }

    /// The m³/s of [`FlowingWater`](crate::FlowingWater) that cross a line between two places of the world's X and Z.
    ///
    /// Looking from `from` to `to`, water that runs from left to right counts as positive. So put `from` on a river's right bank.
    pub fn discharge(&self, from: Vec2, to: Vec2) -> f32 {
        let mut parts = smallvec::SmallVec::<[f32; 4]>::new();
        if from.is_finite() && to.is_finite() {
            self.surfaces
                .within(Rect::from_corners(from, to), |surface| {
                    parts.extend(surface.field.as_ref().map(|field| {
                        let [from, to] =
                            [from, to].map(|end| field.grid.to_cells(surface.absolute(end)));
                        field.discharge(from, to) * field.grid.axes.determinant().signum()
                    }));
                });
        }
        // The order of a sum changes its last bit.
        parts.sort_by(f32::total_cmp);
        parts.into_iter().fold(0.0, |sum, part| sum + part)
    }

    /// The account of a body of [`FlowingWater`](crate::FlowingWater). It adds up every wet cell.
    pub fn ledger(&self, body: Entity) -> Option<FlowLedger> {
        Some(self.surfaces.state_of(body)?.running_flow()?.ledger())
    }

    /// The water of such a body as it is now, for a level to start from.
    pub fn flow_state(&self, body: Entity) -> Option<FlowState> {
        Some(FlowState(
            self.surfaces.state_of(body)?.running_flow()?.clone(),
        ))
    }

    /// Whether such a body has come to rest everywhere, and so costs no time.
    pub fn is_asleep(&self, body: Entity) -> bool {
        (self
            .surfaces
            .state_of(body)
            .and_then(|state| state.running_flow()))
        .is_some_and(|field| field.is_asleep())
    }

    #[cfg(any(feature = "_physics", feature = "render"))]
    pub(crate) fn seconds(&self) -> f64 {
        self.surfaces.sea.seconds
    }

    /// The surface that a swimmer at `place` is in, if any.
    #[cfg(feature = "render")]
    pub(crate) fn swimming(&self, swimmer: &crate::Swimmer, place: Vec3) -> Option<WaterSample> {
        self.sample(place).filter(|sample| {
            (place.y - sample.level).abs() <= swimmer.reach
                && sample.depth > 0.0
                && self.dry_hulls.round(place, |_| true).is_none()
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
        let mut point = surface.point_at(place, seconds);
        if let Some(wakes) = self
            .trails
            .on(body, None, seconds)
            .filter(|_| !point.is_dry)
        {
            let wake = wakes.at(surface.absolute(place));
            let tilt = vec3(wake.slope.x, 0.0, wake.slope.y) * point.normal.y;
            point.height += wake.height;
            point.normal = (point.normal - tilt).normalize();
            point.velocity += wake.velocity;
        }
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
