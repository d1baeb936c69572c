//! A point on a collider.

use bevy::prelude::*;

use crate::{LibrarySurface, SurfaceProperties, model::Side};

/// A point on a collider, and what the collider is there.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SurfaceHit {
    /// The entity with the collider.
    pub collider: Entity,
    /// The point, in the world.
    pub point: Vec3,
    /// The normal, out of the collider: of length 1, in the world.
    pub normal: Vec3,
    /// Its surface and figures.
    pub properties: SurfaceProperties,
    /// The velocity of its surface as a conveyor, along the world's axes, in m/s.
    pub world_velocity: Vec3,
}

impl SurfaceHit {
    /// The name of its surface in the library, if it has one.
    pub fn name(&self) -> Option<&str> {
        self.properties.surface.as_ref().map(LibrarySurface::name)
    }

    /// Whether it has a surface in the library with this tag.
    pub fn has_tag(&self, tag: &str) -> bool {
        self.properties
            .surface
            .as_ref()
            .is_some_and(|surface| surface.has_tag(tag))
    }

    pub(crate) fn new(side: Side, point: Vec3, normal: Vec3) -> Self {
        let properties = side.at(point);
        Self {
            collider: side.entity,
            point,
            normal,
            properties: properties.clone(),
            world_velocity: side.belt(properties),
        }
    }
}
