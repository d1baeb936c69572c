//! Avian's colliders, where it has placed them.

use avian3d::prelude::*;
use bevy::{ecs::query::QueryData, prelude::*};

use super::shapes;
use crate::physics::{PartKind, PlacedCollider};

/// A collider in its place. One that is a body's child has the place of the last step's start.
#[derive(QueryData)]
pub struct Placed {
    /// Its entity.
    pub entity: Entity,
    /// Its shape.
    pub collider: &'static Collider,
    /// Its origin, in the world.
    pub position: &'static Position,
    /// Its rotation, in the world.
    pub rotation: &'static Rotation,
}

impl PlacedItem<'_, '_> {
    /// A point of the world in the collider's own space.
    pub fn to_local(&self, point: Vec3) -> Vec3 {
        self.rotation.0.inverse() * (point - self.position.0)
    }
}

impl PlacedCollider for PlacedItem<'_, '_> {
    fn entity(&self) -> Option<Entity> {
        Some(self.entity)
    }

    fn rotation(&self) -> Quat {
        self.rotation.0
    }

    fn parts(&self) -> Option<(usize, PartKind)> {
        shapes::parts(self.collider.shape_scaled())
    }

    fn part_at(&self, point: Vec3) -> Option<usize> {
        shapes::part_at(self.collider.shape_scaled(), self.to_local(point))
    }
}
