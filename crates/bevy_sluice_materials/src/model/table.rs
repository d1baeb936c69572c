//! Every collider's properties, in a form that a contact hook can read quickly.

use std::sync::Arc;

use bevy::{ecs::entity::EntityHashMap, prelude::*};
use bevy_sluice_core::physics::PlacedCollider;

use smallvec::SmallVec;

use super::{Combined, MAX_VALUE, Patch, Patches, SurfaceProperties};
use crate::CombinePriority;

#[derive(Resource, Clone, Default)]
pub(crate) struct Table {
    pub entries: EntityHashMap<Entry>,
    pub patches: Patches,
    pub priority: CombinePriority,
}

#[derive(Clone, PartialEq)]
pub(crate) struct Entry {
    pub whole: SurfaceProperties,
    pub map: Option<Arc<Map>>,
    /// The entity of its body, or its own.
    pub body: Entity,
    pub least_impact: Option<f32>,
    /// Whether the app has asked for a contact hook of its own on it.
    pub has_own_hook: bool,
    /// Whether the engine's own components are all that it has.
    pub is_native: bool,
    /// A conveyor's own axes in the world, where a negative scale has turned them away from the engine's rotation.
    pub mirrored_axes: Option<Mat3>,
}

#[derive(Clone, PartialEq)]
pub(crate) struct Map {
    pub surfaces: Vec<SurfaceProperties>,
    pub parts: Vec<u32>,
}

/// One of a contact's colliders.
#[derive(Clone, Copy)]
pub(crate) struct Side<'a> {
    pub entity: Entity,
    pub entry: &'a Entry,
    pub collider: &'a dyn PlacedCollider,
}

impl Entry {
    /// The surface at a point. A contact does not say which triangle it is on, so the part is found by place.
    #[inline]
    pub fn at(&self, collider: &dyn PlacedCollider, point: Vec3) -> &SurfaceProperties {
        let on_map = self.map.as_ref().and_then(|map| {
            let part = collider.part_at(point)?;
            map.surfaces.get(*map.parts.get(part)? as usize)
        });
        on_map.unwrap_or(&self.whole)
    }

    pub fn is_belt(&self) -> bool {
        self.surfaces()
            .iter()
            .any(|surface| surface.surface_velocity != Vec3::ZERO)
    }

    pub fn may_resist_rolling(&self) -> bool {
        self.surfaces()
            .iter()
            .any(SurfaceProperties::may_resist_rolling)
    }

    pub fn surfaces(&self) -> &[SurfaceProperties] {
        self.map
            .as_ref()
            .map_or(std::slice::from_ref(&self.whole), |map| &map.surfaces)
    }
}

impl<'a> Side<'a> {
    #[inline]
    pub fn at(self, point: Vec3) -> &'a SurfaceProperties {
        self.entry.at(self.collider, point)
    }

    /// A surface's velocity along the world's axes.
    #[inline]
    pub fn belt(self, surface: &SurfaceProperties) -> Vec3 {
        if surface.surface_velocity == Vec3::ZERO {
            Vec3::ZERO
        } else if let Some(axes) = self.entry.mirrored_axes {
            axes * surface.surface_velocity
        } else {
            self.collider.rotation() * surface.surface_velocity
        }
    }

    /// The entities that a modifier can name it by: its own, and then its body's.
    fn entities(self) -> impl Iterator<Item = Entity> {
        std::iter::once(self.entity)
            .chain(Some(self.entry.body).filter(|&body| body != self.entity))
    }
}

impl Patch {
    /// Whether it changes its target's contact with `other` at a point.
    pub fn is_felt(&self, other: Option<Side>, point: Vec3) -> bool {
        self.covers(point)
            && self.modifier.against.is_none_or(|entity| {
                other.is_some_and(|other| other.entities().any(|own| own == entity))
            })
    }
}

impl Table {
    /// `None` for a collider that the engine has not stepped with yet.
    #[inline]
    pub fn side<'a>(&'a self, collider: &'a dyn PlacedCollider) -> Option<Side<'a>> {
        let entity = collider.entity()?;
        Some(Side {
            entity,
            entry: self.entries.get(&entity)?,
            collider,
        })
    }

    /// Whether a collider's contacts need more than its two coefficients.
    #[inline]
    pub fn needs_hook(&self, collider: Entity, entry: &Entry) -> bool {
        entry.map.is_some()
            || entry.least_impact.is_some()
            || entry.whole.needs_hook()
            || self.is_modified(collider, entry)
    }

    /// Whether the contact of two colliders differs from point to point.
    #[inline]
    pub fn varies(&self, sides: [Side; 2]) -> bool {
        let varies =
            |side: Side| side.entry.map.is_some() || self.is_modified(side.entity, side.entry);
        varies(sides[0]) || varies(sides[1])
    }

    #[inline]
    pub fn is_modified(&self, collider: Entity, entry: &Entry) -> bool {
        !self.patches.is_empty()
            && (self.patches.has_target(collider) || self.patches.has_target(entry.body))
    }

    #[inline]
    pub fn combine(
        &self,
        sides: [Side; 2],
        surfaces: [&SurfaceProperties; 2],
        point: Vec3,
    ) -> Combined {
        let [one, other] = sides;
        let scales = if self.patches.is_empty() {
            Vec2::ONE
        } else {
            self.scales_on(one, Some(other), point) * self.scales_on(other, Some(one), point)
        };
        Combined::new(surfaces[0], surfaces[1], &self.priority, scales.into())
    }

    pub fn combine_at(&self, sides: [Side; 2], point: Vec3) -> Combined {
        self.combine(sides, sides.map(|side| side.at(point)), point)
    }

    /// What the modifiers on one side multiply friction and restitution by.
    pub fn scales_on(&self, side: Side, against: Option<Side>, point: Vec3) -> Vec2 {
        let mut product = Vec2::ONE;
        for target in side
            .entities()
            .filter(|&target| self.patches.has_target(target))
        {
            let mut scales = SmallVec::<[Vec2; 8]>::new();
            for against in against
                .into_iter()
                .flat_map(Side::entities)
                .map(Some)
                .chain([None])
            {
                self.patches.at(target, against, point, |modifier| {
                    scales.push(vec2(modifier.friction_scale, modifier.restitution_scale))
                });
            }
            // Sorted, so that the rounding does not depend on spawn order.
            scales.sort_unstable_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
            product = scales.into_iter().fold(product, |all, scale| {
                (all * scale).min(Vec2::splat(MAX_VALUE))
            });
        }
        product
    }
}
