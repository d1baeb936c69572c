//! Asks what colliders are made of.

use crate::{
    Combined, LibrarySurface, SurfaceHit, SurfaceProperties, model::Table, systems::Libraries,
};
use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_sluice_core::physics::PlacedCollider;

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
    #[cfg(feature = "avian")]
    pub(crate) avian: crate::avian::Colliders<'w, 's>,
    #[cfg(feature = "rapier")]
    pub(crate) rapier: crate::rapier::Colliders<'w, 's>,
    _state: std::marker::PhantomData<&'s ()>,
}

impl SurfaceQuery<'_, '_> {
    /// What a collider is at a point in the world, such as that of a ray's hit or a contact.
    pub fn at(&self, collider: Entity, point: Vec3) -> Option<&SurfaceProperties> {
        let entry = self.table.entries.get(&collider)?;
        self.with_placed(collider, |placed| Some(entry.at(placed, point)))
    }

    /// What two colliders combine to if they touch at a point in the world, and why.
    pub fn between(&self, one: Entity, other: Entity, point: Vec3) -> Option<Combined> {
        self.with_placed(one, |one| {
            self.with_placed(other, |other| {
                Some(
                    self.table
                        .combine_at([self.table.side(one)?, self.table.side(other)?], point),
                )
            })
        })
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

    /// What a ray has met. `cast` gives the collider, the point and the normal.
    pub(crate) fn hit(
        &self,
        reach: f32,
        cast: impl FnOnce() -> Option<(Entity, Vec3, Vec3)>,
    ) -> Option<SurfaceHit> {
        if reach.is_nan() || reach < 0.0 {
            warn_once!(
                "a ray of a SurfaceQuery finds nothing: its `reach` is {reach}, but must be 0 or more"
            );
            return None;
        }
        let (collider, point, normal) = cast()?;
        self.with_placed(collider, |placed| {
            Some(SurfaceHit::new(self.table.side(placed)?, point, normal))
        })
    }

    fn with_placed<T>(
        &self,
        collider: Entity,
        read: impl FnOnce(&dyn PlacedCollider) -> Option<T>,
    ) -> Option<T> {
        #[cfg(feature = "rapier")]
        if let Some(placed) = self.rapier.get(collider) {
            return read(placed);
        }
        #[cfg(feature = "avian")]
        if let Some(placed) = self.avian.get(collider) {
            return read(&placed);
        }
        None
    }
}
