//! Paints round a point or a line, on the side of the surface that the liquid comes from.

use bevy::prelude::*;

use super::{
    Brush, Deposit,
    search::{Search, Spot, Surfaces},
};
use crate::model::geometry::{Bounds, along_segment};

/// The cosine past which a face is turned away. A stain wraps round a square corner, and no further.
const TURNED_AWAY: f32 = -0.25;

/// The texels behind the struck plane from which a face may be hidden by another.
const SHALLOW_TEXELS: f32 = 1.5;

/// All within `reach` of a segment, which may be a point.
pub(super) struct Blot {
    ends: [Vec3; 2],
    reach: f32,
    /// The surface that is struck at each end, and so the side that is painted.
    struck: [Option<Spot>; 2],
    /// Whether faces that look at the segment are painted too.
    is_in_air: bool,
}

impl Blot {
    pub fn on(spot: Spot, reach: f32) -> Self {
        Self {
            ends: [spot.point; 2],
            reach,
            struck: [Some(spot); 2],
            is_in_air: false,
        }
    }

    /// The nearest surface counts as struck, so that a centre just inside a wall still paints its face.
    pub fn in_air(surfaces: Surfaces, from: Vec3, to: Vec3, reach: f32) -> Self {
        let struck = |end: Vec3| surfaces.find(Search::Nearest(end), reach.max(0.01));
        let (first, last) = (struck(from), (from != to).then(|| struck(to)).flatten());
        Self {
            ends: [from, to],
            reach,
            struck: [first.or(last), last.or(first)],
            is_in_air: true,
        }
    }

    /// The way to the liquid's source, if anything within the bounds stands in front of the struck plane.
    fn shadows_from(&self, surfaces: Surfaces, bounds: Bounds) -> Option<Vec3> {
        let spot = self.struck[0].filter(|_| !self.is_in_air)?;
        let (toward, mut has_shield) = (spot.toward_source?, false);
        surfaces.near(bounds, |_, _, placed| {
            let is_in_front = |corner: &Vec3| {
                (*corner - spot.point).dot(spot.normal) > SHALLOW_TEXELS * spot.texel
            };
            placed.near(bounds, |triangle| {
                has_shield = has_shield || placed.corners(triangle).iter().any(is_in_front)
            });
        });
        has_shield.then_some(toward)
    }

    /// `normal` is that of the face, and `point` lies on it.
    fn reaches(&self, surfaces: Surfaces, point: Vec3, normal: Vec3, texel: f32) -> bool {
        if let [Some(spot), _] = self.struck
            && !self.is_in_air
            && !spot.is_from_behind
            && normal == spot.normal
            && (spot.point - point).dot(normal) < texel
        {
            // Most of a stain lies in the very plane that was struck.
            return true;
        }
        let is_open = |normal: Vec3, toward: Vec3, distance: f32| {
            let start = point + (normal + toward) * 0.5 * texel;
            distance < SHALLOW_TEXELS * texel || !surfaces.block(start, toward, distance)
        };
        let share = along_segment(self.ends[0], self.ends[1], point);
        let is_struck = self.struck[usize::from(share > 0.5)].is_some_and(|spot| {
            let normal = if spot.is_from_behind { -normal } else { normal };
            normal.dot(spot.normal) > TURNED_AWAY
                && is_open(normal, spot.normal, (spot.point - point).dot(spot.normal))
        });
        is_struck
            || self.is_in_air && {
                let (toward, distance) =
                    (self.ends[0].lerp(self.ends[1], share) - point).normalize_and_length();
                normal.dot(toward) > 0.0
                    && is_open(normal, toward, distance - SHALLOW_TEXELS * texel)
            }
    }
}

impl Brush<'_> {
    /// `share_at` takes a point and the side of a texel there.
    pub(super) fn blot(&mut self, blot: Blot, share_at: impl Fn(Vec3, f32) -> f32) {
        // The least stain is a texel in radius, and its edge reaches half of one more.
        let margin = 2.0
            * blot
                .struck
                .iter()
                .flatten()
                .fold(0.0, |most, spot| spot.texel.max(most));
        let reach = blot.reach + margin;
        let bounds = Bounds::around(blot.ends[0], reach).union(Bounds::around(blot.ends[1], reach));
        let surfaces = self.surfaces;
        let shadows_from = blot.shadows_from(surfaces, bounds);
        let is_shielded = |point: Vec3, normal: Vec3, texel: f32| {
            shadows_from.is_some_and(|toward| {
                let start = point
                    + (normal
                        * if blot.struck[0].is_some_and(|spot| spot.is_from_behind) {
                            -1.0
                        } else {
                            1.0
                        }
                        + toward)
                        * 0.5
                        * texel;
                surfaces.block(start, toward, reach)
            })
        };
        surfaces.near(bounds, |sheet, layout, placed| {
            placed.near(bounds, |triangle| {
                let (facet, normal) = (
                    layout.facet(triangle, placed.corner_offsets(triangle)),
                    placed.normal(triangle),
                );
                let (metric, texel) = (facet.inverse_metric(), facet.texel_area().sqrt());
                let [from, to] = blot.ends.map(|end| facet.place_of(end - placed.origin()));
                let spill = reach * Vec2::new(metric.x_axis.x.sqrt(), metric.y_axis.y.sqrt());
                layout.for_each_texel(
                    triangle,
                    Rect {
                        min: from.min(to) - spill,
                        max: from.max(to) + spill,
                    },
                    |index, centre| {
                        let point = placed.origin() + facet.point_at(centre);
                        let share = share_at(point, texel);
                        if share > 0.0
                            && blot.reaches(surfaces, point, normal, texel)
                            && !is_shielded(point, normal, texel)
                        {
                            self.deposits.push(Deposit {
                                sheet,
                                texel: index,
                                share,
                            });
                        }
                    },
                );
            });
        });
    }
}
