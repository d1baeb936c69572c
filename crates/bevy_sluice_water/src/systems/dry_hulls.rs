//! Where the dry hulls are.

use std::sync::Arc;

use bevy::{math::Affine3A, prelude::*, transform::helper::TransformHelper};

use crate::{DryHull, model::DryMask};

#[derive(Clone)]
pub(crate) struct PlacedHull {
    #[cfg_attr(
        not(feature = "rapier"),
        expect(dead_code, reason = "only buoyancy needs it")
    )]
    pub entity: Entity,
    pub mask: Arc<DryMask>,
    /// Kept apart from the turn, which keeps the test exact far from the world's origin.
    origin: Vec3,
    unit_from_offset: Affine3A,
}

impl PlacedHull {
    /// With a zero scale it contains nothing.
    pub fn new(entity: Entity, hull: &DryHull, pose: &GlobalTransform) -> Self {
        Self {
            entity,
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

/// As of the start of the tick, and again once Rapier has moved them.
#[derive(Resource, Default, Deref)]
pub(crate) struct DryHulls(Vec<PlacedHull>);

pub(super) fn place(
    mut placed: ResMut<DryHulls>,
    hulls: Query<(Entity, &DryHull)>,
    transforms: TransformHelper,
) {
    placed.0.clear();
    for (entity, hull) in &hulls {
        if let Ok(pose) = transforms.compute_global_transform(entity) {
            placed.0.push(PlacedHull::new(entity, hull, &pose));
        }
    }
}
