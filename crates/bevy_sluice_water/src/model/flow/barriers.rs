//! Finds the faces that boxes stand on.
//!
//! A box blocks a face if it cuts the line between the two cells' centres. Water moves only along those lines, so a
//! wall of any thickness and at any angle has no leak.

use std::{collections::BTreeMap, sync::Arc};

use bevy::prelude::*;
use smallvec::SmallVec;

use super::{Field, SIDE, Surveyor, tile::locate, to_steps};

/// A box, in metres from the grid's corner and along its axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Barrier {
    pub centre: Vec3,
    /// Unit directions, of which the first is the thinner of its own X and Z.
    pub axes: [Vec3; 3],
    pub half_size: Vec3,
}

/// The part of one face that one box covers.
#[derive(Clone, Copy)]
pub(super) struct Span {
    /// Twice the index of the cell before it, plus its axis.
    face: u16,
    pub bottom: i32,
    pub top: i32,
    /// Whether the face crosses the middle of the box's thickness.
    pub is_middle: bool,
    /// The cosine between the face and the box.
    pub facing: f32,
    /// The same for a thin box, and 1 for a thick one.
    pub share: f32,
    /// Where the line between the centres enters the box and leaves it, from 0 to 1.
    pub crossing: [f32; 2],
}

impl Span {
    pub fn cell(&self) -> usize {
        usize::from(self.face / 2)
    }

    pub fn axis(&self) -> usize {
        usize::from(self.face % 2)
    }
}

impl Barrier {
    /// The box in cells round the faces that it may cover.
    fn bounds(&self, cell: f32) -> Rect {
        let reach: Vec2 = (0..3)
            .map(|axis| self.axes[axis].xz().abs() * self.half_size[axis])
            .sum();
        Rect::from_center_half_size(self.centre.xz() / cell, reach / cell + 1.0)
    }

    fn span(&self, cell: IVec2, axis: usize, side: f32) -> Option<Span> {
        let way = [Vec3::X, Vec3::Z][axis] * side;
        let start = ((cell.as_vec2() + 0.5) * side).extend(0.0).xzy() - self.centre.with_y(0.0);
        // The upright sheet over the line is cut down by each side of the box. X runs along the line, and Y up from the centre.
        let tall = self.half_size.element_sum();
        let mut slice: SmallVec<[Vec2; 10]> =
            [(0.0, -tall), (1.0, -tall), (1.0, tall), (0.0, tall)]
                .map(Vec2::from)
                .into_iter()
                .collect();
        for (normal, half) in self.axes.into_iter().zip(self.half_size.to_array()) {
            for normal in [normal, -normal] {
                let inside =
                    |point: Vec2| half - (start + way * point.x + Vec3::Y * point.y).dot(normal);
                let mut kept = SmallVec::new();
                for (&from, &to) in slice.iter().zip(slice.iter().cycle().skip(1)) {
                    let (before, after) = (inside(from), inside(to));
                    kept.extend((before >= 0.0).then_some(from));
                    kept.extend(
                        ((before < 0.0) != (after < 0.0))
                            .then(|| from.lerp(to, before / (before - after))),
                    );
                }
                slice = kept;
            }
        }
        let first = Rect::from_corners(*slice.first()?, slice[0]);
        let Rect { min, max } = slice
            .into_iter()
            .fold(first, |bounds, point| bounds.union_point(point));
        let normal = self.axes[0].xz().normalize_or(Vec2::X);
        // Each centre is placed afresh, so that two faces agree on which side their common cell lies.
        let is_behind =
            |cell: IVec2| ((cell.as_vec2() + 0.5) * side - self.centre.xz()).dot(normal) < 0.0;
        let height = |over: f32| to_steps(self.centre.y + over);
        Some(Span {
            face: (2 * locate(cell).1 + axis) as u16,
            bottom: height(min.y),
            top: height(max.y),
            is_middle: is_behind(cell) != is_behind(cell + IVec2::AXES[axis]),
            facing: normal[axis].abs(),
            share: if 2.0 * self.half_size.x < side {
                normal[axis].abs()
            } else {
                1.0
            },
            crossing: [min.x, max.x],
        })
    }

    /// Its numbers, bit for bit.
    pub(super) fn key(&self) -> [u32; 15] {
        let vectors = [
            self.centre,
            self.half_size,
            self.axes[0],
            self.axes[1],
            self.axes[2],
        ];
        std::array::from_fn(|number| vectors[number / 3][number % 3].to_bits())
    }

    pub(super) fn from_key(key: [u32; 15]) -> Option<Self> {
        let vectors: [Vec3; 5] =
            std::array::from_fn(|row| Vec3::from_slice(&key.map(f32::from_bits)[3 * row..]));
        let [centre, half_size, axes @ ..] = vectors;
        let is_sound = centre.is_finite()
            && half_size.is_finite()
            && half_size.min_element() > 0.0
            && axes.iter().all(|axis| axis.length() < 2.0);
        is_sound.then_some(Self {
            centre,
            axes,
            half_size,
        })
    }
}

#[derive(Clone, Default)]
pub(super) struct Barriers(Arc<Placed>);

#[derive(Clone, Default)]
struct Placed {
    boxes: Vec<Barrier>,
    /// By tile, in the order of their faces and then from the lowest up.
    spans: BTreeMap<[i32; 2], Arc<[Span]>>,
}

impl Barriers {
    pub fn boxes(&self) -> &[Barrier] {
        &self.0.boxes
    }

    pub fn is_empty(&self) -> bool {
        self.0.spans.is_empty()
    }

    pub fn spans(&self, tile: IVec2) -> Option<&Arc<[Span]>> {
        self.0.spans.get(&tile.to_array())
    }

    /// The spans of each face in a tile that has any.
    pub fn faces(&self, tile: IVec2) -> impl Iterator<Item = &[Span]> {
        let spans = self.spans(tile).map_or(&[][..], |spans| spans);
        spans.chunk_by(|one, other| one.face == other.face)
    }

    /// The spans of the face after a cell.
    pub fn on(&self, cell: IVec2, axis: usize) -> &[Span] {
        let (tile, index) = locate(cell);
        let (spans, face) = (
            self.spans(tile).map_or(&[][..], |spans| spans),
            (2 * index + axis) as u16,
        );
        &spans[spans.partition_point(|span| span.face < face)
            ..spans.partition_point(|span| span.face <= face)]
    }
}

impl Field {
    /// Puts boxes in an order that no spawn order changes, and says whether they are those that stand now.
    pub fn has_barriers(&self, boxes: &mut [Barrier]) -> bool {
        boxes.sort_by_cached_key(Barrier::key);
        self.barriers.0.boxes == boxes
    }

    /// Takes boxes that have been through [`has_barriers`](Self::has_barriers). Only the tiles under those that moved are remade.
    pub fn set_barriers(&mut self, boxes: Vec<Barrier>, survey: Surveyor) {
        for tile in self.place_barriers(boxes) {
            self.disturb(tile.into(), survey);
        }
    }

    /// It gives the tiles that have changed.
    pub(super) fn place_barriers(&mut self, boxes: Vec<Barrier>) -> Vec<[i32; 2]> {
        let (grid, placed) = (self.grid, Arc::make_mut(&mut self.barriers.0));
        let old = std::mem::replace(&mut placed.boxes, boxes);
        let mut dirty = BTreeMap::<[i32; 2], Vec<Span>>::new();
        for (list, others) in [(&old, &placed.boxes), (&placed.boxes, &old)] {
            let moved = list.iter().filter(|one| {
                others
                    .binary_search_by_key(&one.key(), Barrier::key)
                    .is_err()
            });
            let tiles = moved.flat_map(|one| grid.tiles_in(one.bounds(grid.cell)));
            dirty.extend(tiles.map(|tile| (tile.to_array(), Vec::new())));
        }
        for one in &placed.boxes {
            let (bounds, normal) = (one.bounds(grid.cell), one.axes[0]);
            let reach =
                one.half_size.x + one.half_size.element_sum() * normal.y.abs() + 1.01 * grid.cell;
            for tile in grid.tiles_in(bounds) {
                let Some(spans) = dirty.get_mut(&tile.to_array()) else {
                    continue;
                };
                let own =
                    Rect::from_corners((tile * SIDE).as_vec2(), ((tile + 1) * SIDE).as_vec2());
                let near = grid.cells_in(bounds.intersect(own)).filter(|&cell| {
                    let from_centre = (cell.as_vec2() + 0.5) * grid.cell - one.centre.xz();
                    locate(cell).0 == tile && from_centre.dot(normal.xz()).abs() < reach
                });
                spans.extend(near.flat_map(|cell| {
                    (0..2).filter_map(move |axis| one.span(cell, axis, grid.cell))
                }));
            }
        }
        let tiles: Vec<_> = dirty.keys().copied().collect();
        for (tile, mut spans) in dirty {
            spans.sort_by_key(|span| (span.face, span.bottom));
            match spans.is_empty() {
                true => placed.spans.remove(&tile),
                false => placed.spans.insert(tile, spans.into()),
            };
        }
        tiles
    }
}
