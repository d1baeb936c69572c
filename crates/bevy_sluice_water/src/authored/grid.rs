//! Water as level data carries it.

use bevy::prelude::*;
use bevy_sluice_core::file::Problem;
use serde::{Deserialize, Serialize};

use crate::model::Lattice;

/// A lattice of square cells, each of them water or a hole.
///
/// Lists run along X first. One per vertex has `(cells.x + 1) * (cells.y + 1)` entries. An empty list
/// is as good as none.
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice_water::*};
/// // Two cells of 4 m have 3 by 2 vertices.
/// let grid = LiquidGrid::new(uvec2(2, 1), 4.0)
///     .with_heights(vec![0.2, 0.1, 0.0, 0.2, 0.1, 0.0])
///     .with_flows(vec![vec2(1.2, 0.0); 6]);
/// let river = WaterBody::new(WaterKind::River, WaterShape::Grid(grid));
/// ```
#[derive(Reflect, Serialize, Deserialize, Clone, Debug, Default, PartialEq)]
#[reflect(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
#[type_path = "bevy_sluice_water"]
pub struct LiquidGrid {
    /// Cells along X and along Z: 1 to [`MAX_CELLS`](Self::MAX_CELLS) each.
    pub cells: UVec2,
    /// A cell's side in metres: 0.001 to 10,000.
    pub cell_size: f32,
    /// The surface's height over the entity at each vertex, in metres.
    pub heights: Vec<f32>,
    /// For each cell, whether it is a hole with no water.
    pub holes: Vec<bool>,
    /// How deep the water is or looks at each vertex.
    pub fill: GridFill,
    /// The current at each vertex, in m/s along the entity's X and Z.
    pub flows: Vec<Vec2>,
}

/// What a [`LiquidGrid`] knows of its depth.
#[derive(Reflect, Serialize, Deserialize, Clone, Debug, Default, PartialEq)]
#[reflect(Default, Serialize, Deserialize)]
#[non_exhaustive]
#[type_path = "bevy_sluice_water"]
pub enum GridFill {
    /// Nothing: the depth is measured to the [`WaterBed`](crate::WaterBed).
    #[default]
    Terrain,
    /// Metres to the bed, in place of the terrain.
    Depths(Vec<f32>),
    /// Places on Classic's ramp from clear to deep. They are not depths, and the other tiers ignore them.
    Opacities(Vec<u8>),
}

impl LiquidGrid {
    /// The most cells along one side.
    pub const MAX_CELLS: u32 = 1024;

    /// A level grid with no holes.
    pub fn new(cells: UVec2, cell_size: f32) -> Self {
        Self {
            cells,
            cell_size,
            ..default()
        }
    }

    /// Sets a height per vertex.
    pub fn with_heights(mut self, heights: Vec<f32>) -> Self {
        self.heights = heights;
        self
    }

    /// Sets which cells are holes.
    pub fn with_holes(mut self, holes: Vec<bool>) -> Self {
        self.holes = holes;
        self
    }

    /// Sets a depth or an opacity per vertex.
    pub fn with_fill(mut self, fill: GridFill) -> Self {
        self.fill = fill;
        self
    }

    /// Sets a current per vertex.
    pub fn with_flows(mut self, flows: Vec<Vec2>) -> Self {
        self.flows = flows;
        self
    }

    /// A value per vertex, laid out in the grid's own space.
    pub(crate) fn lattice(&self, value: impl FnMut(usize) -> [f32; 4]) -> Lattice {
        Lattice::from_fn(Vec2::ZERO, self.cell_size, self.cells + 1, value)
    }

    pub(crate) fn check(&self) -> Result<(), Problem> {
        Problem::check_range("cells.x", self.cells.x, 1..=Self::MAX_CELLS)?;
        Problem::check_range("cells.y", self.cells.y, 1..=Self::MAX_CELLS)?;
        Problem::check_range("cell_size", self.cell_size, 0.001..=10_000.0)?;
        let vertices = ((self.cells + 1).element_product(), "vertices");
        check_list("heights", &self.heights, vertices, |height| {
            height.is_finite()
        })?;
        check_list(
            "holes",
            &self.holes,
            (self.cells.element_product(), "cells"),
            |_| true,
        )?;
        check_list("flows", &self.flows, vertices, |flow| flow.is_finite())?;
        match &self.fill {
            GridFill::Terrain => Ok(()),
            GridFill::Depths(depths) => {
                check_list("depths", depths, vertices, |depth| depth.is_finite())
            }
            GridFill::Opacities(opacities) => {
                check_list("opacities", opacities, vertices, |_| true)
            }
        }
    }
}

fn check_list<T>(
    name: &str,
    list: &[T],
    (count, of): (u32, &str),
    is_finite: fn(&T) -> bool,
) -> Result<(), Problem> {
    if !list.is_empty() && list.len() != count as usize {
        return Err(Problem::new(format!(
            "`{name}` has {} entries, but the grid has {count} {of}",
            list.len()
        )));
    }
    match list.iter().position(|entry| !is_finite(entry)) {
        Some(index) => Err(Problem::new(format!(
            "entry {index} of `{name}` is not finite"
        ))),
        None => Ok(()),
    }
}
