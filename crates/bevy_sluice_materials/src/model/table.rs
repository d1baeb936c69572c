//! Every collider's properties, in a form that a contact hook can read quickly.

use bevy::{ecs::entity::EntityHashMap, prelude::*};
use bevy_rapier3d::{
    parry::{
        query::PointQuery,
        shape::{FeatureId, Shape},
    },
    rapier::prelude::Collider as RapierCollider,
};

use smallvec::SmallVec;

use super::{Combined, MAX_VALUE, Patch, Patches, SurfaceProperties};
use crate::CombinePriority;

#[derive(Resource, Default)]
pub(crate) struct Table {
    pub entries: EntityHashMap<Entry>,
    pub patches: Patches,
    pub priority: CombinePriority,
}

#[derive(Clone, PartialEq)]
pub(crate) struct Entry {
    pub whole: SurfaceProperties,
    pub map: Option<Box<Map>>,
    /// The entity of its body, or its own.
    pub body: Entity,
    pub least_impact: Option<f32>,
    /// Whether the app has asked for its own `modify_solver_contacts` on it.
    pub has_own_hook: bool,
    /// A conveyor's own axes in the world, where a negative scale has turned them away from Rapier's rotation.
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
    pub collider: &'a RapierCollider,
}

/// How many parts of a shape can have their own surface, and what they are called.
pub(crate) fn part_count(shape: &dyn Shape) -> Option<(usize, &'static str)> {
    let triangles = shape
        .as_trimesh()
        .map(|mesh| (mesh.num_triangles(), "triangles"));
    triangles.or_else(|| {
        shape
            .as_heightfield()
            .map(|field| (field.nrows() * field.ncols(), "cells"))
    })
}

impl Entry {
    pub fn surfaces(&self) -> &[SurfaceProperties] {
        self.map
            .as_ref()
            .map_or(std::slice::from_ref(&self.whole), |map| &map.surfaces)
    }
}

impl<'a> Side<'a> {
    /// Rapier merges the contacts of neighbouring triangles before a hook sees them, so the part is found by place.
    #[inline]
    pub fn at(self, point: Vec3) -> &'a SurfaceProperties {
        let on_map = self.entry.map.as_ref().and_then(|map| {
            let (shape, local) = (
                self.collider.shape(),
                self.collider.position().inverse_transform_point(point),
            );
            let part = match (shape.as_heightfield(), shape.as_trimesh()) {
                (Some(field), _) => {
                    let (row, column) = field.closest_cell_at_point(local);
                    row + column * field.nrows()
                }
                (None, mesh) => match mesh?.project_local_point_and_get_feature(local).1 {
                    FeatureId::Face(triangle) => triangle as usize,
                    _ => return None,
                },
            };
            map.surfaces.get(*map.parts.get(part)? as usize)
        });
        on_map.unwrap_or(&self.entry.whole)
    }

    /// A surface's velocity along the world's axes.
    #[inline]
    pub fn belt(self, surface: &SurfaceProperties) -> Vec3 {
        if surface.surface_velocity == Vec3::ZERO {
            Vec3::ZERO
        } else if let Some(axes) = self.entry.mirrored_axes {
            axes * surface.surface_velocity
        } else {
            self.collider.position().rotation * surface.surface_velocity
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
    /// `None` for a collider that Rapier has not stepped with yet.
    #[inline]
    pub fn side<'a>(&'a self, collider: &'a RapierCollider) -> Option<Side<'a>> {
        let entity = Entity::try_from_bits(collider.user_data as u64)?;
        Some(Side {
            entity,
            entry: self.entries.get(&entity)?,
            collider,
        })
    }

    /// Whether the contact of two colliders differs from point to point.
    #[inline]
    pub fn varies(&self, sides: [Side; 2]) -> bool {
        sides
            .iter()
            .any(|side| side.entry.map.is_some() || self.is_modified(side.entity, side.entry))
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
