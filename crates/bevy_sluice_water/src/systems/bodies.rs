//! Turns each authored body into a surface, and rebuilds only the parts that an edit touches.

use std::sync::Arc;

use bevy::prelude::*;
use bevy_sluice_core::{
    FrameLag, Pending, Poses, WarnOnce, file::Problem, is_on_its_way, spatial::SpatialIndex,
};

use super::{SeaState, beds::BedWork, flow::Flow};
use crate::{
    FlowingWater, WaterBody, WaterProfile, WaterShape, WaterWeather,
    model::{
        Footprint, Placement, WaterSurface, WaveTable,
        flow::{Field, Grid},
    },
};

#[derive(Component, Default)]
#[component(clone_behavior = Ignore)]
pub(crate) struct BodyState {
    /// `None` while the body cannot be used.
    pub(super) surface: Option<Arc<WaterSurface>>,
    pub(super) flow: Option<Flow>,
    /// The shape as last seen, and what came of it.
    shape: Option<(WaterShape, Result<Footprint, Problem>)>,
    pub(super) bed_work: BedWork,
    /// The mean level before the last tick's circuits ran, and after.
    levels: [f32; 2],
}

/// A level that moves further than this in one tick, in metres, is drawn as a jump.
const LONGEST_RISE: f32 = 1.5;

impl BodyState {
    pub fn surface(&self) -> Option<&Arc<WaterSurface>> {
        self.surface.as_ref()
    }

    pub(super) fn edit_surface(&mut self, edit: impl FnOnce(&mut WaterSurface)) {
        self.surface.as_mut().map(Arc::make_mut).map(edit);
    }

    /// The surface with its level where this frame draws it, between the last two ticks.
    pub fn drawn_surface(&self, lag: &FrameLag) -> Option<Arc<WaterSurface>> {
        let (mut surface, [from, to]) = (self.surface.clone()?, self.levels);
        // What the game has set since the tick is drawn as it is.
        if from != to && (to - from).abs() < LONGEST_RISE && surface.placement.origin.y == to {
            Arc::make_mut(&mut surface).placement.origin.y = from.lerp(to, lag.fraction());
        }
        Some(surface)
    }
}

/// The area of each body that can be used.
#[derive(Resource, Default)]
pub(crate) struct BodyPlaces(pub SpatialIndex<Entity>);

/// Notes each level as the start of this tick's move, or as its end.
pub(super) fn note_levels<const END: usize>(mut bodies: Query<&mut BodyState>) {
    for mut state in &mut bodies {
        state.levels[END] = state
            .surface()
            .map_or(f32::NAN, |surface| surface.placement.origin.y);
    }
}

pub(super) fn refresh(
    mut commands: Commands,
    mut bodies: Query<(
        Entity,
        Ref<WaterBody>,
        Option<&FlowingWater>,
        &mut BodyState,
        Has<Pending<WaterBody>>,
    )>,
    poses: Poses,
    profiles: Res<Assets<WaterProfile>>,
    server: Res<AssetServer>,
    weather: Res<WaterWeather>,
    sea: Res<SeaState>,
    mut places: ResMut<BodyPlaces>,
) {
    let forcing = sea.forcing();
    for (entity, body, flowing, mut state, was_loading) in &mut bodies {
        let own_profile = body.profile.as_ref().map(|handle| profiles.get(handle));
        let is_loading = body
            .profile
            .as_ref()
            .is_some_and(|handle| !profiles.contains(handle) && is_on_its_way(&server, handle));
        if is_loading != was_loading {
            Pending::<WaterBody>::set(&mut commands, entity, is_loading);
        }
        let profile = own_profile
            .flatten()
            .cloned()
            .unwrap_or_else(|| body.kind.profile());
        let profile = match flowing {
            Some(_) => profile.without_waves(),
            None => profile,
        };

        let is_reshaped = state
            .shape
            .as_ref()
            .is_none_or(|(shape, _)| body.is_changed() && *shape != body.shape);
        if flowing.is_none()
            || (is_reshaped && state.shape.is_some() && Footprint::new(&body.shape).is_ok())
        {
            state.flow = None;
        }
        if is_reshaped {
            state.shape = Some((body.shape.clone(), Footprint::new(&body.shape)));
        }

        let transform = poses.of(entity).unwrap_or_default();
        let previous = state.surface.take();
        let BodyState { shape, flow, .. } = &mut *state;
        let rebuild = || -> Result<Arc<WaterSurface>, Problem> {
            let footprint = shape
                .as_ref()
                .map_or(Ok(Footprint::Sea), |(_, footprint)| footprint.clone())?;
            let placement = Placement::new(transform.affine())?;
            if let Some(water) = flowing {
                let grid = (water.check(poses.origin().y + f64::from(placement.origin.y)))
                    .and_then(|()| Grid::over(&footprint, placement, poses.origin(), water.cell))
                    .map_err(|problem| Problem::new(format!("in its FlowingWater, {problem}")))?;
                if flow
                    .as_ref()
                    .is_none_or(|flow| !flow.field.grid.lies_like(&grid))
                {
                    *flow = Some(Flow::waiting(Field::new(grid)));
                }
            }
            let field = flow.as_ref().map(|flow| &flow.field);
            if let Some(old) = previous.as_ref().filter(|old| {
                !is_reshaped
                    && old.field.as_ref().map(Arc::as_ptr) == field.map(Arc::as_ptr)
                    && old.origin == poses.origin()
                    && (old.placement, old.flow, &old.profile) == (placement, body.flow, &profile)
                    && old.waves.is_for(&forcing, &profile)
            }) {
                return Ok(old.clone());
            }
            profile
                .check()
                .map_err(|problem| Problem::new(format!("in its profile, {problem}")))?;
            if !body.flow.is_finite() {
                return Err(Problem::new("its flow is not finite"));
            }
            let waves = WaveTable::new(forcing, &profile);
            let mut surface = WaterSurface {
                flow: body.flow,
                field: field.cloned(),
                footprint,
                placement,
                origin: poses.origin(),
                ..WaterSurface::open(profile, waves)
            };
            if let Some(old) = previous.as_ref().filter(|_| field.is_none()) {
                (surface.bed, surface.influences) = (old.bed.clone(), old.influences.clone());
            }
            Ok(Arc::new(surface))
        };
        let report = |problem: &Problem| {
            commands.warn_once(entity, format!("its WaterBody is left out: {problem}"))
        };
        state.surface = rebuild().inspect_err(report).ok();
        match state.surface.clone() {
            Some(surface) => state.bed_work.aim(&surface, weather.shelter),
            None => state.bed_work = default(),
        }
        match state.surface() {
            Some(surface) => places.0.insert(entity, surface.index_box()),
            None => places.0.remove(entity),
        }
    }
    places.0.commit();
}
