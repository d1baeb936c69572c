//! The depth of water over the terrain, on a lattice aligned with the world.

use std::sync::Arc;

use bevy::math::{Rect, UVec2, Vec2, Vec3, Vec3Swizzles, Vec4Swizzles};

use super::{lattice::Lattice, shoreline};

/// The mesh's finest spacing: a finer bed could not show in the waves.
const FINEST_SPACING_M: f32 = 0.5;

/// A larger terrain gets a coarser lattice, so a map is 17 MB at the most.
const MAX_CELLS: f32 = 1024.0;

/// Where the terrain ends the bed falls away at 45°, which is too steep for surf.
const DROP_OFF: f32 = 1.0;

/// The bed at one place.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shore {
    /// The depth in metres, which is negative on land.
    pub depth: f32,
    /// The breakers' phase, growing seaward from 0 at the shoreline.
    pub phase: f32,
    /// The way that they run. It shortens to 0 where the bed is no beach.
    pub shoreward: Vec2,
}

#[derive(Clone, Debug)]
pub(crate) struct BedMap {
    /// The fields of [`Shore`], in order.
    pub field: Arc<Lattice>,
    /// The body's level when the depths were measured. `None` if they rise and fall with it.
    level: Option<f32>,
    /// How fast the depth grows beyond the lattice.
    pub drop_off: f32,
}

impl BedMap {
    pub fn of_one_depth(depth: f32) -> Self {
        Self {
            field: Arc::new(Lattice::constant([depth, 0.0, 0.0, 0.0])),
            level: None,
            drop_off: 0.0,
        }
    }

    /// How much deeper than the map says the water is at `level`.
    pub fn tide(&self, level: f32) -> f32 {
        self.level.map_or(0.0, |measured| level - measured)
    }

    #[inline]
    pub fn shore(&self, from_corner: Vec2, level: f32) -> Shore {
        if let [[depth, ..]] = self.field.values[..] {
            return Shore {
                depth,
                phase: 0.0,
                shoreward: Vec2::ZERO,
            };
        }
        let value = self.field.sample(from_corner);
        let beyond = from_corner.distance(from_corner.clamp(Vec2::ZERO, self.field.extent()));
        Shore {
            depth: value.x + self.tide(level) + beyond * self.drop_off,
            phase: value.y,
            shoreward: value.zw(),
        }
    }
}

/// A bed map in the making: the highest terrain so far at each vertex.
pub(crate) struct BedSurvey {
    field: Lattice,
}

const UNSURVEYED: f32 = f32::NEG_INFINITY;

impl BedSurvey {
    pub fn new(area: Rect) -> Self {
        let mut spacing = FINEST_SPACING_M;
        while area.size().max_element() / spacing > MAX_CELLS {
            spacing *= 2.0;
        }
        // Whole multiples of the spacing, so that bodies which meet agree. A margin holds the drop-off.
        let (first, last) = (
            (area.min / spacing).floor() - 2.0,
            (area.max / spacing).ceil() + 2.0,
        );
        let size = (last - first).as_uvec2() + 1;
        Self {
            field: Lattice::from_fn(first * spacing, spacing, size, |_| {
                [UNSURVEYED, 0.0, 0.0, 0.0]
            }),
        }
    }

    /// The world's X and Z that it covers, with its margin.
    pub fn area(&self) -> Rect {
        Rect::from_corners(self.field.corner, self.field.corner + self.field.extent())
    }

    pub fn add_triangle(&mut self, corners: [Vec3; 3]) {
        let field = &mut self.field;
        let [a, b, c] = corners.map(|corner| (corner.xz() - field.corner) / field.spacing);
        let area = (b - a).perp_dot(c - a);
        let heights = Vec3::from(corners.map(|corner| corner.y));
        if !(area.abs() > 1e-9 && area.is_finite() && heights.is_finite()) {
            return;
        }
        let (low, high) = (
            a.min(b).min(c).ceil().as_uvec2(),
            (a.max(b).max(c) + 1.0).as_uvec2().min(field.size),
        );
        for vertex in (low.y..high.y).flat_map(|y| (low.x..high.x).map(move |x| UVec2::new(x, y))) {
            let [a, b, c] = [a, b, c].map(|corner| corner - vertex.as_vec2());
            let weights = Vec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b)) / area;
            if weights.min_element() >= -1e-4 {
                let index = field.index(vertex);
                field.values[index][0] = field.values[index][0].max(weights.dot(heights));
            }
        }
    }

    /// Sets the bed's height wherever `height` knows it.
    pub fn add_heights(&mut self, height: impl Fn(Vec2) -> f32) {
        for index in 0..self.field.values.len() {
            self.field.values[index][0] = height(self.place(index));
        }
    }

    fn place(&self, index: usize) -> Vec2 {
        self.field.corner + self.field.vertex(index).as_vec2() * self.field.spacing
    }

    /// The map under a surface of `surface_height`, or `None` if no terrain was found.
    ///
    /// `level` is the body's level if the bed stays put when that changes. Without `surf_frequency`
    /// no breakers are laid out.
    pub fn finish(
        mut self,
        surface_height: impl Fn(Vec2) -> f32,
        level: Option<f32>,
        surf_frequency: Option<f64>,
    ) -> Option<BedMap> {
        let mut depths: Vec<f32> = (0..self.field.values.len())
            .map(|index| surface_height(self.place(index)) - self.field.values[index][0])
            .collect();
        if !depths.iter().any(|depth| depth.is_finite()) {
            return None;
        }
        let is_terrain: Vec<bool> = depths.iter().map(|depth| depth.is_finite()).collect();
        self.fill_drop_offs(&mut depths);
        for (value, depth) in self.field.values.iter_mut().zip(depths) {
            value[0] = depth;
        }
        if let Some(frequency) = surf_frequency {
            shoreline::lay_out_breakers(&mut self.field, &is_terrain, frequency);
        }
        Some(BedMap {
            field: Arc::new(self.field),
            level,
            drop_off: DROP_OFF,
        })
    }

    /// Sweeps down and up, giving each vertex with no terrain the least depth that it can be reached at.
    fn fill_drop_offs(&self, depths: &mut [f32]) {
        let (count, across) = (depths.len(), self.field.size.x as usize);
        for index in (0..count).chain((0..count).rev()) {
            if self.field.values[index][0] == UNSURVEYED {
                let beside =
                    shoreline::neighbours(index, across, count).map(|other| depths[other].max(0.0));
                let least = beside.into_iter().fold(f32::INFINITY, f32::min);
                depths[index] = depths[index].min(least + DROP_OFF * self.field.spacing);
            }
        }
    }
}
