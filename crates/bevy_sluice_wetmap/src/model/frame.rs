//! How texels are numbered.

use bevy::math::{IVec2, UVec2};

/// Texels in a strip: the unit that is simulated and shaded, as one SIMD vector.
pub(super) const STRIP: usize = 32;

/// Rows of texels, with a blank strip between two rows and blank rows at either end. So every texel's four
/// neighbours can be read without a test.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Frame {
    pub size: UVec2,
    pub stride: usize,
}

impl Frame {
    pub fn new(size: UVec2) -> Self {
        Self {
            size,
            stride: (size.x as usize).next_multiple_of(STRIP) + STRIP,
        }
    }

    /// The length of a plane: one value for each texel, blank ones too.
    pub fn plane_len(self) -> usize {
        self.stride * (self.size.y as usize + 4)
    }

    pub fn strip_count(self) -> usize {
        self.plane_len() / STRIP
    }

    pub fn index(self, place: UVec2) -> usize {
        (place.y as usize + 2) * self.stride + place.x as usize
    }

    pub fn checked_index(self, place: IVec2) -> Option<usize> {
        let place = place.as_uvec2();
        place.cmplt(self.size).all().then(|| self.index(place))
    }

    pub fn place(self, index: usize) -> UVec2 {
        let (index, stride) = (index as u32, self.stride as u32);
        UVec2::new(index % stride, index / stride - 2)
    }

    /// `None` in a blank row.
    #[inline]
    pub fn row_of(self, index: usize) -> Option<u32> {
        ((index / self.stride) as u32)
            .checked_sub(2)
            .filter(|&y| y < self.size.y)
    }

    /// The texel whose values a pass asks the cache for, while it works on this one.
    #[inline]
    pub fn ahead(self, index: usize) -> usize {
        index + 4 * self.stride
    }

    /// The neighbours toward +u, -u, +v and -v. Side `s ^ 1` is the opposite of side `s`.
    #[inline]
    pub fn around(self, index: usize) -> [usize; 4] {
        [
            index + 1,
            index - 1,
            index + self.stride,
            index - self.stride,
        ]
    }
}
