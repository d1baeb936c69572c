//! Asking where the surface is.

use bevy::{ecs::system::SystemParam, math::Vec3Swizzles, prelude::*};

use crate::{
    model::Surface,
    systems::{BodyState, SeaState},
};

/// The water's surface at any point, at once and with no GPU.
///
/// It is the surface that Enhanced and High draw, as of the last tick's
/// [`Forces`](bevy_sluice_core::SluiceSystems::Forces) stage, and it is the same on every tier.
#[derive(SystemParam)]
pub struct WaterQuery<'w, 's> {
    sea: Res<'w, SeaState>,
    bodies: Query<'w, 's, (Entity, &'static BodyState)>,
}

/// The surface straight over or under a point.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WaterSample {
    /// The entity of the [`WaterBody`](crate::WaterBody).
    pub body: Entity,
    /// The world's Y of the surface, waves included.
    pub height: f32,
    /// The world's Y of the mean level, which is what Classic draws.
    pub level: f32,
    /// The surface's unit normal, without the ripples that only shade.
    pub normal: Vec3,
    /// The water's velocity at the surface in m/s, authored flow included.
    pub velocity: Vec3,
    /// Metres from the surface down to the bed. It is negative where the terrain stands above the water.
    pub depth: f32,
}

impl WaterQuery<'_, '_> {
    /// The surface over or under `point`, or `None` outside every body's shape.
    ///
    /// Where shapes overlap, this is the body whose mean level is nearest to the point.
    pub fn sample(&self, point: Vec3) -> Option<WaterSample> {
        let surfaces = self
            .bodies
            .iter()
            .filter_map(|(body, state)| Some((body, &**state.surface()?)));
        let (body, surface, _) = surfaces
            .filter_map(|(body, surface)| Some((body, surface, surface.level_at(point.xz())?)))
            .min_by(|a, b| {
                // The rest of the key keeps a tie from falling to spawn order.
                let key = |(_, surface, level): &(_, &Surface, f32)| {
                    let area = surface
                        .world_bounds()
                        .map_or(f32::MAX, |bounds| bounds.size().element_product());
                    [
                        (level - point.y).abs(),
                        -level,
                        area,
                        surface.placement.origin.x,
                        surface.placement.origin.z,
                    ]
                };
                key(a)
                    .partial_cmp(&key(b))
                    .unwrap_or(std::cmp::Ordering::Equal)
            })?;
        self.sample_surface(body, surface, point.xz())
    }

    /// The surface of one body at the world's X and Z, or `None` outside its shape.
    pub fn sample_body(&self, body: Entity, place: Vec2) -> Option<WaterSample> {
        self.sample_surface(body, self.bodies.get(body).ok()?.1.surface()?, place)
    }

    /// The surface that a swimmer at `place` is in, if any.
    #[cfg(feature = "render")]
    pub(crate) fn swimming(&self, swimmer: &crate::Swimmer, place: Vec3) -> Option<WaterSample> {
        self.sample(place)
            .filter(|sample| (place.y - sample.level).abs() <= swimmer.reach && sample.depth > 0.0)
    }

    fn sample_surface(&self, body: Entity, surface: &Surface, place: Vec2) -> Option<WaterSample> {
        let level = surface.level_at(place).filter(|_| place.is_finite())?;
        let point = surface.point_at(place, self.sea.seconds);
        Some(WaterSample {
            body,
            height: point.height,
            level,
            normal: point.normal,
            velocity: point.velocity,
            depth: point.height - point.bed_height,
        })
    }
}
