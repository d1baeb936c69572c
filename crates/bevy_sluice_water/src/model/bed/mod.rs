//! The depth of water over the terrain, in tiles that are fixed to the whole world. `bed.wgsl` reads the same tiles.
//!
//! Regions of 512 m hold all terrain coarsely. Tiles of 32 m hold the coasts finely, with the phase of their breakers.

mod builder;
mod job;
mod shelter;
mod shoreline;
mod site;
mod survey;
mod tiles;

use std::sync::Arc;

use bevy::math::{DVec2, FloatExt, Vec2, ops};

pub(crate) use job::BedJob;
pub(super) use shoreline::SHALLOWEST_M;
pub(crate) use site::Site;
pub(crate) use survey::Survey;
pub(crate) use tiles::Bed;
#[cfg(feature = "render")]
pub(crate) use tiles::REGION_M;

/// Waves take this long to follow a new bed, in which the surface moves no faster than it does anyway.
const BLEND_SECONDS: f64 = 5.0;

/// Depths are blended as d / (|d| + this), since waves hardly feel a change in deep water.
const FELT_DEPTH_M: f32 = 6.0;

/// The bed at one place.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shore {
    /// The depth in metres, which is negative on land.
    pub depth: f32,
    /// The breakers' phase, which grows seaward.
    pub phase: f32,
    /// The way that they run. It shortens to 0 where the bed is no beach.
    pub shoreward: Vec2,
    /// The share of the open sea's waves that is here.
    pub exposure: f32,
}

impl Shore {
    fn open(depth: f32) -> Self {
        Self {
            depth,
            phase: 0.0,
            shoreward: Vec2::ZERO,
            exposure: 1.0,
        }
    }

    /// The two trains of breakers are added as phasors. If their phases were blended, crests would race.
    fn blend(self, to: Self, share: f32) -> Self {
        let phasor = |shore: Self| Vec2::from_angle(shore.phase) * shore.shoreward.length();
        let sum = phasor(self).lerp(phasor(to), share);
        Self {
            depth: blend_depths(self.depth, to.depth, share),
            phase: ops::atan2(sum.y, sum.x),
            shoreward: self.shoreward.lerp(to.shoreward, share).normalize_or_zero() * sum.length(),
            exposure: self.exposure.lerp(to.exposure, share),
        }
    }
}

fn blend_depths(from: f32, to: f32, share: f32) -> f32 {
    let weights = Vec2::new(1.0 - share, share) / (Vec2::new(from, to).abs() + FELT_DEPTH_M);
    weights.dot(Vec2::new(from, to)) / weights.element_sum()
}

/// A body's bed, and the two versions of it that its waves are between.
#[derive(Clone, Debug, Default)]
pub(crate) struct BedMap {
    /// Depths are read from this, which may be waiting for its turn to blend in.
    pub latest: Arc<Bed>,
    pub felt: Arc<Bed>,
    /// The bed that is blending out, and the time when it began to.
    fading: Option<(Arc<Bed>, f64)>,
}

impl BedMap {
    pub fn settled(bed: Arc<Bed>) -> Self {
        Self {
            latest: bed.clone(),
            felt: bed,
            fading: None,
        }
    }

    /// The same with a newer bed, which waits for its turn.
    pub fn followed_by(self, latest: Arc<Bed>) -> Self {
        Self { latest, ..self }
    }

    pub fn is_settled(&self) -> bool {
        self.fading.is_none() && Arc::ptr_eq(&self.latest, &self.felt)
    }

    /// The map after the blend that ends or begins at this time, if one does.
    pub fn advanced(&self, seconds: f64) -> Option<Self> {
        let is_busy = (self.fading.as_ref())
            .is_some_and(|(_, since)| (0.0..BLEND_SECONDS).contains(&(seconds - since)));
        (!is_busy && !self.is_settled()).then(|| Self {
            fading: (!Arc::ptr_eq(&self.latest, &self.felt)).then(|| (self.felt.clone(), seconds)),
            ..Self::settled(self.latest.clone())
        })
    }

    /// The bed that is blending out, and how far the felt one has come in.
    pub fn fading(&self, seconds: f64) -> Option<(&Arc<Bed>, f32)> {
        let (bed, since) = self.fading.as_ref()?;
        let share = ((seconds - since) / BLEND_SECONDS).max(0.0) as f32;
        (share < 1.0).then_some((bed, share))
    }

    /// The versions that waves may feel.
    #[cfg(feature = "render")]
    pub fn in_use(&self) -> impl Iterator<Item = &Arc<Bed>> {
        std::iter::once(&self.felt).chain(self.fading.iter().map(|(bed, _)| bed))
    }

    #[inline]
    pub fn shore(&self, place: DVec2, water: Water, seconds: f64) -> Shore {
        let felt = self.felt.shore(place, water);
        match self.fading(seconds) {
            Some((bed, share)) => bed.shore(place, water).blend(felt, share),
            None => felt,
        }
    }
}

/// What lies over a bed.
#[derive(Clone, Copy)]
pub(crate) struct Water {
    /// Its level in the whole world.
    pub level: f64,
    /// Its depth where there is no terrain.
    pub open_depth: f32,
    /// The way that its waves run.
    pub heading: Vec2,
}
