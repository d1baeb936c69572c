//! Where the dry hulls are.

use std::sync::Arc;

use bevy::{
    ecs::entity::EntityHashMap,
    math::{Affine3A, bounding::Aabb3d},
    prelude::*,
};
use bevy_sluice_core::{
    Poses, WarnOnce,
    spatial::{SpatialIndex, box_around},
};

use crate::{DryHull, model::DryMask};

#[derive(Clone)]
pub(crate) struct PlacedHull {
    pub mask: Arc<DryMask>,
    /// The origin is kept apart from the turn, which keeps the test exact far from the world's origin.
    origin: Vec3,
    unit_from_offset: Affine3A,
}

impl PlacedHull {
    /// A hull with a zero scale contains nothing.
    pub fn new(hull: &DryHull, pose: &GlobalTransform) -> Self {
        Self {
            mask: hull.0.clone(),
            origin: pose.translation(),
            unit_from_offset: hull.0.unit_from_local
                * Affine3A::from_mat3(pose.affine().matrix3.inverse().into()),
        }
    }

    pub fn contains(&self, point: Vec3) -> bool {
        self.mask
            .contains(self.unit_from_offset.transform_point3(point - self.origin))
    }

    /// Takes places measured from `eye` into the mask's box.
    #[cfg(feature = "render")]
    pub fn unit_from(&self, eye: Vec3) -> Affine3A {
        self.unit_from_offset * Affine3A::from_translation(eye - self.origin)
    }
}

/// The dry hulls as of the start of the tick, and again once the physics engine has moved them.
#[derive(Resource, Default)]
pub(crate) struct DryHulls {
    hulls: EntityHashMap<PlacedHull>,
    places: SpatialIndex<Entity>,
}

impl DryHulls {
    pub fn contain(&self, point: Vec3) -> bool {
        self.any_round(point, |_| true)
    }

    /// Whether the point is in a hull that counts.
    pub fn any_round(&self, point: Vec3, counts: impl Fn(Entity) -> bool) -> bool {
        let mut is_dry = false;
        self.places.touching(box_around(point, 0.0), |hull| {
            is_dry |= self.hulls[&hull].contains(point) && counts(hull)
        });
        is_dry
    }
}

pub(super) fn place(
    mut commands: Commands,
    placed: ResMut<DryHulls>,
    authored: Query<(Entity, &DryHull)>,
    poses: Poses,
) {
    let DryHulls { hulls, places } = placed.into_inner();
    hulls.clear();
    for (entity, hull) in &authored {
        let pose = poses.of(entity).unwrap_or_default();
        let world_from_unit = pose.affine() * hull.0.unit_from_local.inverse();
        if world_from_unit.is_finite() {
            hulls.insert(entity, PlacedHull::new(hull, &pose));
            places.insert(
                entity,
                Aabb3d::new(
                    world_from_unit.translation,
                    world_from_unit.matrix3.abs() * Vec3A::ONE,
                ),
            );
        } else {
            commands.warn_once(
                entity,
                "its DryHull is left out: its transform is not finite",
            );
        }
    }
    places.retain(|entity| hulls.contains_key(&entity));
    places.commit();
}
