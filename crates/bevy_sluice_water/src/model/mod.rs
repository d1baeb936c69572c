//! Waves, shapes and depths, in plain Rust with no `World`.

mod band;
mod band_sum;
mod bed;
mod dispersion;
mod dry_mask;
#[cfg(feature = "_physics")]
mod floating;
mod footprint;
#[cfg(feature = "_physics")]
mod hull;
mod lattice;
mod polygon;
mod sea;
mod shoreline;
mod spectrum;
mod surf;
mod surface;

#[cfg(feature = "_physics")]
mod hydro_forces;
mod waves;
mod weather;

pub(crate) use bed::{BedMap, BedSurvey};
pub(crate) use dry_mask::DryMask;
pub(crate) use footprint::{Footprint, Placement};
pub(crate) use lattice::Lattice;
pub(crate) use sea::{Sea, Wanted};
pub(crate) use surface::WaterSurface;
#[cfg(feature = "render")]
pub(crate) use waves::MOST_BANDS;
pub(crate) use waves::WaveTable;
#[cfg(feature = "_physics")]
pub(crate) use {
    floating::{FloatingBody, RestState},
    hull::Hull,
    hydro_forces::{HydroForces, WaterContext, WetVertex},
};

/// Hermite's ease from 0 at `low` to 1 at `high`, as WGSL has it.
pub(crate) fn smoothstep(low: f32, high: f32, value: f32) -> f32 {
    let share = ((value - low) / (high - low)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}
