//! Flowing water: the shallow-water equations on a staggered grid, in tiles that sleep.
//!
//! Heights, depths and fluxes are whole numbers of [`STEPS_PER_M`], so no water is lost and a still lake is exactly level.

mod barriers;
#[cfg(feature = "_physics")]
mod displacement;
mod edges;
mod edits;
mod gates;
mod grid;
mod ground;
mod kernel;
mod ledger;
mod sample;
mod save;
mod step;
#[cfg(test)]
mod tests;
mod tile;
#[cfg(feature = "render")]
mod window;

use std::sync::Arc;

use bevy::math::IVec2;

pub(crate) use barriers::Barrier;
#[cfg(feature = "_physics")]
pub(crate) use displacement::{Displacement, Stamp};
pub(crate) use edges::Edge;
pub(crate) use grid::Grid;
pub use ledger::FlowLedger;
pub(crate) use sample::FlowPoint;
pub(crate) use step::{Liquid, Workers};
pub(crate) use tile::{Ground, ROUND, SIDE};
#[cfg(feature = "render")]
pub(crate) use {sample::DRY_M, tile::CELLS, window::Window};

use tile::{Tile, Water};

pub(crate) const GRAVITY: f32 = super::GRAVITY as f32;

/// A step is about a micrometre.
const STEPS_PER_M: f32 = 1_048_576.0;

/// The bed and the surface stay within this many metres of the datum, so that no difference of two levels overflows.
pub(crate) const MOST_HEIGHT_M: f32 = 1000.0;

/// The bed of a cell that lies outside the body.
const WALL: i32 = 1010 * STEPS_PER_M as i32;

/// Water that is no deeper than this, about a millimetre, clings to the ground.
const FILM: i32 = 1024;

fn to_steps(metres: f32) -> i32 {
    (metres.clamp(-MOST_HEIGHT_M, MOST_HEIGHT_M) * STEPS_PER_M).round() as i32
}

fn to_metres(steps: i32) -> f32 {
    steps as f32 / STEPS_PER_M
}

/// Measures the ground of a tile, which is done only once water comes near it.
pub(crate) type Surveyor<'a> = &'a mut dyn FnMut(IVec2) -> Arc<Ground>;

/// One body of flowing water. Its clones share their tiles.
#[derive(Clone)]
pub(crate) struct Field {
    pub grid: Grid,
    /// Row by row. Only tiles that have water, or lie beside some, are there.
    tiles: Vec<Option<Tile>>,
    /// The lowest bed of each tile when it was last measured, which answers for those that are not there.
    lowest: Arc<Vec<i32>>,
    /// Whether each tile has had terrain under all of it.
    covered: Arc<Vec<bool>>,
    /// Whether terrain belongs under every tile, even those that have yet to get any.
    pub is_streamed: bool,
    /// The tiles that the next step works on. There may be repeats.
    awake: Vec<u32>,
    ledger: ledger::Ledger,
    barriers: barriers::Barriers,
    edges: [Edge; 4],
    /// Rain that has yet to fall, in steps.
    rain_due: f64,
    /// The tiles in which bodies displace water.
    stamped: Vec<u32>,
    /// Whether nothing has happened since it was filled.
    pub is_untouched: bool,
}

impl std::fmt::Debug for Field {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.grid.fmt(formatter)
    }
}

impl Field {
    /// It is dry, and knows no ground.
    pub fn new(grid: Grid) -> Self {
        let count = grid.tile_count();
        Self {
            grid,
            tiles: vec![None; count],
            lowest: Arc::new(vec![to_steps(-MOST_HEIGHT_M); count]),
            covered: Arc::new(vec![false; count]),
            is_streamed: false,
            awake: Vec::new(),
            ledger: Default::default(),
            barriers: Default::default(),
            edges: [Edge::Wall; 4],
            rain_due: 0.0,
            stamped: Vec::new(),
            is_untouched: true,
        }
    }

    pub fn is_asleep(&self) -> bool {
        self.awake.is_empty()
    }

    fn tile(&self, tile: IVec2) -> Option<&Tile> {
        self.tiles[self.grid.tile_index(tile)?].as_ref()
    }

    /// The tiles that are there, row by row.
    pub fn tiles(&self) -> impl Iterator<Item = IVec2> {
        (0..self.tiles.len())
            .filter(|&index| self.tiles[index].is_some())
            .map(|index| self.grid.tile_at(index))
    }

    /// Makes the tile if it is not there. It is `None` beyond the grid.
    fn ensure(&mut self, tile: IVec2, survey: Surveyor) -> Option<&mut Tile> {
        let slot = self.grid.tile_index(tile)?;
        if self.tiles[slot].is_none() {
            self.tiles[slot] = Some(Tile::dry(self.bed_from(slot, survey(tile))));
        }
        self.tiles[slot].as_mut()
    }

    /// Wakes a tile, and those of its neighbours that lie on the given sides.
    fn wake(&mut self, tile: IVec2, sides: [bool; 4], survey: Surveyor) {
        let [low_x, high_x, low_z, high_z] = sides.map(i32::from);
        let revision = tile::next_revision();
        for z in -low_z..=high_z {
            for x in -low_x..=high_x {
                let other = tile + IVec2::new(x, z);
                if let Some(own) = self.ensure(other, survey) {
                    own.revision = revision;
                }
                // Water crosses no corner, but the surface is blended over it.
                if x == 0 || z == 0 {
                    let index = self.grid.tile_index(other);
                    self.awake.extend(index.map(|index| index as u32));
                }
            }
        }
    }

    /// Wakes a tile that has been edited, and the neighbours that its water touches.
    fn disturb(&mut self, tile: IVec2, survey: Surveyor) {
        if let Some(own) = self.tile(tile) {
            let mut sides = own.water.wet_sides();
            // A face belongs to the tile on its low side, whose water may now be free to run.
            for (side, way) in [(0, IVec2::NEG_X), (2, IVec2::NEG_Y)] {
                sides[side] |= self.tile(tile + way).is_some_and(Tile::has_water);
            }
            self.wake(tile, sides, survey);
        }
    }

    fn edit_water(
        &mut self,
        tile: IVec2,
        survey: Surveyor,
        edit: impl FnOnce(&Ground, &mut Water),
    ) {
        if let Some(Tile { ground, water, .. }) = self.ensure(tile, survey) {
            let water = Arc::make_mut(water);
            edit(ground, water);
            water.measure();
            self.disturb(tile, survey);
        }
    }
}
