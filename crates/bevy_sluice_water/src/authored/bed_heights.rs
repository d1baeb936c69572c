//! Terrain as a height field.

use std::sync::Arc;

use bevy::prelude::*;
use bevy_sluice_core::file::Problem;

use crate::{WaterBed, model::Shared};

/// Terrain for the water, as heights on a lattice. It serves where the GPU makes the ground, or a server has no mesh.
///
/// Its first vertex lies on the entity, and it follows the entity's transform. It stands in for a mesh on the same entity.
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice_water::*};
/// // Three vertices along X and two along Z, 8 m apart.
/// let mut slope = BedHeights::new(uvec2(3, 2), 8.0, vec![-4.0, -1.0, 2.0, -4.0, -1.0, 2.0])?;
/// slope.set(uvec2(1, 0), -2.5);
/// # Ok::<(), Problem>(())
/// ```
#[derive(Component, Reflect, Clone, Debug)]
#[reflect(opaque, Clone)]
#[require(WaterBed)]
#[type_path = "bevy_sluice_water"]
pub struct BedHeights {
    size: UVec2,
    spacing: f32,
    heights: Shared<[f32]>,
}

impl BedHeights {
    /// `size` counts the vertices: 2 to 8193 each way. The heights run along X first, and one that is not finite is a hole.
    pub fn new(size: UVec2, spacing: f32, heights: Vec<f32>) -> Result<Self, Problem> {
        Problem::check_range("size.x", size.x, 2..=8193)?;
        Problem::check_range("size.y", size.y, 2..=8193)?;
        Problem::check_range("spacing", spacing, 0.001..=10_000.0)?;
        if heights.len() != size.element_product() as usize {
            return Err(Problem::new(format!(
                "`heights` has {} entries, but there are {} vertices",
                heights.len(),
                size.element_product()
            )));
        }
        Ok(Self {
            size,
            spacing,
            heights: Shared(heights.into()),
        })
    }

    /// The height of a vertex, if there is one.
    pub fn get(&self, vertex: UVec2) -> Option<f32> {
        self.index(vertex).map(|index| self.heights.0[index])
    }

    /// Sets the height of a vertex, if there is one.
    pub fn set(&mut self, vertex: UVec2, height: f32) {
        if let Some(index) = self.index(vertex) {
            Arc::make_mut(&mut self.heights.0)[index] = height;
        }
    }

    fn index(&self, vertex: UVec2) -> Option<usize> {
        (vertex.cmplt(self.size).all()).then(|| (vertex.y * self.size.x + vertex.x) as usize)
    }

    /// Whether it is a clone of the other, with no edit since.
    pub(crate) fn is_clone_of(&self, other: &Self) -> bool {
        self.heights == other.heights
    }

    pub(crate) fn triangle_count(&self) -> usize {
        2 * (self.size - 1).element_product() as usize
    }

    pub(crate) fn triangle(&self, number: usize) -> [Vec3; 3] {
        let (cell, across) = (number as u32 / 2, self.size.x - 1);
        let first = uvec2(cell % across, cell / across);
        [
            first + number as u32 % 2,
            first + UVec2::X,
            first + UVec2::Y,
        ]
        .map(|vertex| {
            let place = vertex.as_vec2() * self.spacing;
            vec3(place.x, self.get(vertex).unwrap_or(f32::NAN), place.y)
        })
    }
}
