//! A rectangle of the whole world's X and Z, which no shift of the origin changes.

use bevy::math::{DVec2, IVec2, Rect};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Area {
    pub min: DVec2,
    pub max: DVec2,
}

impl Area {
    pub const EMPTY: Self = Self {
        min: DVec2::INFINITY,
        max: DVec2::NEG_INFINITY,
    };
    pub const ALL: Self = Self {
        min: DVec2::NEG_INFINITY,
        max: DVec2::INFINITY,
    };

    /// A rectangle that is measured from `origin`.
    pub fn of(rect: Rect, origin: DVec2) -> Self {
        Self {
            min: origin + rect.min.as_dvec2(),
            max: origin + rect.max.as_dvec2(),
        }
    }

    /// One square of the lattice with this side.
    pub fn of_cell(cell: IVec2, side: f64) -> Self {
        let min = cell.as_dvec2() * side;
        Self {
            min,
            max: min + side,
        }
    }

    pub fn measured_from(self, origin: DVec2) -> Rect {
        Rect {
            min: (self.min - origin).as_vec2(),
            max: (self.max - origin).as_vec2(),
        }
    }

    /// Smaller first, in an order that no history changes.
    pub fn order(&self, other: &Self) -> std::cmp::Ordering {
        let key = |area: &Self| {
            [
                area.size().element_product(),
                area.min.x,
                area.min.y,
                area.max.x,
            ]
        };
        (key(self).partial_cmp(&key(other))).unwrap_or(std::cmp::Ordering::Equal)
    }

    pub fn size(self) -> DVec2 {
        self.max - self.min
    }

    pub fn is_empty(self) -> bool {
        !self.min.cmplt(self.max).all()
    }

    pub fn inflate(self, by: f64) -> Self {
        Self {
            min: self.min - by,
            max: self.max + by,
        }
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            min: self.min.min(other.min),
            max: self.max.max(other.max),
        }
    }

    pub fn intersect(self, other: Self) -> Self {
        Self {
            min: self.min.max(other.min),
            max: self.max.min(other.max),
        }
    }

    pub fn overlaps(self, other: Self) -> bool {
        !self.intersect(other).is_empty()
    }

    /// Grown to whole multiples of `spacing`.
    pub fn snapped(self, spacing: f64) -> Self {
        Self {
            min: (self.min / spacing).floor() * spacing,
            max: (self.max / spacing).ceil() * spacing,
        }
    }

    /// The squares of the lattice with this side that it overlaps, row by row.
    pub fn cells(self, side: f64) -> impl Iterator<Item = IVec2> {
        let [first, end] = match self.is_empty() {
            true => [IVec2::ZERO; 2],
            false => {
                [(self.min / side).floor(), (self.max / side).ceil()].map(|cell| cell.as_ivec2())
            }
        };
        (first.y..end.y).flat_map(move |z| (first.x..end.x).map(move |x| IVec2::new(x, z)))
    }
}
