//! Which way a facet leans, as integers.

use bevy::math::{Mat2, Mat3, UVec2, Vec2, Vec3};

use super::layout::Facet;

/// The fixed-point 1 of shares and speeds.
const ONE: u32 = 256;

/// The sine of the slope under which ground counts as level: about one degree.
const LEVEL: f32 = 0.02;

/// A run moves by one texel along u or v. The mix of the two makes a diagonal.
#[derive(Clone, Copy, Default)]
pub(super) struct Slope {
    /// The share of ticks on which liquid moves.
    speed: u16,
    /// The share of moves that go along u.
    share_along_u: u16,
    is_toward_low_u: bool,
    is_toward_low_v: bool,
}

impl Slope {
    pub fn new(facet: Facet, to_world: Mat3, down: Vec3) -> Self {
        let (u, v) = (to_world * facet.along_u, to_world * facet.along_v);
        let Some(normal) = u.cross(v).try_normalize() else {
            return Self::default();
        };
        let steepness = down.reject_from_normalized(normal).length();
        // The adjugate in place of the inverse: only the direction is needed.
        let adjugate = Mat2::from_cols_array(&[v.dot(v), -u.dot(v), -u.dot(v), u.dot(u)]);
        let way = adjugate * Vec2::new(u.dot(down), v.dot(down));
        let share = way.x.abs() / way.abs().element_sum();
        if !(steepness >= LEVEL && share.is_finite()) {
            return Self::default();
        }
        let fixed = |share: f32| (share.min(1.0) * ONE as f32).round() as u16;
        Self {
            speed: fixed(steepness),
            share_along_u: fixed(share),
            is_toward_low_u: way.x < 0.0,
            is_toward_low_v: way.y < 0.0,
        }
    }

    pub fn moves_on(self, tick: u32) -> bool {
        is_due(tick, self.speed)
    }

    /// The column of the neighbour table that leads downhill from `place`.
    pub fn downhill_side(self, place: UVec2) -> usize {
        // Either move adds one to this count, so the choices along a run trace a straight line.
        let downhill = |along: u32, is_reversed| {
            if is_reversed {
                along.wrapping_neg()
            } else {
                along
            }
        };
        let moves = downhill(place.x, self.is_toward_low_u)
            .wrapping_add(downhill(place.y, self.is_toward_low_v));
        if is_due(moves, self.share_along_u) {
            usize::from(self.is_toward_low_u)
        } else {
            2 + usize::from(self.is_toward_low_v)
        }
    }
}

/// True for `share` of all counts, evenly spaced.
fn is_due(count: u32, share: u16) -> bool {
    count.wrapping_mul(share.into()) % ONE < share.into()
}
