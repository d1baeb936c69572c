//! Tiles: the unit in which a canvas is stored, simulated and shaded.

use std::ops::Range;

/// Texels along a tile's side. Small enough that a thin run wakes little, large enough for cheap lists.
pub(super) const TILE_SIDE: u32 = 16;
pub(super) const TILE_TEXELS: u32 = TILE_SIDE * TILE_SIDE;

/// The indices of a tile's texels, which are stored together.
pub(super) fn texels_of(tile: u32) -> Range<usize> {
    let first = (tile * TILE_TEXELS) as usize;
    first..first + TILE_TEXELS as usize
}

/// A set of tiles that costs only as much as it holds.
#[derive(Clone, Default)]
pub(super) struct TileSet {
    members: Vec<u32>,
    is_member: Vec<bool>,
}

impl TileSet {
    pub fn insert(&mut self, tile: u32) {
        if self.is_member.len() <= tile as usize {
            self.is_member.resize(tile as usize + 1, false);
        }
        if !std::mem::replace(&mut self.is_member[tile as usize], true) {
            self.members.push(tile);
        }
    }

    pub fn insert_tile_of(&mut self, texel: usize) {
        self.insert(texel as u32 / TILE_TEXELS);
    }

    pub fn retain(&mut self, mut keep: impl FnMut(u32) -> bool) {
        self.members.retain(|&tile| {
            self.is_member[tile as usize] = keep(tile);
            self.is_member[tile as usize]
        });
    }

    pub fn drain(&mut self, mut visit: impl FnMut(u32)) {
        self.retain(|tile| {
            visit(tile);
            false
        });
    }

    /// Makes the order independent of history, so that equal states go on equally.
    pub fn sort(&mut self) {
        self.members.sort_unstable();
    }

    pub fn is_empty(&self) -> bool {
        self.members.is_empty()
    }

    pub fn texels(&self) -> impl Iterator<Item = usize> {
        self.members.iter().copied().flat_map(texels_of)
    }
}
