//! How tiles and their texels are named. `tiles.wgsl` does the same sums.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::model::{
    frame::{Frame, STRIP},
    geometry::Bounds,
};

/// The texels along each side of a brick.
pub(super) const SIDE: i32 = STRIP as i32;

/// Rows follow each other with no gap. The spare one is for the heads of runs, which look two rows ahead.
pub(super) const FRAME: Frame = Frame {
    size: uvec2(SIDE as u32, SIDE as u32 + 1),
    stride: STRIP,
};

/// The length of a plane, and the indices of its texels.
pub(super) const PLANE: usize = STRIP * (STRIP + 5);
pub(super) const TEXELS: std::ops::Range<usize> = 2 * STRIP..(STRIP + 2) * STRIP;

/// The most surfaces, one behind the other, in a brick.
pub(super) const LAYERS: usize = 4;

/// Keeps the floors and walls that stand at round numbers off the borders between bricks. It is in texels.
const DEPTH_OFFSET: f32 = 13.37;

/// The bricks that a level has on each side of its root.
const REACH: i32 = 1 << 18;

/// The step toward each side of a texel, in the order of [`Frame::around`].
pub(super) const STEPS: [IVec2; 4] = [IVec2::X, IVec2::NEG_X, IVec2::Y, IVec2::NEG_Y];

/// +x, -x, +y, -y, +z or -z. Its tiles' space has u and v across it, and the depth along it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Facing(u8);

impl Facing {
    pub const UP: Self = Self(2);

    /// The borders lie off the angles that builders use, so that rounding decides for few faces.
    pub fn of(normal: Vec3) -> Self {
        let size = normal.abs();
        let axis = match (size.y >= 0.62, size.x > 1.13 * size.z) {
            (true, _) => 1,
            (false, true) => 0,
            (false, false) => 2,
        };
        Self(2 * axis as u8 + u8::from(normal[axis] < 0.0))
    }

    /// 1 if a greater depth is further in front, and otherwise -1.
    pub fn front(self) -> f32 {
        if self.0.is_multiple_of(2) { 1.0 } else { -1.0 }
    }

    /// Takes a direction into its space, or back.
    pub fn turn(self, direction: Vec3) -> Vec3 {
        match self.0 / 2 {
            0 => direction.zyx(),
            1 => direction.xzy(),
            _ => direction,
        }
    }

    /// A point of the level, in texels, in its space.
    pub fn place_of(self, point: Vec3) -> Vec3 {
        self.turn(point) + Vec3::Z * DEPTH_OFFSET
    }

    pub fn point_at(self, place: Vec3) -> Vec3 {
        self.turn(place - Vec3::Z * DEPTH_OFFSET)
    }

    /// The change of depth along u and v, on a face with this normal.
    pub fn slope(self, normal: Vec3) -> Vec2 {
        let normal = self.turn(normal);
        -normal.xy() / normal.z
    }
}

/// One tile: 19 bits for each of its brick's coordinates, 3 for its facing and 2 for its layer.
#[derive(Serialize, Deserialize, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[serde(transparent)]
pub(crate) struct Key(pub u64);

impl Key {
    /// The front layer of a brick. `None` beyond the level's reach.
    pub(super) fn new(facing: Facing, brick: IVec3) -> Option<Self> {
        let is_in_reach =
            brick.cmpge(IVec3::splat(-REACH)).all() && brick.cmplt(IVec3::splat(REACH)).all();
        is_in_reach.then(|| {
            let [u, v, w] = (brick + REACH).as_u64vec3().to_array();
            Self(u << 43 | v << 24 | w << 5 | u64::from(facing.0) << 2)
        })
    }

    pub(super) fn is_sound(self) -> bool {
        self.facing().0 < 6 && self.0 >> 62 == 0
    }

    pub(super) fn facing(self) -> Facing {
        Facing((self.0 >> 2 & 7) as u8)
    }

    pub(super) fn layer(self) -> usize {
        (self.0 & 3) as usize
    }

    pub(super) fn with_layer(self, layer: usize) -> Self {
        Self(self.0 & !3 | layer as u64)
    }

    /// The lowest corner of its brick, in its facing's space.
    pub(super) fn corner(self) -> IVec3 {
        (IVec3::from([43, 24, 5].map(|shift| (self.0 >> shift) as i32 & (2 * REACH - 1))) - REACH)
            * SIDE
    }

    /// Its brick, in metres.
    pub fn bounds(self, density: f32) -> Bounds {
        let corners = [self.corner(), self.corner() + SIDE];
        Bounds::of(corners.map(|corner| self.facing().point_at(corner.as_vec3()) / density))
    }

    /// Whether this tick is its turn, for what each tile does once in `period` ticks.
    pub(super) fn is_due(self, clock: u32, period: u32) -> bool {
        let salt = (self.0.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40) as u32;
        clock.wrapping_add(salt).is_multiple_of(period)
    }
}

/// One texel of a level.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Cell {
    pub key: Key,
    pub index: u16,
}

impl Cell {
    pub fn new(key: Key, index: usize) -> Self {
        Self {
            key,
            index: index as u16,
        }
    }

    pub fn index(self) -> usize {
        self.index.into()
    }

    /// Its column and row in its facing's space.
    pub fn column(self) -> IVec2 {
        self.key.corner().xy() + column_of(self.index())
    }
}

pub(super) fn index_of(column: IVec2) -> usize {
    TEXELS.start + (column.y * SIDE + column.x) as usize
}

pub(super) fn column_of(index: usize) -> IVec2 {
    let number = (index - TEXELS.start) as i32;
    ivec2(number % SIDE, number / SIDE)
}

/// A surface counts as the one that is sought if its depth is within this many texels.
pub(super) const DEPTH_SLACK: f32 = 1.0;

/// The texel of a column at about a depth. `depth_of` gives a texel's own, from its brick's corner.
pub(super) fn find_in_column(
    facing: Facing,
    column: IVec2,
    depth: f32,
    depth_of: impl Fn(Cell) -> Option<f32>,
) -> Option<Cell> {
    let (brick, index) = (
        column.div_euclid(IVec2::splat(SIDE)),
        index_of(column & (SIDE - 1)),
    );
    let [low, high] =
        [-DEPTH_SLACK, DEPTH_SLACK].map(|slack| ((depth + slack) / SIDE as f32).floor() as i32);
    (low..=high).find_map(|level| {
        let key = Key::new(facing, brick.extend(level))?;
        let sought = depth - (level * SIDE) as f32;
        (0..LAYERS)
            .map(|layer| Cell::new(key.with_layer(layer), index))
            .find(|&cell| depth_of(cell).is_some_and(|own| (own - sought).abs() < DEPTH_SLACK))
    })
}

/// The columns round a point of a face, nearest first, each with the depth that the face has there.
pub(super) fn columns_round(facing: Facing, point: Vec3, normal: Vec3) -> [(IVec2, f32); 4] {
    let place = facing.place_of(point);
    let (own, offset) = (place.xy().floor().as_ivec2(), place.xy().fract_gl() - 0.5);
    let toward = offset.signum().as_ivec2();
    let mut steps = [IVec2::ZERO, toward * IVec2::X, toward * IVec2::Y, toward];
    if offset.y.abs() > offset.x.abs() {
        steps.swap(1, 2);
    }
    steps.map(|step| {
        (
            own + step,
            place.z + facing.slope(normal).dot(step.as_vec2() - offset),
        )
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_gives_back_its_brick_facing_and_layer() {
        for brick in [
            IVec3::ZERO,
            ivec3(-REACH, REACH - 1, -1),
            ivec3(7, -300, REACH - 1),
        ] {
            let key = Key::new(Facing::of(Vec3::NEG_Z), brick)
                .unwrap()
                .with_layer(3);
            assert_eq!(
                (key.corner(), key.facing().0, key.layer()),
                (brick * SIDE, 5, 3)
            );
            assert!(key.is_sound());
        }
        assert!(Key::new(Facing::UP, IVec3::X * REACH).is_none());
        assert_eq!(FRAME.plane_len(), PLANE);
    }
}
