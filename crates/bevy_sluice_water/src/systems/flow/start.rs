//! Fills each body of flowing water, once its terrain and its saved state are in.

use bevy::prelude::*;
use bevy_sluice_core::{Pending, WarnOnce, is_on_its_way};

use super::Flows;
use crate::{
    FlowState, FlowingWater, WaterBed,
    authored::Levels,
    model::{WaterSurface, flow::Grid},
};

/// What a body's water starts from. It starts afresh when that changes.
#[derive(Clone, PartialEq)]
pub(in crate::systems) struct Start {
    state: Option<AssetId<FlowState>>,
    levels: Option<Levels>,
    pub ceiling: Option<f32>,
    is_streamed: bool,
}

impl Start {
    pub fn of(water: &FlowingWater) -> Self {
        Self {
            state: water.state.as_ref().map(Handle::id),
            levels: water.levels.clone(),
            ceiling: water.ceiling,
            is_streamed: water.is_streamed,
        }
    }

    /// A cell's level at the start, in metres over the datum.
    pub fn level(&self, grid: &Grid, surface: &WaterSurface, cell: IVec2) -> f32 {
        let place = grid.to_world(cell.as_vec2() + 0.5);
        match &self.levels {
            Some(levels) => grid.over_datum((levels.0)(place.as_vec2()).into()),
            None => {
                let local = surface
                    .placement
                    .to_local((place - surface.origin.xz()).as_vec2());
                surface.footprint.spot(local).height * surface.placement.height_scale
            }
        }
    }

    /// The same for a cell whose terrain comes late. A saved state has brought all the water that there is.
    pub fn late_level(&self, grid: &Grid, surface: &WaterSurface, cell: IVec2) -> f32 {
        if self.state.is_some() {
            f32::NAN
        } else {
            self.level(grid, surface, cell)
        }
    }
}

pub(in crate::systems) fn start(
    mut commands: Commands,
    mut flows: Flows,
    loading_beds: Query<(), With<Pending<WaterBed>>>,
    waiting: Query<(), With<Pending<FlowingWater>>>,
    (states, server): (Res<Assets<FlowState>>, Res<AssetServer>),
) {
    let mut due = Vec::new();
    for (body, water, state) in &flows.bodies {
        // Terrain that is spawned just after the water still belongs to its start.
        let is_due = state.surface().is_some()
            && (state.flow.as_ref()).is_some_and(|flow| {
                flow.start != Some(Start::of(water))
                    || (flow.field.is_untouched && !flow.ground.edits.is_empty())
            });
        let is_loading = (water.state.as_ref())
            .is_some_and(|saved| !states.contains(saved) && is_on_its_way(&server, saved));
        let must_wait = is_due && (is_loading || !loading_beds.is_empty());
        if must_wait != waiting.contains(body) {
            Pending::<FlowingWater>::set(&mut commands, body, must_wait);
        }
        due.extend((is_due && !must_wait).then(|| (body, water.clone())));
    }
    for (body, water) in due {
        flows
            .terrain
            .index(&flows.meshes, &mut (i64::MAX / 2), &mut commands);
        let era = flows.timeline.era();
        if let Some(flow) = flows
            .bodies
            .get_mut(body)
            .ok()
            .and_then(|(.., state)| state.into_inner().flow.as_mut())
        {
            flow.start = Some(Start::of(&water));
        }
        flows.edit(body, |field, surveys| {
            let grid = field.grid;
            let saved = water.state.as_ref().and_then(|saved| {
                let saved = states
                    .get(saved)
                    .ok_or_else(|| "it did not load".to_owned());
                let fitting = saved.and_then(|FlowState(saved)| {
                    let (cells, cell) = (saved.grid.cells, saved.grid.cell);
                    ((cells, cell) == (grid.cells, grid.cell))
                        .then_some(saved)
                        .ok_or_else(|| {
                            format!(
                                "that has {cells} cells of {cell} m, and the body has {} of {} m",
                                grid.cells, grid.cell
                            )
                        })
                });
                let report = |cause| {
                    commands.warn_once(
                        body,
                        format!("its FlowingWater starts without its `state`: {cause}"),
                    )
                };
                fitting.map_err(report).ok()
            });
            let (surface, start) = (surveys.surface, surveys.start);
            let level = |cell| start.level(&grid, surface, cell);
            field.is_streamed = water.is_streamed;
            let survey = &mut |tile| surveys.measure(tile);
            match saved {
                Some(saved) => field.start_from(saved, survey),
                None => field.fill(level, survey),
            }
            *surveys.work = default();
            surveys.work.era = era;
        });
    }
}
