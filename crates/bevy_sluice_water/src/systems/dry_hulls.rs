//! Where the dry hulls are, and which of them have sunk.

use std::sync::Arc;

use bevy::{
    ecs::{entity::EntityHashMap, schedule::ScheduleConfigs, system::ScheduleSystem},
    math::{Affine3A, bounding::Aabb3d},
    prelude::*,
};
use bevy_sluice_core::{
    Poses, WarnOnce,
    spatial::{SpatialIndex, box_around},
};

use super::Surfaces;
use crate::{
    DryHull,
    model::{DryMask, Lid, WaterSurface},
};

/// The water that lies in a hull.
#[derive(Clone)]
#[cfg_attr(
    not(feature = "_physics"),
    allow(dead_code, reason = "only a boat holds water")
)]
pub(crate) struct HeldWater {
    pub surface: Arc<WaterSurface>,
    /// The body of water that the hull is in or over.
    pub source: Option<Entity>,
    /// Its mass with that of the cargo afloat on it, and where that acts, from the hull's origin.
    pub mass: f32,
    pub centre: Vec3,
}

#[derive(Clone)]
pub(crate) struct PlacedHull {
    pub mask: Arc<DryMask>,
    /// The top of what it masks now. It is `None` once it has sunk.
    pub lid: Option<Lid>,
    pub water: Option<HeldWater>,
    /// The origin is kept apart from the turn, which keeps the test exact far from the world's origin.
    pub origin: Vec3,
    unit_from_offset: Affine3A,
}

impl PlacedHull {
    /// A hull with a zero scale contains nothing.
    pub fn new(hull: &DryHull, pose: &GlobalTransform) -> Self {
        Self {
            mask: hull.0.clone(),
            lid: Some(hull.0.lid),
            water: None,
            origin: pose.translation(),
            unit_from_offset: hull.0.unit_from_local
                * Affine3A::from_mat3(pose.affine().matrix3.inverse().into()),
        }
    }

    pub fn is_masking(&self) -> bool {
        self.lid.is_some()
    }

    pub fn contains(&self, point: Vec3) -> bool {
        let unit = self.unit_from_offset.transform_point3(point - self.origin);
        self.lid.is_some_and(|lid| self.mask.contains(unit, lid))
    }

    /// The world's Y of the water inside.
    pub fn level(&self) -> Option<f32> {
        Some(self.water.as_ref()?.surface.placement.origin.y)
    }

    /// The box round it in the world.
    pub fn bounds(&self) -> Aabb3d {
        let offset_from_unit = self.unit_from_offset.inverse();
        Aabb3d::new(
            offset_from_unit.translation + Vec3A::from(self.origin),
            offset_from_unit.matrix3.abs() * Vec3A::ONE,
        )
    }

    /// Takes places measured from `eye` into the mask's box.
    #[cfg(feature = "render")]
    pub fn unit_from(&self, eye: Vec3) -> Affine3A {
        self.unit_from_offset * Affine3A::from_translation(eye - self.origin)
    }

    fn has_sunk(&self, surfaces: &Surfaces) -> bool {
        self.mask.gunwale.is_some_and(|height| {
            let point = self.origin
                + self
                    .unit_from_offset
                    .inverse()
                    .transform_point3(Vec3::Y * height);
            surfaces.round(point, 0.0).is_some_and(|(_, surface)| {
                point.y < surface.point_at(point.xz(), surfaces.sea.seconds).height
            })
        })
    }
}

/// The dry hulls as of the start of the tick, and again once the physics engine has moved them.
#[derive(Resource, Default)]
pub(crate) struct DryHulls {
    hulls: EntityHashMap<PlacedHull>,
    places: SpatialIndex<Entity>,
}

impl DryHulls {
    pub fn get(&self, hull: Entity) -> Option<&PlacedHull> {
        self.hulls.get(&hull)
    }

    #[cfg(feature = "_physics")]
    pub fn get_mut(&mut self, hull: Entity) -> Option<&mut PlacedHull> {
        self.hulls.get_mut(&hull)
    }

    /// The hull that the point is in, of those that count. If it is in several, this is the one with the least water.
    pub fn round(
        &self,
        point: Vec3,
        counts: impl Fn(Entity) -> bool,
    ) -> Option<(Entity, &PlacedHull)> {
        let mut found: Option<(Entity, &PlacedHull)> = None;
        self.places.touching(box_around(point, 0.0), |entity| {
            let hull = &self.hulls[&entity];
            let is_drier = found.is_none_or(|(_, other)| hull.level() < other.level());
            if is_drier && hull.contains(point) && counts(entity) {
                found = Some((entity, hull));
            }
        });
        found
    }
}

pub(super) fn place_all() -> ScheduleConfigs<ScheduleSystem> {
    (
        place,
        #[cfg(feature = "_physics")]
        super::boats::place_water,
    )
        .chain()
}

fn place(
    mut commands: Commands,
    placed: ResMut<DryHulls>,
    authored: Query<(Entity, &DryHull)>,
    poses: Poses,
    surfaces: Surfaces,
) {
    let DryHulls { hulls, places } = placed.into_inner();
    hulls.clear();
    for (entity, hull) in &authored {
        let pose = poses.of(entity).unwrap_or_default();
        let mut hull = PlacedHull::new(hull, &pose);
        if !pose.affine().is_finite() {
            commands.warn_once(
                entity,
                "its DryHull is left out: its transform is not finite",
            );
        } else if hull.unit_from_offset.is_finite() {
            hull.lid = hull.lid.filter(|_| !hull.has_sunk(&surfaces));
            places.insert(entity, hull.bounds());
            hulls.insert(entity, hull);
        }
    }
    places.retain(|entity| hulls.contains_key(&entity));
    places.commit();
}
