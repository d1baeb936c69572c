//! One body, ready to be asked and drawn.

use std::sync::Arc;

use bevy::{
    math::{DVec2, DVec3, Vec3Swizzles, bounding::Aabb3d},
    prelude::*,
};
use bevy_sluice_core::spatial::box_over;
use fearless_simd::{Level, Simd, dispatch};

use super::{
    band::Motion,
    bed::{BedMap, Shore, Water},
    flow::{Field, FlowPoint},
    footprint::{Footprint, Placement},
    influence::{Influence, Influences, Mouth},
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
    /// Where there is one, it alone gives the level, the bed and the current.
    pub field: Option<Arc<Field>>,
    pub bed: BedMap,
    pub waves: WaveTable,
    pub influences: Influences,
    /// Where the origin of every other place here lies in the whole world.
    pub origin: DVec3,
}

/// The surface straight over or under a place.
pub(crate) struct SurfacePoint {
    pub height: f32,
    pub normal: Vec3,
    /// The waves' own, without the flow.
    pub velocity: Vec3,
    pub flow: Vec3,
    /// Whether flowing water has left the ground here bare.
    pub is_dry: bool,
}

impl WaterSurface {
    /// A sea at the origin, with no terrain.
    pub fn open(profile: WaterProfile, waves: WaveTable) -> Self {
        Self {
            profile,
            footprint: Footprint::Sea,
            placement: Placement::IDENTITY,
            flow: Vec2::ZERO,
            field: None,
            bed: default(),
            waves,
            influences: default(),
            origin: DVec3::ZERO,
        }
    }

    /// The same liquid as it stands in a hull: flat, `depth` deep and cloudy with dirt.
    #[cfg(feature = "_physics")]
    pub fn in_a_hull(mut profile: WaterProfile, level: Vec3, half_size: Vec2, depth: f32) -> Self {
        (profile.depth, profile.extinction) = (
            depth.max(0.01),
            (profile.extinction * 4.0 + 1.0).min(Vec3::splat(100.0)),
        );
        (
            profile.surf,
            profile.whitecaps,
            profile.wave_energy,
            profile.drift,
        ) = (0.0, 0.0, 0.0, 0.3);
        profile.colour = profile.colour * 1.5 + vec3(0.01, 0.025, 0.02);
        let calm = super::sea::Forcing::steady(crate::WaterWind::new(0.0, 0.0));
        let waves = WaveTable::new(calm, &profile);
        Self {
            footprint: Footprint::Rectangle(Rect::from_center_half_size(Vec2::ZERO, half_size)),
            placement: Placement {
                origin: level,
                ..Placement::IDENTITY
            },
            ..Self::open(profile, waves)
        }
    }

    /// A place in the whole world.
    pub fn absolute(&self, place: Vec2) -> DVec2 {
        self.origin.xz() + place.as_dvec2()
    }

    pub fn water(&self) -> Water {
        Water {
            level: self.origin.y + f64::from(self.placement.origin.y),
            open_depth: self.profile.depth,
            heading: self.waves.surf.heading,
        }
    }

    /// How far the surface gets from its place of rest.
    pub fn reach(&self) -> f32 {
        let raised = self
            .influences
            .mouths
            .as_ref()
            .map_or(0.0, |_| Mouth::MOST_APART_M);
        self.waves.reach() * (1.0 + self.influences.most_growth) + raised
    }

    /// The bed as the waves feel it at `rest` from a place, and what is laid over it there.
    #[inline(always)]
    pub fn shore_at(&self, place: Vec2, rest: Vec2, seconds: f64) -> (Shore, Influence) {
        let influence = self.influences.at(place + rest, self.placement.origin.y);
        let mut shore = self.bed.shore(
            self.absolute(place) + rest.as_dvec2(),
            self.water(),
            seconds,
        );
        shore.exposure *= influence.scale;
        (shore, influence)
    }

    /// The flowing water at a place, in the world's heights and directions.
    fn flowing(&self, place: Vec2) -> Option<FlowPoint> {
        let field = self.field.as_ref()?;
        let point = field.sample(field.grid.to_cells(self.absolute(place)));
        let datum = (field.grid.corner.y - self.origin.y) as f32;
        Some(FlowPoint {
            level: datum + point.level,
            bed: datum + point.bed,
            slope: field.grid.axes * point.slope,
            velocity: field.grid.axes * point.velocity,
        })
    }

    /// Whether flowing water has left the ground bare at a place.
    pub fn is_dry(&self, place: Vec2) -> bool {
        self.flowing(place)
            .is_some_and(|point| point.level <= point.bed)
    }

    /// The mean level at a place, if the body is there.
    pub fn level_at(&self, place: Vec2) -> Option<f32> {
        self.footprint
            .contains(self.placement.to_local(place))
            .then(|| self.nearest_level(place))
    }

    /// The mean level at a place, or at the body's nearest border.
    pub fn nearest_level(&self, place: Vec2) -> f32 {
        if let Some(point) = self.flowing(place) {
            return point.level;
        }
        self.placement.origin.y
            + self.footprint.spot(self.placement.to_local(place)).height
                * self.placement.height_scale
    }

    /// The one level that stands for the whole body, as seen from a place.
    #[cfg(feature = "render")]
    pub fn level_for_an_eye(&self, place: Vec2) -> f32 {
        self.flowing(place)
            .map_or(self.placement.origin.y, |point| point.level)
    }

    /// The world's Y of the mean level, where it is lowest and where it is highest.
    pub fn level_range(&self) -> [f32; 2] {
        let heights = match &self.footprint {
            Footprint::Grid { traits, .. } => [traits.lowest, traits.highest],
            _ => [0.0; 2],
        };
        heights.map(|height| self.placement.origin.y + height * self.placement.height_scale)
    }

    /// The depth at the mean level, negative on land.
    pub fn depth_at(&self, place: Vec2) -> f32 {
        if let Some(point) = self.flowing(place) {
            return point.level - point.bed;
        }
        self.bed
            .latest
            .shore(self.absolute(place), self.water())
            .depth
    }

    /// The world's X and Z that the body lies within. A sea has no bounds.
    pub fn world_bounds(&self) -> Option<Rect> {
        Some(self.placement.bounds_of(self.footprint.bounds()?))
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
        if let Some(point) = self.flowing(place) {
            return point.bed;
        }
        self.nearest_level(place) - self.depth_at(place)
    }

    /// The world's Y under which there is surely no water.
    pub fn floor(&self, place: Vec2) -> f32 {
        if let Some(point) = self.flowing(place) {
            return point.bed;
        }
        self.nearest_level(place)
            - self
                .bed
                .latest
                .greatest_depth(self.absolute(place), self.water())
    }

    pub fn point_at(&self, place: Vec2, seconds: f64) -> SurfacePoint {
        if let Some(point) = self.flowing(place) {
            return SurfacePoint {
                height: point.level,
                normal: (-point.slope).extend(1.0).xzy().normalize(),
                velocity: Vec3::ZERO,
                flow: point.velocity.extend(0.0).xzy(),
                is_dry: point.level <= point.bed,
            };
        }
        dispatch!(Level::new(), simd => self.solve(simd, place, seconds))
    }

    #[inline(always)]
    fn solve<S: Simd>(&self, simd: S, place: Vec2, seconds: f64) -> SurfacePoint {
        let waves = self.waves.near(self.absolute(place), seconds);

        // Waves move water sideways, so Newton's method finds the place of rest of what is here now.
        let mut rest = Vec2::ZERO;
        let (mut shore, mut influence) = self.shore_at(place, rest, seconds);
        let mut motion = waves.motion(simd, rest, shore);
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
            (shore, influence) = self.shore_at(place, rest, seconds);
            motion = waves.motion(simd, rest, shore);
        }

        let Motion {
            offset,
            along_x,
            along_z,
            velocity,
        } = motion;
        let flow = self.placement.turn()
            * (self.flow + self.footprint.spot(self.placement.to_local(place)).flow)
            + influence.flow;
        SurfacePoint {
            height: self.nearest_level(place + rest) + influence.rise + offset.y,
            normal: along_z.cross(along_x).normalize_or(Vec3::Y),
            velocity,
            flow: flow.extend(0.0).xzy(),
            is_dry: false,
        }
    }
}
