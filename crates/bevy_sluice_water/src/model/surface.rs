//! One body, ready to be asked and drawn.

use bevy::{
    math::{Vec3Swizzles, bounding::Aabb3d},
    prelude::*,
};
use bevy_sluice_core::spatial::box_over;
use fearless_simd::{Level, Simd, dispatch};

use super::{
    band::Motion,
    bed::BedMap,
    footprint::{Footprint, Placement},
    waves::WaveTable,
};
use crate::WaterProfile;

/// How near the sought place a point of the surface must come, in metres.
const TOLERANCE_M: f32 = 1e-4;

/// Two or three steps are usual. More are needed only where a crest nearly folds.
const MAX_STEPS: usize = 12;

#[derive(Clone, Debug)]
pub(crate) struct WaterSurface {
    pub profile: WaterProfile,
    pub footprint: Footprint,
    pub placement: Placement,
    /// The current, in the body's own space.
    pub flow: Vec2,
    pub bed: BedMap,
    pub waves: WaveTable,
}

/// The surface straight over or under a place.
pub(crate) struct SurfacePoint {
    pub height: f32,
    pub normal: Vec3,
    /// The waves' own, without the flow.
    pub velocity: Vec3,
    pub flow: Vec3,
}

impl WaterSurface {
    /// The mean level at a place, if the body is there.
    pub fn level_at(&self, place: Vec2) -> Option<f32> {
        self.footprint
            .contains(self.placement.to_local(place))
            .then(|| self.nearest_level(place))
    }

    /// The mean level at a place, or at the body's nearest border.
    pub fn nearest_level(&self, place: Vec2) -> f32 {
        self.placement.origin.y
            + self.footprint.spot(self.placement.to_local(place)).height
                * self.placement.height_scale
    }

    /// The depth at the mean level, negative on land.
    pub fn depth_at(&self, place: Vec2) -> f32 {
        self.bed
            .shore(place - self.bed.field.corner, self.placement.origin.y)
            .depth
    }

    /// The world's X and Z that the body lies within. A sea has no bounds.
    pub fn world_bounds(&self) -> Option<Rect> {
        let Rect { min, max } = self.footprint.bounds()?;
        let corners = [min, max, Vec2::new(min.x, max.y), Vec2::new(max.x, min.y)];
        Some(corners.into_iter().fold(Rect::EMPTY, |bounds, corner| {
            bounds.union_point(self.placement.to_world(corner))
        }))
    }

    /// The same for a spatial index, where a sea is endless.
    pub fn index_box(&self) -> Aabb3d {
        box_over(self.world_bounds().unwrap_or(Rect {
            min: Vec2::MIN,
            max: Vec2::MAX,
        }))
    }

    /// The world's Y of the bed.
    pub fn bed_height(&self, place: Vec2) -> f32 {
        self.nearest_level(place) - self.depth_at(place)
    }

    pub fn point_at(&self, place: Vec2, seconds: f64) -> SurfacePoint {
        dispatch!(Level::new(), simd => self.solve(simd, place, seconds))
    }

    #[inline(always)]
    fn solve<S: Simd>(&self, simd: S, place: Vec2, seconds: f64) -> SurfacePoint {
        let waves = self.waves.near(place.as_dvec2(), seconds);
        let shore_at = |rest| {
            self.bed.shore(
                place - self.bed.field.corner + rest,
                self.placement.origin.y,
            )
        };

        // Waves move water sideways, so Newton's method finds the place of rest of what is here now.
        let mut rest = Vec2::ZERO;
        let mut motion = waves.motion(simd, rest, shore_at(rest));
        for _ in 0..MAX_STEPS {
            let miss = rest + motion.offset.xz();
            if miss.length() < TOLERANCE_M {
                break;
            }
            let stretch = Mat2::from_cols(motion.along_x.xz(), motion.along_z.xz());
            rest -= if stretch.determinant() > 0.3 {
                stretch.inverse() * miss
            } else {
                miss
            };
            motion = waves.motion(simd, rest, shore_at(rest));
        }

        let Motion {
            offset,
            along_x,
            along_z,
            velocity,
        } = motion;
        let flow = self.placement.turn()
            * (self.flow + self.footprint.spot(self.placement.to_local(place)).flow);
        SurfacePoint {
            height: self.nearest_level(place + rest) + offset.y,
            normal: along_z.cross(along_x).normalize_or(Vec3::Y),
            velocity,
            flow: flow.extend(0.0).xzy(),
        }
    }
}
