//! One mesh or height field of the terrain, and the index of its triangles.

use std::ops::Range;

use bevy::{
    math::{DVec3, Vec3Swizzles},
    prelude::*,
};
use bevy_sluice_core::{
    Triangles,
    spatial::{SpatialIndex, box_over},
};

use crate::{
    BedHeights,
    model::{Area, Survey},
};

/// Triangles that follow one another in a mesh mostly lie together, so one box serves this many.
const RUN: usize = 32;

/// The most triangles that are indexed or surveyed in one step.
const BLOCK: usize = 64 * RUN;

/// A piece counts for this many metres each way from its middle, so that an endless plane takes no endless time.
pub(super) const MOST_REACH_M: f64 = 32_768.0;

/// A shift of the origin rounds a place by less than this, which is no move.
const ROUNDING_M: f64 = 1e-3;

#[derive(Clone)]
pub(super) enum Source {
    /// The handle keeps a mesh that has been swapped until the next is indexed.
    Mesh(Handle<Mesh>),
    Heights(BedHeights),
}

#[derive(Clone)]
pub(super) struct Piece {
    pub source: Source,
    pub axes: Mat3A,
    /// Its place in the whole world.
    pub origin: DVec3,
}

impl Piece {
    fn has_pose_of(&self, other: &Self) -> bool {
        self.axes == other.axes && self.origin.abs_diff_eq(other.origin, ROUNDING_M)
    }

    pub fn is_same_as(&self, other: &Self) -> bool {
        self.has_pose_of(other)
            && match (&self.source, &other.source) {
                (Source::Mesh(ours), Source::Mesh(theirs)) => ours == theirs,
                (Source::Heights(ours), Source::Heights(theirs)) => ours.is_clone_of(theirs),
                _ => false,
            }
    }

    /// It has none if the CPU cannot read its mesh.
    pub fn triangles<'a>(&'a self, meshes: &'a Assets<Mesh>) -> Option<Reader<'a>> {
        Some(match &self.source {
            Source::Mesh(mesh) => Reader::Mesh(Triangles::of(meshes.get(mesh)?).ok()?),
            Source::Heights(heights) => Reader::Heights(heights),
        })
    }
}

pub(super) enum Reader<'a> {
    Mesh(Triangles<'a>),
    Heights(&'a BedHeights),
}

impl Reader<'_> {
    fn count(&self) -> usize {
        match self {
            Self::Mesh(triangles) => triangles.iter().len(),
            Self::Heights(heights) => heights.triangle_count(),
        }
    }

    fn visit(&self, numbers: Range<usize>, axes: Mat3A, mut visit: impl FnMut([Vec3; 3])) {
        let visit = |corners: [Vec3; 3]| visit(corners.map(|corner| axes * corner));
        match self {
            Self::Mesh(triangles) => triangles
                .among(numbers)
                .map(|(_, corners)| corners)
                .for_each(visit),
            Self::Heights(heights) => (numbers.start..numbers.end.min(self.count()))
                .map(|number| heights.triangle(number))
                .for_each(visit),
        }
    }
}

/// Rectangles are measured from the piece's origin.
struct Block {
    area: Rect,
    /// The first triangle of each run.
    runs: SpatialIndex<usize>,
    /// It tells which blocks an edit has changed.
    hash: u64,
}

/// A piece with the index of its triangles, which is made a block at a time.
pub(super) struct Cover {
    pub piece: Piece,
    blocks: Vec<Block>,
    whole: Rect,
}

impl Cover {
    pub fn new(piece: Piece) -> Self {
        Self {
            piece,
            blocks: Vec::new(),
            whole: Rect::EMPTY,
        }
    }

    /// Indexes one more block. It returns false once there is none.
    pub fn grow(&mut self, meshes: &Assets<Mesh>, budget: &mut i64) -> bool {
        let first = self.blocks.len() * BLOCK;
        let Some(reader) = self
            .piece
            .triangles(meshes)
            .filter(|reader| first < reader.count())
        else {
            return false;
        };
        let (mut area, mut hash, end) = (Rect::EMPTY, 0_u64, (first + BLOCK).min(reader.count()));
        let runs = (first..end).step_by(RUN).filter_map(|first| {
            let mut under = Rect::EMPTY;
            reader.visit(first..first + RUN, self.piece.axes, |corners| {
                if corners.iter().all(|corner| corner.is_finite()) {
                    for corner in corners {
                        under = under.union_point(corner.xz());
                        let [x, y, z] = corner.to_array().map(|along| u64::from(along.to_bits()));
                        hash = (hash.rotate_left(23) ^ x ^ y << 32 ^ z << 16)
                            .wrapping_mul(0x9e37_79b9_7f4a_7c15);
                    }
                }
            });
            area = area.union(under);
            under.min.is_finite().then(|| (first, box_over(under)))
        });
        let runs = runs.collect();
        self.blocks.push(Block { area, runs, hash });
        self.whole = self.whole.union(area);
        *budget -= 50 + 4 * (end - first) as i64;
        true
    }

    pub fn is_too_wide(&self) -> bool {
        f64::from(self.whole.half_size().max_element()) > MOST_REACH_M
    }

    fn placed(&self, rect: Rect) -> Area {
        let origin = self.piece.origin.xz();
        let middle = Area::of(
            Rect::from_center_size(self.whole.center(), Vec2::ZERO),
            origin,
        );
        if self.is_too_wide() {
            return Area::of(rect, origin).intersect(middle.inflate(MOST_REACH_M));
        }
        Area::of(rect, origin)
    }

    pub fn area(&self) -> Area {
        self.placed(self.whole)
    }

    /// The areas in which two versions of a piece differ.
    pub fn changes_from(&self, old: &Self) -> Vec<Area> {
        if !self.piece.has_pose_of(&old.piece) || self.blocks.len() != old.blocks.len() {
            return vec![old.area(), self.area()];
        }
        let edited = self
            .blocks
            .iter()
            .zip(&old.blocks)
            .filter(|(new, old)| new.hash != old.hash);
        edited
            .map(|(new, old)| self.placed(new.area.union(old.area)))
            .collect()
    }

    /// The numbers of the blocks that reach into an area.
    pub fn blocks_in(&self, area: Area) -> impl Iterator<Item = usize> {
        let area = area.inflate(ROUNDING_M);
        (0..self.blocks.len())
            .filter(move |&block| self.placed(self.blocks[block].area).overlaps(area))
    }

    /// Visits the triangles of one block that may reach into an area. Their corners are measured from `from`.
    pub fn visit(
        &self,
        block: usize,
        area: Area,
        from: DVec3,
        meshes: &Assets<Mesh>,
        mut visit: impl FnMut([Vec3; 3]),
    ) {
        let (Some(block), Some(reader)) = (self.blocks.get(block), self.piece.triangles(meshes))
        else {
            return;
        };
        let Piece { origin, axes, .. } = self.piece;
        let offset = (origin - from).as_vec3();
        block
            .runs
            .touching(box_over(area.measured_from(origin.xz())), |first| {
                reader.visit(first..first + RUN, axes, |corners| {
                    visit(corners.map(|corner| corner + offset))
                });
            });
    }

    /// Adds one block to a survey, and gives the work done.
    pub fn survey(&self, block: usize, survey: &mut Survey, meshes: &Assets<Mesh>) -> usize {
        let (area, mut work) = (survey.area, 0);
        self.visit(
            block,
            area,
            area.min.extend(survey.datum).xzy(),
            meshes,
            |corners| work += 1 + survey.add_triangle(corners),
        );
        work
    }
}
