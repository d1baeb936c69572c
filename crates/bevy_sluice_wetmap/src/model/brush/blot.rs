//! Paints round a point or a line, on the side of the surface that the liquid comes from.

use bevy::prelude::*;

use super::{Part, Search, Spot, Surfaces, Vicinity};
use crate::model::geometry::{Bounds, along_segment};

/// The cosine past which a face is turned away. A stain wraps round a square corner, and no further.
const TURNED_AWAY: f32 = -0.25;

/// The texels behind the struck plane from which a face may be hidden by another.
const SHALLOW_TEXELS: f32 = 1.5;

/// All within `reach` of a segment, which may be a point.
pub(in crate::model) struct Blot {
    pub ends: [Vec3; 2],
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
    pub fn in_air(surfaces: Surfaces<impl Part>, from: Vec3, to: Vec3, reach: f32) -> Self {
        let struck = |end: Vec3| surfaces.find(Search::Nearest(end), reach.max(0.01));
        let (first, last) = (struck(from), (from != to).then(|| struck(to)).flatten());
        Self {
            ends: [from, to],
            reach,
            struck: [first.or(last), last.or(first)],
            is_in_air: true,
        }
    }

    /// How far it reaches with its edge. The least stain is a texel in radius, and its edge reaches half of one more.
    pub fn outer_reach(&self) -> f32 {
        let struck = self.struck.iter().flatten();
        self.reach + 2.0 * struck.fold(0.0, |most, spot| spot.texel.max(most))
    }

    pub fn bounds(&self) -> Bounds {
        let [from, to] = self.ends.map(|end| Bounds::around(end, self.outer_reach()));
        from.union(to)
    }

    /// A function for whether it lands on a point of a face, given the face's normal and the side of a texel there.
    pub fn exposure(&self, surfaces: Surfaces<impl Part>) -> impl Fn(Vec3, Vec3, f32) -> bool {
        let (shadows_from, reach) = (
            self.shadows_from(surfaces, self.bounds()),
            self.outer_reach(),
        );
        move |point, normal, texel| {
            self.reaches(surfaces, point, normal, texel)
                && shadows_from.is_none_or(|toward| {
                    let start = point + (self.outward(normal) + toward) * 0.5 * texel;
                    !surfaces.block(start, toward, reach)
                })
        }
    }

    /// The normal of the side of a face that is painted.
    fn outward(&self, normal: Vec3) -> Vec3 {
        match self.struck[0] {
            Some(spot) if spot.is_from_behind => -normal,
            _ => normal,
        }
    }

    /// Where the liquid is seen to come from at each end: a little off the surface, so that it clears small bumps.
    pub fn eyes(&self, surfaces: Surfaces<impl Part>) -> [Vec3; 2] {
        [0, 1].map(|end| {
            let (place, Some(spot)) = (self.ends[end], self.struck[end]) else {
                return self.ends[end];
            };
            let wanted = (0.2 * self.reach).max(2.0 * spot.texel);
            if self.is_in_air && place.distance(spot.point) > wanted {
                return place;
            }
            let start = spot.point + spot.normal * 0.5 * spot.texel;
            let ceiling = surfaces.find(Search::Ray(start, spot.normal), 2.0 * wanted);
            start + spot.normal * ceiling.map_or(wanted, |ceiling| ceiling.distance / 2.0)
        })
    }

    /// Whether it could land anywhere on a face, by the way that this is turned.
    pub fn may_land_on(&self, eyes: [Vec3; 2], corner: Vec3, normal: Vec3) -> bool {
        match self.struck[0].filter(|_| !self.is_in_air) {
            Some(spot) => self.outward(normal).dot(spot.normal) > TURNED_AWAY,
            None => eyes.iter().any(|&eye| normal.dot(eye - corner) > 0.0),
        }
    }

    /// Whether it lands on a point of a face, in a level. There a wall also stops a stain that lies in the plane of the floor.
    pub fn is_in_sight(
        &self,
        vicinity: &Vicinity<impl Part>,
        eyes: [Vec3; 2],
        (point, normal): (Vec3, Vec3),
        texel: f32,
    ) -> bool {
        let mut start = point + self.outward(normal) * 0.5 * texel;
        let eye = eyes[0].lerp(eyes[1], along_segment(eyes[0], eyes[1], point));
        if !self.may_land_on([eye; 2], point, normal) {
            return false;
        }
        // A stain wraps round a corner: up to the plane that was struck, and then along it.
        if let Some(spot) = self.struck[0].filter(|_| !self.is_in_air) {
            let behind = (spot.point - start).dot(spot.normal);
            if behind > 0.0 {
                let corner = start + spot.normal * (behind + texel);
                if !vicinity.is_clear(start, corner) {
                    return false;
                }
                start = corner;
            }
        }
        vicinity.is_clear(start, eye)
    }

    /// The way to the liquid's source, if anything within the bounds stands in front of the struck plane.
    fn shadows_from(&self, surfaces: Surfaces<impl Part>, bounds: Bounds) -> Option<Vec3> {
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
    fn reaches(
        &self,
        surfaces: Surfaces<impl Part>,
        point: Vec3,
        normal: Vec3,
        texel: f32,
    ) -> bool {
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
