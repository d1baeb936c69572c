//! The level, the depth and the current at any place, and the discharge across a line.

use bevy::prelude::*;

use super::{FILM, Field, SIDE, STEPS_PER_M, WALL, gates::Opening, tile::locate, to_metres};

/// A cell with less water than this, in metres, is dry ground.
pub(crate) const DRY_M: f32 = 0.002;

/// The level on dry ground is this many metres under it. The true terrain may dip as far between two cells.
const SUNK_M: f32 = 0.5;

/// The water at one place. Heights are in metres over the datum, and directions are the grid's.
#[derive(Clone, Copy)]
pub(crate) struct FlowPoint {
    pub level: f32,
    pub bed: f32,
    pub slope: Vec2,
    pub velocity: Vec2,
}

#[derive(Clone, Copy)]
pub(super) struct Cell {
    bed: i32,
    depth: i32,
    displaced: i32,
    velocity: Vec2,
}

impl Cell {
    pub fn is_wet(&self) -> bool {
        to_metres(self.depth) > DRY_M
    }

    fn level(&self) -> i32 {
        self.bed + self.depth + self.displaced
    }
}

impl Field {
    pub(super) fn cell(&self, cell: IVec2) -> Option<Cell> {
        let (tile, index) = locate(cell);
        let tile = self
            .tile(tile)
            .filter(|tile| tile.ground.bed[index] != WALL)?;
        Some(Cell {
            bed: tile.ground.bed[index],
            depth: tile.water.depth[index],
            displaced: tile.displaced_at(index),
            velocity: vec2(tile.water.velocity[0][index], tile.water.velocity[1][index]),
        })
    }

    /// The barrier between a cell and the next along an axis, if it touches their water: where it stands, from 0 to 1.
    fn wall_after(&self, cell: IVec2, axis: usize, both: [Option<Cell>; 2]) -> Option<f32> {
        let ([Some(low), Some(high)], spans) = (both, self.barriers.on(cell, axis)) else {
            return None;
        };
        Opening::of(spans, low.bed.max(high.bed), low.level().max(high.level()))?;
        Some(spans[0].crossing[0].midpoint(spans[0].crossing[1]))
    }

    /// Whether a cell and the next along an axis share one surface, with no barrier and no fall between them.
    #[cfg(feature = "_physics")]
    pub(super) fn is_joined(&self, cell: IVec2, axis: usize) -> bool {
        let both =
            [cell, cell + IVec2::AXES[axis]].map(|cell| self.cell(cell).filter(Cell::is_wet));
        matches!(both, [Some(low), Some(high)] if low.level().min(high.level()) > low.bed.max(high.bed))
            && (self.barriers.is_empty() || self.wall_after(cell, axis, both).is_none())
    }

    /// `place` is in cells. Beyond the grid, it is as at its nearest border.
    pub fn sample(&self, place: Vec2) -> FlowPoint {
        let place = (place - 0.5)
            .max(Vec2::ZERO)
            .min((self.grid.cells - 1).as_vec2());
        let (first, mut share) = (place.as_ivec2(), place.fract());
        let corners = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE].map(|corner| first + corner);
        let cells = corners.map(|cell| self.cell(cell));
        let mut sloping = Vec2::ONE;
        for axis in (0..2).take_while(|_| !self.barriers.is_empty()) {
            // The water on the far side of a gate has no say.
            let row = usize::from(share[1 - axis] >= 0.5) << (1 - axis);
            if let Some(wall) =
                self.wall_after(corners[row], axis, [cells[row], cells[row + (1 << axis)]])
            {
                (share[axis], sloping[axis]) = (f32::from(share[axis] > wall), 0.0);
            }
        }
        let rest = 1.0 - share;
        let weights = [
            rest.x * rest.y,
            share.x * rest.y,
            rest.x * share.y,
            share.x * share.y,
        ];
        let mean = |value: &dyn Fn(usize, Cell) -> Option<Vec3>| {
            let (mut sum, mut total) = (Vec3::ZERO, 0.0);
            for (corner, cell) in cells.into_iter().enumerate() {
                if let Some(value) = cell.and_then(|cell| value(corner, cell)) {
                    (sum, total) = (sum + value * weights[corner], total + weights[corner]);
                }
            }
            (total > 0.0).then(|| sum / total)
        };
        let lowest = || {
            self.grid
                .tile_index(first / SIDE)
                .map_or(WALL, |slot| self.lowest[slot])
        };
        let bed = mean(&|_, cell| Some(Vec3::splat(to_metres(cell.bed))))
            .map_or_else(|| to_metres(lowest()), |bed| bed.x);
        // Levels are measured from one of them, so that a still lake comes out exactly level.
        let base = cells
            .iter()
            .flatten()
            .find(|cell| cell.is_wet())
            .map_or(0, Cell::level);
        let Some(wet) = mean(&|corner, cell| {
            let before = |axis: usize| {
                self.cell(corners[corner] - IVec2::AXES[axis])
                    .map_or(0.0, |cell| cell.velocity[axis])
            };
            cell.is_wet().then(|| {
                ((cell.velocity + vec2(before(0), before(1))) / 2.0)
                    .extend(to_metres(cell.level() - base))
            })
        }) else {
            return FlowPoint {
                level: bed - SUNK_M,
                bed,
                slope: Vec2::ZERO,
                velocity: Vec2::ZERO,
            };
        };
        // The surface runs on level into a bank, and comes down to ground that it has yet to reach.
        let [a, b, c, d] = cells.map(|cell| match cell {
            Some(cell) if cell.is_wet() => to_metres(cell.level() - base),
            Some(cell) => wet.z.min(to_metres(cell.bed - base) - DRY_M),
            None => wet.z,
        });
        let slope = vec2((b - a).lerp(d - c, share.y), (c - a).lerp(d - b, share.x));
        FlowPoint {
            level: to_metres(base) + a.lerp(b, share.x).lerp(c.lerp(d, share.x), share.y),
            bed,
            slope: slope * sloping / self.grid.cell,
            velocity: wet.xy(),
        }
    }

    /// The m³/s through the face after a cell.
    fn face_discharge(&self, cell: IVec2, axis: usize) -> f32 {
        let (Some(low), Some(high)) = (self.cell(cell), self.cell(cell + IVec2::AXES[axis])) else {
            return 0.0;
        };
        let (velocity, sill) = (low.velocity[axis], low.bed.max(high.bed));
        let tops = [low, high].map(|cell| cell.bed + cell.depth);
        let upstream = tops[usize::from(velocity < 0.0)];
        let depth = match Opening::of(self.barriers.on(cell, axis), sill, upstream) {
            Some(opening) => opening.depth(tops, velocity),
            None if upstream - sill > FILM => (upstream - sill) as f32,
            None => 0.0,
        };
        velocity * depth / STEPS_PER_M * self.grid.cell
    }

    /// The m³/s across a line in cells, toward the side that its direction's `perp` points to.
    pub fn discharge(&self, from: Vec2, to: Vec2) -> f32 {
        let ([from, to], mut sum) = ([from, to].map(|end| end - 0.5), 0.0);
        for (axis, other) in [(0, 1), (1, 0)] {
            // The faces are those whose line between two centres it cuts.
            let first = (from[other].min(to[other]).ceil() as i32).max(0);
            let end = (from[other].max(to[other]).ceil() as i32).min(self.grid.cells[other]);
            for row in first..end {
                let crossing =
                    from.lerp(to, (row as f32 - from[other]) / (to[other] - from[other]));
                let mut cell = IVec2::splat(row);
                cell[axis] = crossing[axis]
                    .floor()
                    .clamp(-1.0, self.grid.cells[axis] as f32) as i32;
                sum += self.face_discharge(cell, axis) * (to - from).perp()[axis].signum();
            }
        }
        sum
    }
}
