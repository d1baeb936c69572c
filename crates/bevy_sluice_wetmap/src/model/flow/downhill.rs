//! Where each texel's liquid goes, and how often. It is worked out for a texel when that first runs.

use std::f32::consts::FRAC_1_SQRT_2;

use bevy::math::{Mat2, Vec2, Vec3, Vec4};

use super::{FlowConditions, grain::Grain};
use crate::model::{
    Layout, Pose,
    frame::{Frame, STRIP},
    geometry::{Facet, Placed},
    strips::StripSet,
};

/// The sine of the slope under which ground counts as level: about one degree.
const LEVEL: f32 = 0.02;

/// How far a normal leans up or down, as a sine, before the face counts as a floor or a ceiling.
const FACING: f32 = 0.2;

/// A step that falls by this share of the slope goes down, however the grain curves within it.
const CLEAR_FALL: f32 = 0.3;

// The ways that a texel can have.
pub(super) const UNKNOWN: u8 = 0;
/// With a side added, this leads to the texel beside it in the picture.
pub(super) const STEP: u8 = 4;
/// With a side added, this leads over a seam.
pub(super) const CROSS: u8 = 8;
pub(super) const FALL: u8 = 12;
/// Its speed is 0.
const REST: u8 = 1;
/// A flag on a way: it leads down the bottom of a groove, where a run has its head.
pub(super) const IN_GROOVE: u8 = 128;

#[derive(Clone, Default)]
pub(crate) struct Downhill {
    pub(super) ways: Vec<u8>,
    /// The share of ticks on which a texel's liquid moves, in 255ths.
    pub(super) speeds: Vec<u8>,
    known: StripSet,
    /// The pose's count of turns, the way down and the grain that the ways are for.
    valid_for: (u64, Vec3, f32),
}

impl Downhill {
    pub(super) fn follow(&mut self, frame: Frame, pose: &Pose, conditions: &FlowConditions) {
        if self.ways.is_empty() {
            (self.ways, self.speeds) =
                (vec![UNKNOWN; frame.plane_len()], vec![0; frame.plane_len()]);
            self.known.fit(frame.strip_count());
        }
        let now = (pose.turns(), conditions.down, conditions.grain);
        if std::mem::replace(&mut self.valid_for, now) != now {
            self.known
                .drain(|strip| self.ways[strip..strip + STRIP].fill(UNKNOWN));
        }
    }

    pub(super) fn learn(&mut self, index: usize, survey: Option<&mut SlopeField>) {
        (self.ways[index], self.speeds[index]) = survey
            .and_then(|survey| survey.way_from(index))
            .unwrap_or((REST, 0));
        self.known.insert(index);
    }
}

/// One triangle as gravity sees it. Heights are in its own texels.
struct Incline {
    triangle: u32,
    posed: Facet,
    unposed: Facet,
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
}

pub(super) struct SlopeField<'a> {
    layout: &'a Layout,
    placed: Placed<'a>,
    conditions: &'a FlowConditions<'a>,
    grain: Grain,
    last: Option<Incline>,
}

impl<'a> SlopeField<'a> {
    /// `None` if nothing can run.
    pub fn new(layout: &'a Layout, pose: &'a Pose, conditions: &'a FlowConditions) -> Option<Self> {
        let placed = pose
            .place(&layout.surface)
            .filter(|_| conditions.down != Vec3::ZERO)?;
        let grain = Grain::new(
            conditions.grain,
            pose.linear().transpose() * conditions.down / layout.texels_per_unit,
            layout.texels_per_unit,
        );
        Some(Self {
            layout,
            placed,
            conditions,
            grain,
            last: None,
        })
    }

    fn incline(&self, triangle: u32) -> Incline {
        let [posed, unposed] = [
            self.placed.corner_offsets(triangle),
            self.layout.surface.corners(triangle),
        ]
        .map(|corners| self.layout.facet(triangle, corners));
        let (down, normal, texel) = (
            self.conditions.down,
            self.placed.normal(triangle),
            posed.texel_area().sqrt(),
        );
        let (inverse_metric, fall) = (
            posed.inverse_metric(),
            Vec2::new(posed.along_u.dot(down), posed.along_v.dot(down)) / texel,
        );
        Incline {
            triangle,
            posed,
            unposed,
            inverse_metric,
            texel,
            steepness: down.cross(normal).length(),
            overhang: normal.dot(down),
            fall,
            shares_of_fall: fall.normalize_or_zero(),
            straight: (inverse_metric * fall).try_normalize(),
            phases: [unposed.along_u, unposed.along_v].map(|step| self.grain.phases(step)),
        }
    }

    fn way_from(&mut self, index: usize) -> Option<(u8, u8)> {
        let (layout, down) = (self.layout, self.conditions.down);
        let triangle = layout.triangle_at(index)?;
        if self
            .last
            .as_ref()
            .is_none_or(|last| last.triangle != triangle)
        {
            self.last = Some(self.incline(triangle));
        }
        let here = self.last.as_ref()?;
        if here.steepness < LEVEL {
            return (here.overhang > 0.0).then_some((FALL, u8::MAX));
        }
        let centre = layout.centre_of(index);
        let relief = self.grain.at(here.unposed.point_at(centre));
        let fall =
            here.fall - here.steepness * Vec2::from(here.phases.map(|phases| relief.slope(phases)));
        let (straight, heading) = (here.straight?, here.inverse_metric * fall);

        // Either step adds one to this count, so the choices along a run trace a straight line.
        let place = centre.as_ivec2();
        let steps = (if heading.x < 0.0 { -place.x } else { place.x })
            + (if heading.y < 0.0 { -place.y } else { place.y });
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

        let sideways = here.phases[0] * straight.y - here.phases[1] * straight.x;
        let is_groove = relief.is_groove(sideways);
        // A diagonal takes √2 steps for each texel of its length, so other ways wait to keep pace with it.
        let pace = if self.conditions.is_bare {
            1.0
        } else {
            straight.abs().element_sum() * FRAC_1_SQRT_2
        };
        let speed = (255.0 * here.steepness * pace).round() as u8;

        // Only a step that goes down is taken, so liquid never circles.
        let mut is_beside_floor = false;
        for side in [first, second, second ^ 1, first ^ 1] {
            let sign = if side % 2 == 0 { 1.0 } else { -1.0 };
            let share_of_fall = sign * here.shares_of_fall[side / 2];
            let Some(other) = layout.neighbour(index, side) else {
                if share_of_fall > FACING {
                    return Some((FALL, speed));
                }
                continue;
            };
            let kind = if other == layout.frame().around(index)[side] {
                STEP
            } else {
                CROSS
            };
            let groove = if is_groove && share_of_fall > 0.6 {
                IN_GROOVE
            } else {
                0
            };
            let (way, other_triangle) = (
                Some(((kind + side as u8) | groove, speed)),
                layout.triangle_at(other)?,
            );
            if other_triangle == triangle && sign * fall[side / 2] > CLEAR_FALL * here.steepness {
                return way;
            }
            let there = if other_triangle == triangle {
                here
            } else {
                &self.incline(other_triangle)
            };
            let other_centre = layout.centre_of(other);
            let drop = (there.posed.point_at(other_centre) - here.posed.point_at(centre)).dot(down)
                / here.texel;
            let rise = here.steepness
                * (self.grain.at(there.unposed.point_at(other_centre)).height - relief.height);
            if drop > rise + 1e-3 || (drop > 1e-3 && share_of_fall > 0.7) {
                return way;
            }
            is_beside_floor |= there.overhang < -FACING;
        }
        // A lowest point drips, unless it is the bottom of a hollow or the foot of a wall.
        (here.overhang > FACING || (here.overhang > -FACING && !is_beside_floor))
            .then_some((FALL, speed))
    }
}
