//! The finished layout: which texels lie on the surface, and which touch which.

use bevy::prelude::*;

use super::{Atlas, Stretch};
use crate::model::{
    frame::{Frame, STRIP},
    geometry::{Facet, TriangleMesh, normal_of},
    simd::StripMask,
    steps::{pause, pause_every},
    strips::PairsByStrip,
};

// A cell is a triangle's number, or one of these tags with a texel's index.
/// The surface goes on at that texel.
pub(super) const ACROSS: u32 = 0b10 << 30;
/// The surface has ended, and that texel is its last.
pub(super) const BEYOND_EDGE: u32 = 0b11 << 30;
pub(super) const EMPTY: u32 = u32::MAX;
const TAG: u32 = 0b11 << 30;

pub(super) fn triangle_in(cell: u32) -> Option<u32> {
    (cell & TAG == 0).then_some(cell)
}

/// The shape of a canvas, shared by the instances of a mesh.
pub(crate) struct Layout {
    pub(in crate::model) surface: TriangleMesh,
    pub(in crate::model) atlas: Atlas,
    cells: Vec<u32>,
    /// A bit for each texel, by strip.
    pub(in crate::model) on_surface: Vec<StripMask>,
    /// A bit for each side on which a texel and the one beside it in the picture are both on the surface.
    pub(in crate::model) joints: Vec<u8>,
    /// A texel and its neighbour across a seam.
    pub(in crate::model) seams: PairsByStrip,
    /// A texel, and the row and column, 16 bits each, of a gutter texel that shows its colour.
    pub(in crate::model) gutters: PairsByStrip,
    /// Takes the mesh's space to one whose unit is a texel.
    pub(in crate::model) texels_per_unit: Vec3,
    pub stretch: Stretch,
    /// The fingerprint is equal for two layouts between which stains can be moved as they are.
    pub(in crate::model) fingerprint: u64,
}

impl Layout {
    pub(super) async fn new(
        surface: TriangleMesh,
        atlas: Atlas,
        cells: Vec<u32>,
        stretch: Stretch,
    ) -> Self {
        let frame = atlas.frame;
        let (mut seams, mut gutters) = (Vec::new(), Vec::new());
        let (mut on_surface, mut joints) = (vec![0; frame.strip_count()], vec![0; cells.len()]);
        let mut fingerprint = u64::from(frame.size.x) << 32 | u64::from(frame.size.y);
        let used = (0..cells.len()).filter(|&index| cells[index] != EMPTY);
        for (turn, index) in used.enumerate() {
            let cell = cells[index];
            pause_every(1 << 14, turn).await;
            if triangle_in(cell).is_some() {
                on_surface[index / STRIP] |= 1 << (index % STRIP);
                for (side, beside) in frame.around(index).into_iter().enumerate() {
                    joints[index] |= u8::from(triangle_in(cells[beside]).is_some()) << side;
                }
                let across = frame
                    .around(index)
                    .map(|beside| cells[beside])
                    .into_iter()
                    .filter(|cell| cell & TAG == ACROSS);
                seams.extend(across.map(|cell| [index as u32, cell & !TAG]));
                let place = frame.place(index);
                fingerprint = (fingerprint.rotate_left(23)
                    ^ (u64::from(place.y << 16 | place.x) << 32 | u64::from(cell)))
                .wrapping_mul(0x9e37_79b9_7f4a_7c15);
            } else {
                let place = frame.place(index);
                gutters.push([cell & !TAG, place.y << 16 | place.x]);
            }
        }
        pause().await;
        let texels: f32 = atlas
            .places
            .iter()
            .map(|&places| normal_of(places.map(|place| place.extend(0.0))).length())
            .sum();
        let area: f32 = surface
            .ids()
            .map(|triangle| {
                normal_of(
                    surface
                        .corners(triangle)
                        .map(|corner| corner * stretch.scale()),
                )
                .length()
            })
            .sum();
        Self {
            on_surface,
            joints,
            seams: PairsByStrip::new(seams, frame.strip_count()),
            gutters: PairsByStrip::new(gutters, frame.strip_count()),
            texels_per_unit: stretch.scale() * (texels / area).sqrt(),
            surface,
            atlas,
            cells,
            stretch,
            fingerprint,
        }
    }

    pub fn size(&self) -> UVec2 {
        self.atlas.frame.size
    }

    /// What was wrong with the triangles that were left out, if the user should hear of it.
    pub fn flaw(&self) -> Option<&str> {
        self.surface.flaw.as_deref()
    }

    /// The texels to a metre, if the density that was asked for did not fit.
    pub fn lowered_density(&self) -> Option<f32> {
        self.atlas.lowered_density
    }

    /// A mask, row by row, 255 where the pictures are ever written, on the surface and in the gutters, and else 0.
    pub fn written_texels(&self) -> Vec<u8> {
        let rows = (0..self.size().y)
            .map(|y| &self.cells[self.frame().index(UVec2::new(0, y))..][..self.size().x as usize]);
        rows.flatten()
            .map(|&cell| if cell == EMPTY { 0 } else { u8::MAX })
            .collect()
    }

    pub(in crate::model) fn frame(&self) -> Frame {
        self.atlas.frame
    }

    pub(in crate::model) fn triangle_at(&self, index: usize) -> Option<u32> {
        triangle_in(self.cells[index])
    }

    /// `None` at an open edge.
    pub(in crate::model) fn neighbour(&self, index: usize, side: usize) -> Option<usize> {
        let beside = self.frame().around(index)[side];
        match self.cells[beside] & TAG {
            0 => Some(beside),
            ACROSS => Some((self.cells[beside] & !TAG) as usize),
            _ => None,
        }
    }

    /// With the triangle's corners wherever the caller has them.
    pub(in crate::model) fn facet(&self, triangle: u32, corners: [Vec3; 3]) -> Facet {
        Facet::new(corners, self.atlas.places[triangle as usize])
    }

    pub(in crate::model) fn centre_of(&self, index: usize) -> Vec2 {
        self.frame().place(index).as_vec2() + 0.5
    }

    pub(in crate::model) fn texel_near(&self, triangle: u32, place: Vec2) -> Option<usize> {
        self.atlas.texel_near(&self.cells, triangle, place, 2)
    }

    /// Visits a triangle's texels that touch a box, with their centres.
    pub(in crate::model) fn for_each_texel(
        &self,
        triangle: u32,
        within: Rect,
        mut visit: impl FnMut(usize, Vec2),
    ) {
        let [a, b, c] = self.atlas.places[triangle as usize];
        let (low, high) = (
            a.min(b).min(c).max(within.min),
            a.max(b).max(c).min(within.max),
        );
        if low.cmpgt(high).any() {
            return;
        }
        let [low, high] = [low, high].map(|corner| corner.as_uvec2().min(self.size() - 1));
        for y in low.y..=high.y {
            let first = self.frame().index(low.with_y(y));
            for (x, index) in (low.x..=high.x)
                .zip(first..)
                .filter(|&(_, index)| self.cells[index] == triangle)
            {
                visit(index, UVec2::new(x, y).as_vec2() + 0.5);
            }
        }
    }
}
