//! Rapier's colliders, where it has placed them.

use bevy::prelude::*;
use bevy_rapier3d::rapier::prelude::Collider;

use super::shapes;
use crate::physics::{PartKind, PlacedCollider};

impl PlacedCollider for Collider {
    #[inline]
    fn entity(&self) -> Option<Entity> {
        Entity::try_from_bits(self.user_data as u64)
    }

    #[inline]
    fn rotation(&self) -> Quat {
        self.position().rotation
    }

    fn parts(&self) -> Option<(usize, PartKind)> {
        shapes::parts(self.shared_shape())
    }

    #[inline]
    fn part_at(&self, point: Vec3) -> Option<usize> {
        shapes::part_at(
            self.shared_shape(),
            self.position().inverse_transform_point(point),
        )
    }
}
