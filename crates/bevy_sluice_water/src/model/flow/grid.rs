//! Where the cells lie in the whole world.

use bevy::{
    math::{DVec2, DVec3, Vec3Swizzles},
    prelude::*,
};
use bevy_sluice_core::file::Problem;

use super::SIDE;
use crate::model::{Area, Footprint, Placement};

const MOST_CELLS: u32 = 4096;

/// Cell `i` reaches from `i` to `i + 1` in the grid's own units.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Grid {
    /// The outer corner of the first cell. Its Y is the datum, from which heights are measured.
    pub corner: DVec3,
    /// The unit directions of its rows and columns, along the world's X and Z.
    pub axes: Mat2,
    /// The side of a cell, in metres.
    pub cell: f32,
    pub cells: IVec2,
}

impl Grid {
    /// The cells that cover a shape, along that shape's own axes.
    pub fn over(
        footprint: &Footprint,
        placement: Placement,
        origin: DVec3,
        cell: f32,
    ) -> Result<Self, Problem> {
        let bounds = footprint.bounds().ok_or_else(|| {
            Problem::new("a sea has no bounds: give the body a rectangle or a polygon")
        })?;
        let [x_axis, y_axis] = [0, 1].map(|axis| placement.world_from_local.col(axis));
        let size = bounds.size() * vec2(x_axis.length(), y_axis.length());
        // Rounding must not add a row to a side that is a whole number of cells.
        let cells = (size / cell - 0.01).ceil().max(Vec2::ONE);
        if cells.max_element() > MOST_CELLS as f32 {
            return Err(Problem::new(format!(
                "it would have {} by {} cells, and a side can have {MOST_CELLS}: make `cell` larger, or split the body",
                cells.x, cells.y
            )));
        }
        let along = x_axis.normalize();
        let axes = Mat2::from_cols(along, along.perp() * along.perp_dot(y_axis).signum());
        let centre = placement.world_from_local * bounds.center();
        let from_entity = centre - axes * (cells * cell / 2.0);
        Ok(Self {
            corner: origin + placement.origin.as_dvec3() + from_entity.extend(0.0).xzy().as_dvec3(),
            axes,
            cell,
            cells: cells.as_ivec2(),
        })
    }

    /// Validates a grid that was read.
    pub fn is_sound(&self) -> bool {
        self.corner.is_finite()
            && self.axes.is_finite()
            && (self.cell > 0.0 && self.cell.is_finite())
            && (self.cells.to_array().iter()).all(|side| (1..=MOST_CELLS as i32).contains(side))
    }

    /// Whether it has the same cells, but for the rounding that a shift of the origin brings.
    pub fn lies_like(&self, other: &Self) -> bool {
        (self.cell, self.cells) == (other.cell, other.cells)
            && self.axes.abs_diff_eq(other.axes, 1e-5)
            && (self.corner.xz()).abs_diff_eq(other.corner.xz(), 0.1 * f64::from(self.cell))
    }

    /// A place of the whole world, in cells.
    pub fn to_cells(self, place: DVec2) -> Vec2 {
        self.axes.transpose() * (place - self.corner.xz()).as_vec2() / self.cell
    }

    pub fn to_world(self, cells: Vec2) -> DVec2 {
        self.corner.xz() + (self.axes * cells * self.cell).as_dvec2()
    }

    /// A Y of the whole world, in metres over the datum.
    pub fn over_datum(&self, height: f64) -> f32 {
        (height - self.corner.y) as f32
    }

    pub fn has_cell(&self, cell: IVec2) -> bool {
        cell.min_element() >= 0 && cell.cmplt(self.cells).all()
    }

    pub fn tiles(&self) -> IVec2 {
        (self.cells + SIDE - 1) / SIDE
    }

    pub fn tile_count(&self) -> usize {
        self.tiles().element_product() as usize
    }

    pub fn tile_index(&self, tile: IVec2) -> Option<usize> {
        let tiles = self.tiles();
        (tile.min_element() >= 0 && tile.cmplt(tiles).all())
            .then(|| (tile.y * tiles.x + tile.x) as usize)
    }

    pub fn tile_at(&self, index: usize) -> IVec2 {
        let across = self.tiles().x;
        ivec2(index as i32 % across, index as i32 / across)
    }

    /// The box in the whole world round a tile.
    pub fn area_of(&self, tile: IVec2) -> Area {
        let corners = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE]
            .map(|corner| self.to_world(((tile + corner) * SIDE).as_vec2()));
        corners.into_iter().fold(Area::EMPTY, |area, corner| {
            area.union(Area {
                min: corner,
                max: corner,
            })
        })
    }

    /// The box in cells round an area of the whole world.
    pub fn cells_under(&self, Area { min, max }: Area) -> Rect {
        [min, max, DVec2::new(min.x, max.y), DVec2::new(max.x, min.y)]
            .into_iter()
            .fold(Rect::EMPTY, |bounds, corner| {
                bounds.union_point(self.to_cells(corner))
            })
    }

    /// The cells that a box touches.
    pub fn cells_in(&self, bounds: Rect) -> impl Iterator<Item = IVec2> + Clone + use<> {
        squares(bounds, self.cells)
    }

    /// The tiles that a box in cells touches.
    pub fn tiles_in(&self, Rect { min, max }: Rect) -> impl Iterator<Item = IVec2> + Clone + use<> {
        let [min, max] = [min, max].map(|corner| corner / SIDE as f32);
        squares(Rect { min, max }, self.tiles())
    }
}

fn squares(bounds: Rect, count: IVec2) -> impl Iterator<Item = IVec2> + Clone {
    let first = bounds.min.floor().as_ivec2().max(IVec2::ZERO);
    let last = bounds.max.floor().as_ivec2().min(count - 1);
    (first.y..=last.y).flat_map(move |z| (first.x..=last.x).map(move |x| ivec2(x, z)))
}
