//! The highest terrain at each vertex of a lattice, and the depths that follow from it.

use std::{f32::consts::SQRT_2, sync::Arc};

use bevy::math::{DVec2, UVec2, Vec2, Vec3, Vec3Swizzles};

use super::{blend_depths, tiles::Patch};
use crate::model::{Area, Lattice, smoothstep};

const UNSURVEYED: f32 = f32::NEG_INFINITY;

/// The lowest and the highest terrain in a cell that has none.
pub(super) const NO_RANGE: [f32; 2] = [f32::INFINITY, f32::NEG_INFINITY];

/// Where the terrain ends the bed falls away at 45°, which is too steep for surf. This far out it has the open depth.
pub(super) const DROP_OFF_M: f64 = 32.0;

#[derive(Clone, Debug)]
pub(crate) struct Survey {
    pub area: Area,
    /// Heights are measured from this level.
    pub datum: f64,
    spacing: f32,
    /// Vertices along each side.
    size: UVec2,
    heights: Vec<f32>,
    /// The lowest and highest terrain in the cell that starts at each vertex. Only a coarse survey has them.
    ranges: Vec<[f32; 2]>,
}

pub(super) fn widened([low, high]: [f32; 2], other: [f32; 2]) -> [f32; 2] {
    [low.min(other[0]), high.max(other[1])]
}

fn vertices(first: UVec2, end: UVec2) -> impl Iterator<Item = UVec2> {
    (first.y..end.y).flat_map(move |y| (first.x..end.x).map(move |x| UVec2::new(x, y)))
}

impl Survey {
    pub(super) fn new(area: Area, spacing: f64, datum: f64) -> Self {
        let size = (area.size() / spacing).round().as_uvec2() + 1;
        Self {
            area,
            datum,
            spacing: spacing as f32,
            size,
            heights: vec![UNSURVEYED; size.element_product() as usize],
            ranges: Vec::new(),
        }
    }

    /// A square of vertices that are 1 apart, for a caller that has its own frame.
    pub fn of_vertices(side: u32) -> Self {
        Self::new(
            Area::of_cell(Default::default(), (side - 1).into()),
            1.0,
            0.0,
        )
    }

    /// The highest terrain at a vertex, if there is any.
    pub fn height(&self, vertex: UVec2) -> Option<f32> {
        Some(self.heights[self.index(vertex)]).filter(|&height| height != UNSURVEYED)
    }

    /// It then notices what lies between its vertices too.
    pub(super) fn with_ranges(mut self) -> Self {
        self.ranges = vec![NO_RANGE; self.heights.len()];
        self
    }

    pub(super) fn len(&self) -> usize {
        self.heights.len()
    }

    fn index(&self, vertex: UVec2) -> usize {
        // A packed survey has one value for all its vertices.
        ((vertex.y * self.size.x + vertex.x) as usize).min(self.len() - 1)
    }

    /// If all its terrain is level, it keeps only that one height, and gives it.
    pub(super) fn pack(&mut self) -> Option<f32> {
        let height = self.heights[0];
        let is_level = self.heights.iter().all(|&other| other == height)
            && vertices(UVec2::ZERO, self.size - 1)
                .all(|cell| self.ranges[self.index(cell)] == [height; 2]);
        is_level.then(|| {
            (self.heights, self.ranges) = (vec![height], vec![[height; 2]]);
            height
        })
    }

    /// It can then be edited again.
    pub(super) fn unpacked(mut self) -> Self {
        let count = self.size.element_product() as usize;
        self.heights.resize(count, self.heights[0]);
        self.ranges.resize(count, self.ranges[0]);
        self
    }

    fn vertex_at(&self, place: DVec2) -> UVec2 {
        ((place - self.area.min) / f64::from(self.spacing))
            .round()
            .as_uvec2()
    }

    fn vertices_of(&self, area: Area) -> impl Iterator<Item = UVec2> + use<> {
        vertices(
            self.vertex_at(area.min),
            (self.vertex_at(area.max) + 1).min(self.size),
        )
    }

    /// The corners are measured from the area's corner and the datum. It gives the work done.
    pub fn add_triangle(&mut self, corners: [Vec3; 3]) -> usize {
        let per_metre = self.spacing.recip();
        let [a, b, c] = corners.map(|corner| corner.xz() * per_metre);
        let (low, high) = (a.min(b).min(c), a.max(b).max(c));
        let (area, heights) = (
            (b - a).perp_dot(c - a),
            Vec3::from(corners.map(|corner| corner.y)),
        );
        let is_beyond = high.min_element() < 0.0 || low.cmpgt((self.size - 1).as_vec2()).any();
        if is_beyond || !(area.abs() > 1e-9 && area.is_finite() && heights.is_finite()) {
            return 1;
        }
        let weights_at = |vertex: UVec2| {
            let [a, b, c] = [a, b, c].map(|corner| corner - vertex.as_vec2());
            Vec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b)) * area.recip()
        };
        // From one corner, so that level ground comes out exactly level.
        let height_by = |weights: Vec3| heights.x + weights.dot(heights - heights.x);
        let (mut work, end) = (2, (high + 1.0).as_uvec2().min(self.size));
        for vertex in vertices(low.ceil().as_uvec2(), end) {
            let (weights, index) = (weights_at(vertex), self.index(vertex));
            if weights.min_element() >= -1e-4 {
                self.heights[index] = self.heights[index].max(height_by(weights));
            }
            work += 1;
        }
        if self.ranges.is_empty() {
            return work;
        }
        let (whole, is_small) = (
            [heights.min_element(), heights.max_element()],
            (high - low).max_element() < 0.5,
        );
        for cell in vertices(low.as_uvec2(), high.ceil().as_uvec2().min(self.size)) {
            let (mut range, index) = (whole, self.index(cell));
            if !is_small {
                work += 4;
                let [p, q, r, s] = [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE]
                    .map(|corner| weights_at(cell + corner));
                if p.max(q).max(r.max(s)).min_element() <= 0.0 {
                    continue;
                }
                let heights =
                    [p, q, r, s].map(|weights| [height_by(weights).clamp(whole[0], whole[1]); 2]);
                range = heights.into_iter().fold(NO_RANGE, widened);
            }
            self.ranges[index] = widened(self.ranges[index], range);
        }
        work
    }

    /// Sets every height from its place, which is measured from the area's corner.
    pub fn set_heights(&mut self, height: impl Fn(Vec2) -> f32) {
        self.heights.fill(0.0);
        self.ranges.fill([0.0; 2]);
        self.lower(|place| -height(place));
    }

    pub(super) fn lower(&mut self, by: impl Fn(Vec2) -> f32) {
        let spacing = self.spacing;
        let by = |vertex: UVec2| by(vertex.as_vec2() * spacing);
        for (index, vertex) in vertices(UVec2::ZERO, self.size).enumerate() {
            self.heights[index] -= by(vertex);
            if let Some(range) = self.ranges.get_mut(index) {
                let corners = vertices(vertex, vertex + 2).map(|corner| [by(corner); 2]);
                let [least, most] = corners.fold(NO_RANGE, widened);
                *range = [range[0] - most, range[1] - least];
            }
        }
    }

    /// Takes over a later survey of a part of its area.
    pub(super) fn paste(&mut self, part: &Self) {
        let first = self.vertex_at(part.area.min);
        for vertex in vertices(UVec2::ZERO, part.size) {
            let (to, from) = (self.index(first + vertex), part.index(vertex));
            self.heights[to] = part.heights[from];
            if vertex.cmplt(part.size - 1).all() {
                self.ranges[to] = part.ranges[from];
            }
        }
    }

    /// The lowest and highest terrain in an area of whole cells.
    pub(super) fn range(&self, area: Area) -> [f32; 2] {
        let cells = vertices(
            self.vertex_at(area.min),
            self.vertex_at(area.max).min(self.size - 1),
        );
        cells
            .map(|cell| self.ranges[self.index(cell)])
            .fold(NO_RANGE, widened)
    }

    pub(super) fn has_holes(&self, area: Area) -> bool {
        self.vertices_of(area)
            .any(|vertex| self.heights[self.index(vertex)] == UNSURVEYED)
    }

    pub(super) fn is_blank(&self) -> bool {
        self.heights.iter().all(|&height| height == UNSURVEYED)
            && self.ranges.iter().all(|&range| range == NO_RANGE)
    }

    /// The depths of a part of its area, measured from `corner`. Where there is no terrain, `fill` gives them by the place.
    pub(super) fn patch(&self, area: Area, corner: DVec2, fill: impl Fn(Vec2) -> f32) -> Patch {
        let (first, offset) = (self.vertex_at(area.min), (self.area.min - corner).as_vec2());
        let (values, is_terrain): (_, Vec<_>) = (self.vertices_of(area))
            .map(|vertex| match self.heights[self.index(vertex)] {
                UNSURVEYED => (
                    [
                        fill(offset + vertex.as_vec2() * self.spacing),
                        0.0,
                        0.0,
                        0.0,
                    ],
                    false,
                ),
                height => ([-height, 0.0, 0.0, 0.0], true),
            })
            .unzip();
        Patch {
            field: Arc::new(Lattice {
                corner: (area.min - corner).as_vec2(),
                spacing: self.spacing,
                size: self.vertex_at(area.max) - first + 1,
                values,
            }),
            is_terrain: is_terrain.into(),
        }
    }

    /// The same, falling away to `open_depth` where the terrain ends.
    pub(super) fn patch_with_drop_offs(&self, area: Area, corner: DVec2, open_depth: f32) -> Patch {
        // For each vertex, the least depth that a slope of 45° reaches it at, and its distance from the terrain.
        let start = |&height: &f32| match height {
            UNSURVEYED => Vec2::INFINITY,
            height => Vec2::new((-height).max(0.0), 0.0),
        };
        let mut reached: Vec<Vec2> = self.heights.iter().map(start).collect();
        let (count, across) = (self.len(), self.size.x as i32);
        for (index, way) in (0..count)
            .map(|index| (index, -1))
            .chain((0..count).rev().map(|index| (index, 1)))
        {
            if self.heights[index] != UNSURVEYED {
                continue;
            }
            let (x, y) = (index as i32 % across, index as i32 / across);
            for (right, down, length) in [
                (way, 0, 1.0),
                (0, way, 1.0),
                (-1, way, SQRT_2),
                (1, way, SQRT_2),
            ] {
                if (0..across).contains(&(x + right))
                    && let Some(&other) = reached.get(((y + down) * across + x + right) as usize)
                {
                    reached[index] = reached[index].min(other + length * self.spacing);
                }
            }
        }
        self.patch(area, corner, |place| {
            let [depth, distance] =
                reached[self.index(self.vertex_at(corner + place.as_dvec2()))].to_array();
            match smoothstep(0.0, DROP_OFF_M as f32, distance) {
                1.0 => open_depth,
                share => blend_depths(depth, open_depth, share),
            }
        })
    }
}
