//! What a `SurfaceQuery` reads of Avian.

use std::cell::Cell;

use avian3d::{parry::query::Ray, prelude::*};
use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_sluice_core::physics::avian::{Placed, PlacedItem};

use super::heightfield::cast_local_ray;
use crate::{SurfaceHit, SurfaceQuery};

impl SurfaceQuery<'_, '_> {
    /// On Avian, the first collider that a ray meets within `reach` metres.
    pub fn cast_ray(
        &self,
        ray: Ray3d,
        reach: f32,
        filter: &SpatialQueryFilter,
    ) -> Option<SurfaceHit> {
        self.hit(reach, || self.avian.cast_ray(ray, reach, filter))
    }
}

#[derive(SystemParam)]
pub struct Colliders<'w, 's> {
    placed: Query<'w, 's, Placed>,
    /// It is `None` in an app that runs on another engine.
    space: Option<SpatialQuery<'w, 's>>,
}

impl<'s> Colliders<'_, 's> {
    pub fn get(&self, collider: Entity) -> Option<PlacedItem<'_, 's>> {
        self.placed.get(collider).ok()
    }

    fn cast_ray(
        &self,
        ray: Ray3d,
        reach: f32,
        filter: &SpatialQueryFilter,
    ) -> Option<(Entity, Vec3, Vec3)> {
        let on_field = Cell::new(None::<RayHitData>);
        // Avian asks this of each collider on the ray's way, and is left those that are no height field.
        let is_avians = |entity| {
            let Some(placed) = self.get(entity) else {
                return false;
            };
            let Some(field) = placed.collider.shape_scaled().as_heightfield() else {
                return true;
            };
            let local = Ray::new(
                placed.to_local(ray.origin),
                placed.rotation.0.inverse() * *ray.direction,
            );
            if let Some((distance, normal)) = cast_local_ray(
                field,
                &local,
                on_field.get().map_or(reach, |hit| hit.distance),
            ) {
                on_field.set(Some(RayHitData {
                    entity,
                    distance,
                    normal: placed.rotation.0 * normal,
                }));
            }
            false
        };
        let other = self.space.as_ref()?.cast_ray_predicate(
            ray.origin,
            ray.direction,
            reach,
            true,
            filter,
            &is_avians,
        );
        let hit = other
            .into_iter()
            .chain(on_field.get())
            .min_by(|a, b| a.distance.total_cmp(&b.distance))?;
        Some((hit.entity, ray.get_point(hit.distance), hit.normal))
    }
}
