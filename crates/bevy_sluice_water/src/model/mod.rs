//! Waves, shapes and depths, in plain Rust with no `World`.

mod area;
mod band;
mod band_sum;
mod bed;
#[cfg(feature = "_physics")]
mod boat;
mod dispersion;
mod dry_mask;
#[cfg(feature = "_physics")]
mod floating;
pub(crate) mod flow;
mod footprint;
#[cfg(feature = "_physics")]
mod hull;
mod influence;
mod lattice;
mod polygon;
mod sea;
mod sections;
mod spectrum;
mod square_rays;
mod surf;
mod surface;

#[cfg(feature = "_physics")]
mod hydro_forces;
pub(crate) mod wakes;
mod waves;
mod weather;

pub(crate) use area::Area;
#[cfg(feature = "render")]
pub(crate) use bed::REGION_M;
pub(crate) use bed::{Bed, BedJob, BedMap, Site, Survey};
pub(crate) use dispersion::GRAVITY;
pub(crate) use dry_mask::{DryMask, Lid};
pub(crate) use footprint::{Footprint, Placement};
pub(crate) use influence::{Bounded, Influences, Mouth, Scattered, Zone};
pub(crate) use lattice::Lattice;
pub(crate) use sea::{Sea, Wanted};
pub(crate) use surface::WaterSurface;
#[cfg(feature = "render")]
pub(crate) use waves::MOST_DISPLACING;
pub(crate) use waves::WaveTable;
#[cfg(feature = "_physics")]
pub(crate) use {
    boat::{FoilPose, FoilPush, Lines, Opening, Stream, limit_pushes},
    floating::{FloatingBody, RestState},
    hull::Hull,
    hydro_forces::{HydroForces, Scratch, WaterContext},
};

/// Equal only to itself, which spares comparing all that it holds.
#[derive(Debug)]
pub(crate) struct Shared<T: ?Sized>(pub std::sync::Arc<T>);

impl<T: ?Sized> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T: ?Sized> PartialEq for Shared<T> {
    fn eq(&self, other: &Self) -> bool {
        std::sync::Arc::ptr_eq(&self.0, &other.0)
    }
}

/// Hermite's ease from 0 at `low` to 1 at `high`, as WGSL has it.
pub(crate) fn smoothstep(low: f32, high: f32, value: f32) -> f32 {
    let share = ((value - low) / (high - low)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}
