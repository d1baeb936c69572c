//! Tells which texels of a tile something reaches, with few rays.

use bevy::{math::Affine3A, prelude::*};

use super::{ground::Ground, key::*};
use crate::model::{Bounds, Placed};

/// The meshes that are no part of a level and still keep paint off it, such as doors and crates. They are in the world.
#[derive(Clone, Copy, Default)]
pub(crate) struct Shields<'a> {
    pub meshes: &'a [Placed<'a>],
    /// Of the level.
    pub origin: Vec3,
}

impl Shields<'_> {
    /// A function for whether any hides a point within the bounds from an eye. One that the eye is inside hides nothing.
    pub(super) fn within(self, bounds: Bounds) -> impl Fn(Vec3, Vec3) -> bool {
        let bounds = bounds.transformed(&Affine3A::from_translation(self.origin));
        let near: Vec<_> = self
            .meshes
            .iter()
            .filter(|mesh| mesh.bounds().touches(&bounds))
            .collect();
        move |eye, point| {
            let (toward, distance) = (point - eye).normalize_and_length();
            near.iter().any(|mesh| {
                let is_facing = |triangle| mesh.normal(triangle).dot(toward) < 0.0;
                mesh.raycast_where(eye + self.origin, toward, distance, is_facing)
                    .is_some()
            })
        }
    }
}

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

    #[cold]
    fn try_square(&mut self, square: IVec2) -> Option<bool> {
        let corners = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE].map(|corner| {
            self.try_texel(index_of(
                ((square + corner) * SQUARE).min(IVec2::splat(SIDE - 1)),
            ))
        });
        corners[0].filter(|_| corners == [corners[0]; 4])
    }

    #[inline]
    pub fn is_open(&mut self, index: usize) -> bool {
        let square = column_of(index).as_uvec2() / SQUARE as u32;
        let number = (square.y * (SIDE / SQUARE) as u32 + square.x) as usize;
        if self.squares[number].is_none() {
            self.squares[number] = Some(self.try_square(square.as_ivec2()));
        }
        self.squares[number]
            .flatten()
            .or_else(|| self.try_texel(index))
            == Some(true)
    }
}
