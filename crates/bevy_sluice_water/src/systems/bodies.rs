//! Turns each authored body into a surface, and rebuilds only the parts that an edit touches.

use std::sync::Arc;

use bevy::{prelude::*, transform::helper::TransformHelper};
use bevy_sluice_core::{Pending, WarnOnce, file::Problem};

use super::{SeaState, terrain::Terrain};
use crate::{
    GridFill, WaterBody, WaterProfile, WaterShape,
    model::{BedMap, BedSurvey, Footprint, Placement, Surface, WaveTable},
};

#[derive(Component, Default)]
#[component(clone_behavior = Ignore)]
pub(crate) struct BodyState {
    /// `None` while the body cannot be used.
    surface: Option<Arc<Surface>>,
    /// The shape as last seen, and what came of it.
    shape: Option<(WaterShape, Result<Footprint, Problem>)>,
    terrain_revision: u64,
}

impl BodyState {
    pub fn surface(&self) -> Option<&Arc<Surface>> {
        self.surface.as_ref()
    }
}

pub(super) fn refresh(
    mut commands: Commands,
    mut bodies: Query<(
        Entity,
        Ref<WaterBody>,
        &mut BodyState,
        Has<Pending<WaterBody>>,
    )>,
    transforms: TransformHelper,
    profiles: Res<Assets<WaterProfile>>,
    meshes: Res<Assets<Mesh>>,
    server: Res<AssetServer>,
    terrain: Res<Terrain>,
    sea: Res<SeaState>,
) {
    for (entity, body, mut state, was_loading) in &mut bodies {
        let own_profile = body
            .profile
            .as_ref()
            .map(|handle| (handle, profiles.get(handle)));
        let is_loading = matches!(own_profile, Some((handle, None)) if server.get_load_state(handle).is_some_and(|state| !state.is_failed()));
        match (was_loading, is_loading) {
            (false, true) => {
                _ = commands
                    .entity(entity)
                    .try_insert(Pending::<WaterBody>::default())
            }
            (true, false) => _ = commands.entity(entity).try_remove::<Pending<WaterBody>>(),
            _ => {}
        }
        let profile = own_profile
            .and_then(|(_, profile)| profile.cloned())
            .unwrap_or_else(|| body.kind.profile());

        let is_reshaped = state
            .shape
            .as_ref()
            .is_none_or(|(shape, _)| body.is_changed() && *shape != body.shape);
        if is_reshaped {
            state.shape = Some((body.shape.clone(), Footprint::new(&body.shape)));
        }
        let is_bed_stale = is_reshaped || state.terrain_revision != terrain.revision;
        state.terrain_revision = terrain.revision;

        let transform = transforms
            .compute_global_transform(entity)
            .unwrap_or_default();
        let previous = state.surface.take();
        let rebuild = || -> Result<Arc<Surface>, Problem> {
            let footprint = state
                .shape
                .as_ref()
                .map_or(Ok(Footprint::Sea), |(_, footprint)| footprint.clone())?;
            let placement = Placement::new(transform.affine())?;
            if let Some(old) = previous.as_ref().filter(|old| {
                !is_bed_stale
                    && (old.placement, old.flow, &old.profile) == (placement, body.flow, &profile)
                    && old.waves.is_for(sea.wind, &profile)
            }) {
                return Ok(old.clone());
            }
            profile
                .check()
                .map_err(|problem| Problem::new(format!("in its profile, {problem}")))?;
            if !body.flow.is_finite() {
                return Err(Problem::new("its flow is not finite"));
            }
            let kept_bed = previous
                .filter(|old| !is_bed_stale && keeps_bed(old, placement, &profile))
                .map(|old| old.bed.clone());
            let mut surface = Surface {
                waves: WaveTable::new(sea.wind, &profile),
                bed: BedMap::of_one_depth(profile.depth),
                flow: body.flow,
                profile,
                footprint,
                placement,
            };
            if let Some(bed) =
                kept_bed.or_else(|| measure_bed(&surface, &body.shape, &terrain, &meshes))
            {
                surface.bed = bed;
            }
            Ok(Arc::new(surface))
        };
        let report = |problem: &Problem| {
            commands.warn_once(entity, format!("its WaterBody is left out: {problem}"))
        };
        state.surface = rebuild().inspect_err(report).ok();
    }
}

/// A change of level alone keeps the map, so a lock can fill on every tick.
fn keeps_bed(old: &Surface, placement: Placement, profile: &WaterProfile) -> bool {
    let is_in_place = Placement {
        origin: old.placement.origin.with_y(placement.origin.y),
        ..old.placement
    } == placement;
    let bed_inputs =
        |profile: &WaterProfile| (profile.depth, profile.surf > 0.0, profile.surf_period);
    (is_in_place || matches!(old.footprint, Footprint::Sea))
        && bed_inputs(&old.profile) == bed_inputs(profile)
}

fn measure_bed(
    surface: &Surface,
    shape: &WaterShape,
    terrain: &Terrain,
    meshes: &Assets<Mesh>,
) -> Option<BedMap> {
    let bounds = surface.world_bounds();
    let (survey, level) = match shape {
        WaterShape::Grid(grid) if let GridFill::Depths(depths) = &grid.fill => {
            let mut survey = BedSurvey::new(bounds?);
            let depths =
                grid.lattice(|index| [depths.get(index).copied().unwrap_or(0.0), 0.0, 0.0, 0.0]);
            survey.add_heights(|place| {
                surface.nearest_level(place) - depths.sample(surface.placement.to_local(place)).x
            });
            (survey, None)
        }
        _ => (
            terrain.survey(bounds, meshes)?,
            Some(surface.placement.origin.y),
        ),
    };
    let surf_frequency = (surface.profile.surf > 0.0).then_some(surface.waves.surf.frequency);
    survey.finish(|place| surface.nearest_level(place), level, surf_frequency)
}
