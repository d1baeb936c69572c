//! Where each texel's liquid goes, and how often. It is worked out for a texel when that first runs.

use std::f32::consts::FRAC_1_SQRT_2;

use bevy::math::{Mat2, Vec2, Vec3, Vec4};

use super::{FlowConditions, grain::Grain};
use crate::model::{
    frame::{Frame, STRIP},
    geometry::Facet,
    strips::StripSet,
};

/// The sine of the slope under which ground counts as level: about one degree.
const LEVEL: f32 = 0.02;

/// How far a normal leans up or down, as a sine, before the face counts as a floor or a ceiling.
const FACING: f32 = 0.2;

/// A step that falls by this share of the slope goes down, however the grain curves within it.
const CLEAR_FALL: f32 = 0.3;

// The ways that a texel can have. One that leads to the texel beside it in the picture is the bit of that side.
pub(super) const UNKNOWN: u8 = 0;
/// The bits of the other ways.
pub(super) const OTHER: u8 = 7 << 4;
/// With a side added in its bits, this leads over a seam.
pub(super) const CROSS: u8 = 4 << 4;
pub(super) const FALL: u8 = 2 << 4;
/// Its speed is 0.
const REST: u8 = 1 << 4;
/// A flag on a way: it leads down the bottom of a groove, where a run has its head.
pub(super) const IN_GROOVE: u8 = 128;

/// Where a texel's liquid goes.
#[derive(Clone, Copy)]
pub(in crate::model) struct Way(u8);

#[derive(Clone, Default)]
pub(crate) struct Downhill {
    pub(super) ways: Vec<u8>,
    /// The share of ticks on which a texel's liquid moves, in 255ths.
    pub(super) speeds: Vec<u8>,
    known: StripSet,
    /// The surface's count of turns, the way down and the grain that the ways are for.
    valid_for: (u64, Vec3, f32),
}

impl Downhill {
    pub(super) fn follow(&mut self, frame: Frame, turns: u64, conditions: &FlowConditions) {
        if self.ways.is_empty() {
            (self.ways, self.speeds) =
                (vec![UNKNOWN; frame.plane_len()], vec![0; frame.plane_len()]);
            self.known.fit(frame.strip_count());
        }
        let now = (turns, conditions.down, conditions.grain);
        if std::mem::replace(&mut self.valid_for, now) != now {
            self.known
                .drain(|strip| self.ways[strip..strip + STRIP].fill(UNKNOWN));
        }
    }

    pub(super) fn learn(&mut self, index: usize, found: Option<(Way, u8)>) {
        (self.ways[index], self.speeds[index]) =
            found.map_or((REST, 0), |(way, speed)| (way.0, speed));
        self.known.insert(index);
    }

    pub(in crate::model) fn is_in_groove(&self, index: usize) -> bool {
        self.ways.get(index).is_some_and(|way| way & IN_GROOVE != 0)
    }
}

/// What lies round one texel.
pub(in crate::model) trait Surroundings {
    /// `None` at an open edge. Otherwise whether the next texel is beside this one in the picture, and whether it is on the same face.
    fn step(&self, side: usize) -> Option<[bool; 2]>;

    fn beside(&self, side: usize) -> Option<Beside>;
}

/// The next texel on one side.
pub(in crate::model) struct Beside {
    /// From this texel to that one, in the world.
    pub offset: Vec3,
    /// Its place in the grain's space.
    pub in_grain: Vec3,
    /// 1 for a ceiling and -1 for a floor.
    pub overhang: f32,
}

/// One flat face as gravity sees it. Heights are in its own texels.
pub(in crate::model) struct Incline {
    inverse_metric: Mat2,
    texel: f32,
    /// The sine of its slope.
    steepness: f32,
    /// 1 for a ceiling and -1 for a floor.
    overhang: f32,
    /// The fall over a step along u and along v.
    fall: Vec2,
    shares_of_fall: Vec2,
    /// The way down in the picture, of length 1.
    straight: Option<Vec2>,
    phases: [Vec4; 2],
    /// On a mesh, and on a bare grid.
    speeds: [u8; 2],
}

impl Incline {
    /// `posed` is the face in the world, and `unposed` the same in the grain's space.
    pub fn new(posed: &Facet, unposed: &Facet, normal: Vec3, down: Vec3, grain: &Grain) -> Self {
        let texel = posed.texel_area().sqrt();
        let (inverse_metric, fall) = (
            posed.inverse_metric(),
            Vec2::new(posed.along_u.dot(down), posed.along_v.dot(down)) / texel,
        );
        let (steepness, straight) = (
            down.cross(normal).length(),
            (inverse_metric * fall).try_normalize(),
        );
        // A diagonal takes √2 steps for each texel of its length, so other ways wait to keep pace with it.
        let pace = straight.unwrap_or_default().abs().element_sum() * FRAC_1_SQRT_2;
        let speed = |pace: f32| (255.0 * steepness * pace).round() as u8;
        Self {
            inverse_metric,
            texel,
            steepness,
            overhang: normal.dot(down),
            fall,
            shares_of_fall: fall.normalize_or_zero(),
            straight,
            phases: [grain.phases(unposed.along_u), grain.phases(unposed.along_v)],
            speeds: [speed(pace), speed(1.0)],
        }
    }

    /// Whether it is a floor on which nothing runs.
    pub fn is_level_floor(&self) -> bool {
        self.steepness < LEVEL && self.overhang <= 0.0
    }

    /// The way and the speed of the texel with this centre in the picture, and this place in the grain's space.
    #[inline]
    pub fn way_from(
        &self,
        (centre, in_grain): (Vec2, Vec3),
        grain: &Grain,
        conditions: &FlowConditions,
        around: &impl Surroundings,
    ) -> Option<(Way, u8)> {
        if self.steepness < LEVEL {
            return (self.overhang > 0.0).then_some((Way(FALL), u8::MAX));
        }
        let relief = grain.at(in_grain);
        let slopes = Vec2::new(relief.slope(self.phases[0]), relief.slope(self.phases[1]));
        let fall = self.fall - self.steepness * slopes;
        let (straight, heading) = (self.straight?, self.inverse_metric * fall);

        // Either step adds one to this count, so the choices along a run trace a straight line.
        let place = centre.as_ivec2();
        let steps = (if heading.x < 0.0 { -place.x } else { place.x })
            .wrapping_add(if heading.y < 0.0 { -place.y } else { place.y });
        let draw = ((steps as u32).wrapping_mul(0x9e37_79b9) >> 8) as f32 / (1 << 24) as f32;
        let (along_u, along_v) = (
            usize::from(heading.x < 0.0),
            2 + usize::from(heading.y < 0.0),
        );
        let [first, second] = if (draw + 1e-4) * heading.abs().element_sum() < heading.x.abs() {
            [along_u, along_v]
        } else {
            [along_v, along_u]
        };

        let sideways = self.phases[0] * straight.y - self.phases[1] * straight.x;
        let is_groove = relief.is_groove(sideways);
        let speed = self.speeds[usize::from(conditions.is_bare)];

        // Only a step that goes down is taken, so liquid never circles.
        let mut is_beside_floor = false;
        for side in [first, second, second ^ 1, first ^ 1] {
            let sign = if side % 2 == 0 { 1.0 } else { -1.0 };
            let share_of_fall = sign * self.shares_of_fall[side / 2];
            let Some([is_in_picture, is_same_face]) = around.step(side) else {
                if share_of_fall > FACING {
                    return Some((Way(FALL), speed));
                }
                continue;
            };
            let kind = if is_in_picture {
                1 << side
            } else {
                CROSS | (side as u8) << 4
            };
            let groove = if is_groove && share_of_fall > 0.6 {
                IN_GROOVE
            } else {
                0
            };
            let way = Some((Way(kind | groove), speed));
            if is_same_face && sign * fall[side / 2] > CLEAR_FALL * self.steepness {
                return way;
            }
            let there = around.beside(side)?;
            let drop = there.offset.dot(conditions.down) / self.texel;
            let rise = self.steepness * (grain.at(there.in_grain).height - relief.height);
            if drop > rise + 1e-3 || (drop > 1e-3 && share_of_fall > 0.7) {
                return way;
            }
            is_beside_floor |= there.overhang < -FACING;
        }
        // A lowest point drips, unless it is the bottom of a hollow or the foot of a wall.
        (self.overhang > FACING || (self.overhang > -FACING && !is_beside_floor))
            .then_some((Way(FALL), speed))
    }
}
