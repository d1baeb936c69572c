//! A tile and its border in metres, for drawing.

use std::sync::Arc;

use bevy::prelude::*;

use super::{
    DRY_M, Edge, Field, Ground, ROUND, SIDE, WALL,
    barriers::Span,
    gates::Opening,
    tile::{Tile, cell_at},
    to_metres,
};

/// The cells round a tile that a window holds: so many before it, and one more after it.
const BORDER: i32 = 2;
const ROW: usize = (SIDE + 2 * BORDER + 1) as usize;

/// A face on which a barrier touches the water.
pub(crate) struct Wall {
    /// The cell before it, counted from the tile's first.
    pub cell: IVec2,
    pub axis: usize,
    /// Where the line between the two centres enters the barrier and leaves it, from 0 to 1.
    pub crossing: [f32; 2],
    /// The barrier's top, in metres over the datum.
    pub crest: f32,
}

/// Heights are in metres over the datum.
pub(crate) struct Window {
    /// It is infinite outside the body, and where the ground has not been measured.
    pub bed: [f32; ROW * ROW],
    pub depth: [f32; ROW * ROW],
    pub level: [f32; ROW * ROW],
    /// On the faces toward +X and +Z.
    pub velocity: [[f32; ROW * ROW]; 2],
    pub walls: Vec<Wall>,
    /// For each cell, a bit for each of [`Window::SIDES`] that has a wall.
    pub walled: [u8; ROW * ROW],
}

impl Window {
    pub const BORDER: i32 = BORDER;
    pub const AREA: usize = ROW * ROW;
    pub const STRIDES: [usize; 2] = [1, ROW];

    /// The way to the next cell on the low X, high X, low Z and high Z side.
    pub const SIDES: [isize; 4] = [-1, 1, -(ROW as isize), ROW as isize];

    pub fn new() -> Box<Self> {
        Box::new(Self {
            bed: [0.0; ROW * ROW],
            depth: [0.0; ROW * ROW],
            level: [0.0; ROW * ROW],
            velocity: [[0.0; ROW * ROW]; 2],
            walls: Vec::new(),
            walled: [0; ROW * ROW],
        })
    }

    /// The index of a cell that is counted from the tile's first.
    #[inline(always)]
    pub const fn index(x: i32, z: i32) -> usize {
        (z + BORDER) as usize * ROW + (x + BORDER) as usize
    }

    #[inline(always)]
    pub fn is_wet(&self, at: usize) -> bool {
        self.depth[at] > DRY_M
    }

    /// The current at a cell's centre.
    #[inline(always)]
    pub fn current(&self, at: usize) -> Vec2 {
        let [x, z] = &self.velocity;
        vec2(x[at] + x[at - 1], z[at] + z[at - ROW]) / 2.0
    }

    /// The wet cell on one side, unless a wall is between.
    #[inline(always)]
    pub fn wet_beside(&self, at: usize, side: usize) -> Option<usize> {
        Some(at.wrapping_add_signed(Self::SIDES[side]))
            .filter(|&next| self.is_wet(next) && self.walled[at] >> side & 1 == 0)
    }

    /// `forgotten` may give the ground of a tile that the field has dropped.
    pub fn read(
        &mut self,
        field: &Field,
        tile: IVec2,
        forgotten: impl Fn(IVec2) -> Option<Arc<Ground>>,
    ) {
        self.walls.clear();
        self.walled.fill(0);
        for offset in ROUND {
            let first = (offset * SIDE).max(IVec2::splat(-BORDER));
            let end = ((offset + 1) * SIDE).min(IVec2::splat(SIDE + BORDER + 1));
            let kept = field.tile(tile + offset);
            let bare = kept
                .is_none()
                .then(|| forgotten(tile + offset).map(Tile::dry))
                .flatten();
            let own = kept.or(bare.as_ref());
            for z in first.y..end.y {
                let (to, from) = (
                    Self::index(first.x, z),
                    (z & (SIDE - 1)) * SIDE + (first.x & (SIDE - 1)),
                );
                self.read_row(own, to..to + (end.x - first.x) as usize, from as usize);
            }
        }
        for offset in ROUND.into_iter().take_while(|_| !field.barriers.is_empty()) {
            for spans in field.barriers.faces(tile + offset) {
                let (cell, axis) = (cell_at(offset, spans[0].cell()), spans[0].axis());
                if cell.min_element() >= -BORDER && cell.max_element() < SIDE + BORDER {
                    self.walls.extend(self.wall(spans, cell, axis));
                }
            }
        }
        for &Wall { cell, axis, .. } in &self.walls {
            let low = Self::index(cell.x, cell.y);
            self.walled[low] |= 2 << (2 * axis);
            self.walled[low + Self::STRIDES[axis]] |= 1 << (2 * axis);
        }
    }

    fn read_row(&mut self, tile: Option<&Tile>, to: std::ops::Range<usize>, from: usize) {
        let Some(Tile {
            ground,
            water,
            displaced,
            ..
        }) = tile
        else {
            self.bed[to.clone()].fill(f32::INFINITY);
            self.level[to.clone()].fill(f32::INFINITY);
            self.depth[to.clone()].fill(0.0);
            return self
                .velocity
                .iter_mut()
                .for_each(|along| along[to.clone()].fill(0.0));
        };
        let from = from..from + to.len();
        let cells = ground.bed[from.clone()]
            .iter()
            .zip(&water.depth[from.clone()]);
        let rows = self.bed[to.clone()]
            .iter_mut()
            .zip(&mut self.depth[to.clone()])
            .zip(&mut self.level[to.clone()]);
        for (((bed, depth), level), (&own_bed, &own_depth)) in rows.zip(cells) {
            let outside = if own_bed == WALL { f32::INFINITY } else { 0.0 };
            (*bed, *depth) = (to_metres(own_bed) + outside, to_metres(own_depth));
            *level = to_metres(own_bed + own_depth) + outside;
        }
        if let Some(displaced) = displaced {
            for (level, &raised) in self.level[to.clone()]
                .iter_mut()
                .zip(&displaced[from.clone()])
            {
                *level += to_metres(raised);
            }
        }
        for (along, own) in self.velocity.iter_mut().zip(&water.velocity) {
            along[to.clone()].copy_from_slice(&own[from.clone()]);
        }
    }

    fn wall(&self, spans: &[Span], cell: IVec2, axis: usize) -> Option<Wall> {
        let low = Self::index(cell.x, cell.y);
        let highest =
            |heights: &[f32]| super::to_steps(heights[low].max(heights[low + Self::STRIDES[axis]]));
        let opening = Opening::of(spans, highest(&self.bed), highest(&self.level))?;
        Some(Wall {
            cell,
            axis,
            crossing: spans[0].crossing,
            crest: to_metres(opening.crest),
        })
    }
}

impl Field {
    /// A number that changes whenever a tile or its border does. It is `None` if the tile is not there.
    pub fn revision_of(&self, tile: IVec2) -> Option<u64> {
        Some(self.tile(tile)?.revision)
    }

    pub fn ground_of(&self, tile: IVec2) -> Option<Arc<Ground>> {
        Some(self.tile(tile)?.ground.clone())
    }

    /// The tiles whose water moves. There may be repeats.
    pub fn stirred(&self) -> impl Iterator<Item = IVec2> {
        self.awake
            .iter()
            .map(|&index| self.grid.tile_at(index as usize))
    }

    /// The lowest bed in and round a tile, in metres over the datum.
    pub fn lowest_round(&self, tile: IVec2) -> f32 {
        let slots = ROUND
            .into_iter()
            .filter_map(|way| self.grid.tile_index(tile + way));
        to_metres(slots.map(|slot| self.lowest[slot]).fold(WALL, i32::min))
    }

    /// The level of the sea beyond each edge that has one, in metres over the datum.
    pub fn seas(&self) -> [Option<f32>; 4] {
        self.edges.map(|edge| match edge {
            Edge::Open { sea } => sea,
            _ => None,
        })
    }
}
