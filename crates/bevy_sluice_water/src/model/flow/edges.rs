//! The outermost cells, which let water out or hold a level.

use bevy::math::{IVec2, ivec2};

use super::{
    Field, SIDE, Surveyor, WALL,
    kernel::{Scratch, index},
    to_steps,
};

/// A bed that falls by this much toward an open edge is taken to go on falling.
const LEAST_SLOPE: f32 = 1e-3;

/// Levels are in metres over the datum.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Edge {
    Wall,
    Open { sea: Option<f32> },
    Level(f32),
}

/// The axis across a side, and that side's coordinate in a lattice of this size. Sides go low X, high X, low Z, high Z.
fn line_of(side: usize, size: IVec2) -> (usize, i32) {
    (side / 2, (size[side / 2] - 1) * (side % 2) as i32)
}

impl Field {
    pub fn has_edges(&self, edges: [Edge; 4]) -> bool {
        self.edges == edges
    }

    pub fn set_edges(&mut self, edges: [Edge; 4], survey: Surveyor) {
        let tiles = self.grid.tiles();
        for (side, edge) in edges.into_iter().enumerate() {
            if std::mem::replace(&mut self.edges[side], edge) != edge && edge != Edge::Wall {
                let (axis, line) = line_of(side, tiles);
                for along in 0..tiles[1 - axis] {
                    let tile = [ivec2(line, along), ivec2(along, line)][axis];
                    self.wake(tile, [false; 4], survey);
                }
            }
        }
    }

    pub(super) fn is_on_an_open_edge(&self, tile: IVec2) -> bool {
        (0..4).any(|side| {
            let (axis, line) = line_of(side, self.grid.tiles());
            self.edges[side] != Edge::Wall && tile[axis] == line
        })
    }
}

/// Sets the depth of the edge cells in and beside a tile. It gives what entered the tile's own, and what left them.
pub(super) fn hold(cells: &mut Scratch, field: &Field, tile: IVec2) -> [i64; 2] {
    let mut crossed = [0; 2];
    for (side, edge) in field.edges.into_iter().enumerate() {
        let (axis, line) = line_of(side, field.grid.cells);
        let line = line - tile[axis] * SIDE;
        if edge == Edge::Wall || !(0..=SIDE).contains(&line) {
            continue;
        }
        let least_fall = to_steps(LEAST_SLOPE * field.grid.cell);
        let at = |line, along| [index(line, along), index(along, line)][axis];
        for along in 0..=SIDE {
            let (own, inner) = (at(line, along), at(line + [1, -1][side % 2], along));
            let (bed, depth) = (cells.bed[own], cells.next_depth[own]);
            let held = match edge {
                _ if bed == WALL => continue,
                Edge::Wall => continue,
                Edge::Level(level) => (to_steps(level) - bed).max(0),
                Edge::Open { sea } => {
                    let falls = cells.bed[inner] != WALL && cells.bed[inner] - bed >= least_fall;
                    let running = if falls {
                        depth.min(cells.depth[inner])
                    } else {
                        0
                    };
                    running.max(sea.map_or(0, |sea| to_steps(sea) - bed))
                }
            };
            (cells.next_depth[own], cells.level[own]) = (held, bed + held);
            if line < SIDE && along < SIDE {
                crossed[usize::from(held < depth)] += i64::from(held.abs_diff(depth));
            }
        }
    }
    crossed
}
