//! Asks what colliders are made of.

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_rapier3d::prelude::{
    QueryFilter, RapierColliderHandle, RapierContextColliders, RapierContextEntityLink,
    ReadRapierContext,
};

use super::heightfield;
use crate::{
    Combined, LibrarySurface, SurfaceHit, SurfaceProperties,
    model::{Side, Table},
    systems::Libraries,
};

/// Reads colliders' surfaces as they were on the last tick. For a collider that is newer, it gives `None`.
///
/// ```
/// # use {bevy::prelude::*, bevy_rapier3d::prelude::*, bevy_sluice_materials::*};
/// fn look_down(surfaces: SurfaceQuery) {
///     let ray = Ray3d::new(Vec3::Y * 2.0, Dir3::NEG_Y);
///     if let Some(hit) = surfaces.raycast(ray, 10.0, QueryFilter::default()) {
///         info!("{:?} has a friction of {}", hit.name(), hit.properties.material.friction);
///     }
/// }
/// ```
#[derive(SystemParam)]
pub struct SurfaceQuery<'w, 's> {
    table: Res<'w, Table>,
    libraries: Res<'w, Libraries>,
    by_handle: Res<'w, Assets<LibrarySurface>>,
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

impl SurfaceQuery<'_, '_> {
    /// What a collider is at a point in the world, such as that of a ray's hit or a contact.
    pub fn at(&self, collider: Entity, point: Vec3) -> Option<&SurfaceProperties> {
        Some(self.side(collider)?.at(point))
    }

    /// What two colliders combine to if they touch at a point in the world, and why.
    pub fn between(&self, one: Entity, other: Entity, point: Vec3) -> Option<Combined> {
        Some(
            self.table
                .combine_at([self.side(one)?, self.side(other)?], point),
        )
    }

    /// The first collider of Rapier's default context that a ray meets within `reach` metres.
    pub fn raycast(&self, ray: Ray3d, reach: f32, filter: QueryFilter) -> Option<SurfaceHit> {
        if reach.is_nan() || reach < 0.0 {
            warn_once!(
                "SurfaceQuery::raycast finds nothing: its `reach` is {reach}, but must be 0 or more"
            );
            return None;
        }
        let context = self.rapier.single().ok()?;
        let (collider, point, normal) = context.with_query_pipeline(filter, |pipeline| {
            let hit = pipeline.cast_ray_and_get_normal(ray.origin, *ray.direction, reach, true);
            let reach = hit.map_or(reach, |(_, hit)| hit.time_of_impact);
            let missed = heightfield::cast_ray(&pipeline.query_pipeline, ray, reach).and_then(
                |(distance, handle, normal)| {
                    Some((
                        context.colliders.collider_entity(handle)?,
                        ray.get_point(distance),
                        normal,
                    ))
                },
            );
            missed.or(hit.map(|(collider, hit)| (collider, hit.point, hit.normal)))
        })?;
        Some(SurfaceHit::new(self.side(collider)?, point, normal))
    }

    /// A surface of the library, by its name.
    pub fn named(&self, name: &str) -> Option<&LibrarySurface> {
        self.libraries.catalogue.get(name)
    }

    /// Every surface that a collider can have now: those of the library, and those that are loaded by their handles.
    pub fn surfaces(&self) -> impl Iterator<Item = &LibrarySurface> {
        self.libraries
            .catalogue
            .surfaces()
            .chain(self.by_handle.iter().map(|(_, surface)| surface))
    }

    fn side(&self, collider: Entity) -> Option<Side<'_>> {
        let (handle, context) = self.handles.get(collider).ok()?;
        self.table
            .side(self.contexts.get(context.0).ok()?.colliders.get(handle.0)?)
    }
}
