//! What a `SurfaceQuery` reads of Rapier.

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_rapier3d::{
    prelude::{
        QueryFilter, RapierColliderHandle, RapierContextColliders, RapierContextEntityLink,
        ReadRapierContext,
    },
    rapier::prelude::{Collider, ColliderHandle, QueryPipeline, Ray},
};

use super::heightfield::{cast_local_ray, span};
use crate::{SurfaceHit, SurfaceQuery};

impl SurfaceQuery<'_, '_> {
    /// On Rapier, the first collider of the default context that a ray meets within `reach` metres.
    pub fn raycast(&self, ray: Ray3d, reach: f32, filter: QueryFilter) -> Option<SurfaceHit> {
        self.hit(reach, || self.rapier.cast_ray(ray, reach, filter))
    }
}

#[derive(SystemParam)]
pub struct Colliders<'w, 's> {
    handles: Query<
        'w,
        's,
        (
            &'static RapierColliderHandle,
            &'static RapierContextEntityLink,
        ),
    >,
    contexts: Query<'w, 's, &'static RapierContextColliders>,
    rapier: ReadRapierContext<'w, 's>,
}

impl Colliders<'_, '_> {
    pub fn get(&self, collider: Entity) -> Option<&Collider> {
        let (handle, context) = self.handles.get(collider).ok()?;
        self.contexts.get(context.0).ok()?.colliders.get(handle.0)
    }

    fn cast_ray(
        &self,
        ray: Ray3d,
        reach: f32,
        filter: QueryFilter,
    ) -> Option<(Entity, Vec3, Vec3)> {
        let context = self.rapier.single().ok()?;
        context.with_query_pipeline(filter, |pipeline| {
            let hit = pipeline.cast_ray_and_get_normal(ray.origin, *ray.direction, reach, true);
            let reach = hit.map_or(reach, |(_, hit)| hit.time_of_impact);
            let missed = cast_at_height_fields(&pipeline.query_pipeline, ray, reach).and_then(
                |(distance, handle, normal)| {
                    Some((
                        context.colliders.collider_entity(handle)?,
                        ray.get_point(distance),
                        normal,
                    ))
                },
            );
            missed.or(hit.map(|(collider, hit)| (collider, hit.point, hit.normal)))
        })
    }
}

/// The distance to the nearest height field within `reach`, its collider, and its normal on the ray's side.
fn cast_at_height_fields(
    pipeline: &QueryPipeline,
    ray: Ray3d,
    mut reach: f32,
) -> Option<(f32, ColliderHandle, Vec3)> {
    let (ray, farthest) = (Ray::new(ray.origin, *ray.direction), reach);
    let crossed = pipeline
        .bvh
        .leaves(|node| span(&node.aabb(), &ray, farthest).is_some());
    let mut nearest = None;
    for (collider, handle) in crossed.filter_map(|leaf| pipeline.colliders.get_unknown_gen(leaf)) {
        if let Some(field) = collider.shape().as_heightfield()
            && pipeline.filter.test(pipeline.bodies, handle, collider)
            && let Some((distance, normal)) =
                cast_local_ray(field, &ray.inverse_transform_by(collider.position()), reach)
        {
            reach = distance;
            nearest = Some((distance, handle, collider.position().rotation * normal));
        }
    }
    nearest
}
