//! Four floats at each vertex of a square lattice, read the same way by the CPU and the shaders.

use bevy::math::{UVec2, Vec2, Vec4};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Lattice {
    /// The place of the first vertex.
    pub corner: Vec2,
    pub spacing: f32,
    /// Vertices along each side.
    pub size: UVec2,
    pub values: Vec<[f32; 4]>,
}

impl Lattice {
    pub fn from_fn(
        corner: Vec2,
        spacing: f32,
        size: UVec2,
        value: impl FnMut(usize) -> [f32; 4],
    ) -> Self {
        Self {
            corner,
            spacing,
            size,
            values: (0..size.element_product() as usize).map(value).collect(),
        }
    }

    pub fn index(&self, vertex: UVec2) -> usize {
        (vertex.y * self.size.x + vertex.x) as usize
    }

    pub fn vertex(&self, index: usize) -> UVec2 {
        UVec2::new(index as u32 % self.size.x, index as u32 / self.size.x)
    }

    pub fn extent(&self) -> Vec2 {
        (self.size - 1).as_vec2() * self.spacing
    }

    /// The value of the nearest vertex on the lattice.
    pub fn at(&self, vertex: UVec2) -> Vec4 {
        self.values[self.index(vertex.min(self.size - 1))].into()
    }

    /// A bilinear sample, which is held at the border beyond it.
    pub fn sample(&self, from_corner: Vec2) -> Vec4 {
        let place = (from_corner / self.spacing).clamp(Vec2::ZERO, (self.size - 1).as_vec2());
        let (cell, share) = (place.as_uvec2(), place.fract());
        let row = |first: UVec2| self.at(first).lerp(self.at(first + UVec2::X), share.x);
        row(cell).lerp(row(cell + UVec2::Y), share.y)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_plane_is_read_exactly_and_held_beyond_the_border() {
        let plane = Lattice::from_fn(Vec2::ZERO, 2.0, UVec2::splat(3), |index| {
            [(index % 3 + 10 * (index / 3)) as f32; 4]
        });
        let at = |x, y| plane.sample(Vec2::new(x, y)).x;
        assert_eq!(
            [at(1.0, 3.0), at(-5.0, 1.0), at(9.0, 9.0)],
            [15.5, 5.0, 22.0]
        );
    }
}
