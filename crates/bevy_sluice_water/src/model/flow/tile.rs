//! A square of cells: its ground, and the water on it.

use std::sync::{
    Arc, LazyLock,
    atomic::{AtomicU64, Ordering},
};

use bevy::math::{IVec2, ivec2};

use super::{FILM, WALL, to_steps};

pub(crate) const SIDE: i32 = 32;
pub(crate) const CELLS: usize = (SIDE * SIDE) as usize;

/// The ways from a tile to itself and its eight neighbours, row by row.
pub(crate) const ROUND: [IVec2; 9] = [
    ivec2(-1, -1),
    ivec2(0, -1),
    ivec2(1, -1),
    ivec2(-1, 0),
    ivec2(0, 0),
    ivec2(1, 0),
    ivec2(-1, 1),
    ivec2(0, 1),
    ivec2(1, 1),
];

/// A cell's tile, and its index there.
pub(super) fn locate(cell: IVec2) -> (IVec2, usize) {
    let within = cell & (SIDE - 1);
    (cell >> SIDE.ilog2(), (within.y * SIDE + within.x) as usize)
}

pub(super) fn cell_at(tile: IVec2, index: usize) -> IVec2 {
    tile * SIDE + ivec2(index as i32 % SIDE, index as i32 / SIDE)
}

#[derive(Clone, PartialEq)]
pub(crate) struct Ground {
    pub(super) bed: [i32; CELLS],
    /// A bit for each cell that has had terrain under it, row by row. The others have the profile's depth.
    pub(super) is_terrain: [u32; SIDE as usize],
}

impl Ground {
    /// `height` gives a cell's bed in metres over the datum, and whether that is terrain. It is `None` outside the body.
    pub fn new(tile: IVec2, height: impl Fn(IVec2) -> Option<(f32, bool)>) -> Self {
        let mut ground = WALLS.clone();
        for index in 0..CELLS {
            if let Some((metres, is_terrain)) = height(cell_at(tile, index)) {
                ground.set(index, to_steps(metres), is_terrain);
            }
        }
        ground
    }

    pub(super) fn set(&mut self, index: usize, bed: i32, is_terrain: bool) {
        self.bed[index] = bed;
        self.is_terrain[index / SIDE as usize] |= u32::from(is_terrain) << (index % SIDE as usize);
    }

    pub(super) fn has_terrain(&self, index: usize) -> bool {
        self.is_terrain[index / SIDE as usize] >> (index % SIDE as usize) & 1 != 0
    }

    pub(super) fn lowest(&self) -> i32 {
        self.bed.iter().copied().fold(WALL, i32::min)
    }
}

#[derive(Clone)]
#[repr(C, align(64))]
pub(super) struct Water {
    pub depth: [i32; CELLS],
    /// In m/s, on the face of each cell toward +X and on that toward +Z.
    pub velocity: [[f32; CELLS]; 2],
    /// The greatest of each, which set the length of a step.
    pub deepest: i32,
    pub fastest: f32,
}

impl Water {
    pub fn measure(&mut self) {
        self.deepest = self.depth.iter().copied().fold(0, i32::max);
        // The bits of a speed grow with it, and compare faster.
        let speeds = (self.velocity.as_flattened().iter()).map(|velocity| velocity.abs().to_bits());
        self.fastest = f32::from_bits(speeds.fold(0, u32::max));
    }

    /// Whether any water can run on its low X, high X, low Z and high Z side.
    pub fn wet_sides(&self) -> [bool; 4] {
        let side = SIDE as usize;
        [(0, side), (side - 1, side), (0, 1), (CELLS - side, 1)]
            .map(|(first, stride)| (0..side).any(|along| self.depth[first + along * stride] > FILM))
    }
}

/// What stands in for a tile that is not there.
pub(super) static WALLS: Ground = Ground {
    bed: [WALL; CELLS],
    is_terrain: [0; SIDE as usize],
};

pub(super) static DRY: Water = Water {
    depth: [0; CELLS],
    velocity: [[0.0; CELLS]; 2],
    deepest: 0,
    fastest: 0.0,
};

static SHARED_DRY: LazyLock<Arc<Water>> = LazyLock::new(|| Arc::new(DRY.clone()));

#[derive(Clone)]
pub(super) struct Tile {
    pub ground: Arc<Ground>,
    pub water: Arc<Water>,
    /// How far rigid bodies raise each cell's level over its water.
    pub displaced: Option<Arc<[i32; CELLS]>>,
    /// It tells the picture what has changed, and is no part of the state.
    pub revision: u64,
}

/// No number comes twice, even after a rollback.
pub(super) fn next_revision() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

impl Tile {
    pub fn dry(ground: Arc<Ground>) -> Self {
        Self {
            ground,
            water: SHARED_DRY.clone(),
            displaced: None,
            revision: next_revision(),
        }
    }

    pub fn has_water(&self) -> bool {
        self.water.deepest > 0
    }

    pub fn displaced_at(&self, index: usize) -> i32 {
        self.displaced.as_ref().map_or(0, |cells| cells[index])
    }
}
