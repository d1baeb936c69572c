//! The few meshes in a box, for many rays within it.

use bevy::prelude::*;

use super::{Part, Surfaces};
use crate::model::geometry::{Bounds, Placed};

/// With more meshes than this, the index is quicker than trying each.
const MOST_MESHES: usize = 12;

pub(in crate::model) struct Vicinity<'a, P> {
    surfaces: Surfaces<'a, P>,
    bounds: Bounds,
    meshes: Vec<Placed<'a>>,
}

impl<'a, P: Part> Vicinity<'a, P> {
    pub fn new(surfaces: Surfaces<'a, P>, bounds: Bounds) -> Self {
        let mut meshes = Vec::new();
        surfaces.near(bounds, |_, _, placed| {
            if meshes.len() <= MOST_MESHES {
                meshes.push(placed);
            }
        });
        Self {
            surfaces,
            bounds,
            meshes,
        }
    }

    /// Whether nothing lies between two points. They may be outside the box, which is slower.
    pub fn is_clear(&self, from: Vec3, to: Vec3) -> bool {
        let (toward, distance) = (to - from).normalize_and_length();
        let is_within = |point: Vec3| self.bounds.touches(&Bounds::around(point, 0.0));
        if self.meshes.len() <= MOST_MESHES && is_within(from) && is_within(to) {
            !(self.meshes.iter()).any(|mesh| mesh.blocks(from, toward, distance))
        } else {
            !self.surfaces.block(from, toward, distance)
        }
    }
}
