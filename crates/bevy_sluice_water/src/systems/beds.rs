//! When a body's bed is measured, and from what.

use bevy::prelude::*;

use super::terrain::Terrain;
use crate::{
    GridFill, WaterProfile, WaterShape,
    model::{BedMap, BedSurvey, Footprint, Placement, WaterSurface},
};

/// Breakers are laid out from the shoreline, so anew whenever the level has moved by this many metres.
const SURF_LEVEL_STEP_M: f32 = 0.5;

/// Without them only the drop-off beyond the terrain depends on the level, and hardly shows.
const STILL_LEVEL_STEP_M: f32 = 16.0;

/// The level that a bed is measured from. It depends on no history, so that equal bodies get equal beds.
fn datum(placement: Placement, profile: &WaterProfile) -> f32 {
    let step = if profile.surf > 0.0 {
        SURF_LEVEL_STEP_M
    } else {
        STILL_LEVEL_STEP_M
    };
    (placement.origin.y / step).round() * step
}

/// A change of level within a step keeps the map, so a lock can fill on every tick.
pub(super) fn keeps_bed(old: &WaterSurface, placement: Placement, profile: &WaterProfile) -> bool {
    let is_in_place = Placement {
        origin: old.placement.origin.with_y(placement.origin.y),
        ..old.placement
    } == placement;
    let inputs = |placement, profile: &WaterProfile| {
        (
            datum(placement, profile),
            profile.depth,
            profile.surf > 0.0,
            profile.surf_period,
        )
    };
    (is_in_place || matches!(old.footprint, Footprint::Sea))
        && inputs(old.placement, &old.profile) == inputs(placement, profile)
}

pub(super) fn measure_bed(
    surface: &WaterSurface,
    shape: &WaterShape,
    terrain: &Terrain,
    meshes: &Assets<Mesh>,
) -> Option<BedMap> {
    let WaterSurface {
        placement,
        profile,
        footprint,
        waves,
        ..
    } = surface;
    let bounds = surface.world_bounds();
    let relief = |place| footprint.spot(placement.to_local(place)).height * placement.height_scale;
    let surf_frequency = (profile.surf > 0.0).then_some(waves.surf.frequency);
    if let WaterShape::Grid(grid) = shape
        && let GridFill::Depths(depths) = &grid.fill
        && !depths.is_empty()
    {
        let mut survey = BedSurvey::new(bounds?);
        let depths = grid.lattice(|index| [depths[index], 0.0, 0.0, 0.0]);
        survey.add_heights(|place| -depths.sample(placement.to_local(place)).x);
        return survey.finish(|_| 0.0, None, surf_frequency);
    }
    let datum = datum(*placement, profile);
    terrain.survey(bounds, meshes)?.finish(
        |place| datum + relief(place),
        Some(datum),
        surf_frequency,
    )
}
