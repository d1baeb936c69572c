//! Tells which texels of a tile something reaches, with few rays.

use bevy::prelude::*;

use super::{ground::Ground, key::*};

/// A square of this many texels whose corners agree is taken to be all alike.
const SQUARE: i32 = 8;

pub(super) struct Sight<'a, Test> {
    ground: &'a Ground,
    test: Test,
    texels: [Option<bool>; PLANE],
    /// `Some(None)` where the corners disagree.
    squares: [Option<Option<bool>>; (SIDE / SQUARE * SIDE / SQUARE) as usize],
}

impl<'a, Test: Fn(usize) -> bool> Sight<'a, Test> {
    pub fn new(ground: &'a Ground, test: Test) -> Self {
        Self {
            ground,
            test,
            texels: [None; _],
            squares: [None; _],
        }
    }

    fn try_texel(&mut self, index: usize) -> Option<bool> {
        self.ground.depth(index)?;
        Some(*self.texels[index].get_or_insert_with(|| (self.test)(index)))
    }

    #[inline]
    pub fn is_open(&mut self, index: usize) -> bool {
        let square = column_of(index) / SQUARE;
        let number = (square.y * (SIDE / SQUARE) + square.x) as usize;
        if self.squares[number].is_none() {
            let corners = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE].map(|corner| {
                self.try_texel(index_of(
                    ((square + corner) * SQUARE).min(IVec2::splat(SIDE - 1)),
                ))
            });
            self.squares[number] = Some(corners[0].filter(|_| corners == [corners[0]; 4]));
        }
        self.squares[number]
            .flatten()
            .or_else(|| self.try_texel(index))
            == Some(true)
    }
}
