//! Measures the ground under flowing water, and keeps it up with the terrain.

use std::{collections::VecDeque, sync::Arc};

use bevy::{math::Vec3Swizzles, prelude::*};
use bevy_sluice_core::Timeline;

use super::{Flows, start::Start};
use crate::{
    model::{
        Area, Survey, WaterSurface,
        flow::{Field, Grid, Ground, SIDE},
    },
    systems::terrain::Terrain,
};

/// One survey of a tile. A replay takes these, since the terrain itself is not rolled back.
struct Record {
    tick: u64,
    tile: IVec2,
    ground: Arc<Ground>,
    /// Whether the terrain had changed. Otherwise water had come near.
    is_edit: bool,
}

#[derive(Default)]
pub(in crate::systems) struct GroundWork {
    /// Where the terrain has changed since the last tick.
    pub edits: Vec<Area>,
    /// Oldest first.
    records: VecDeque<Record>,
    /// The era of the timeline in which every tile was last measured.
    pub era: u64,
}

pub(super) struct Surveys<'a> {
    pub grid: Grid,
    pub surface: &'a WaterSurface,
    pub start: &'a Start,
    pub terrain: &'a Terrain,
    pub meshes: &'a Assets<Mesh>,
    pub work: &'a mut GroundWork,
    pub tick: u64,
    pub is_replay: bool,
}

impl Surveys<'_> {
    /// The highest terrain at the centre of each cell, as it is now. What lies over the ceiling counts only where there is no other.
    pub fn measure(&self, tile: IVec2) -> Arc<Ground> {
        let (grid, first) = (self.grid, tile * SIDE);
        let origin = grid
            .to_world(first.as_vec2() + 0.5)
            .extend(grid.corner.y)
            .xzy();
        let to_cells = grid.axes.transpose() / grid.cell;
        let ceiling = self
            .start
            .ceiling
            .map_or(f32::INFINITY, |ceiling| grid.over_datum(ceiling.into()));
        let mut surveys = [None, None];
        self.terrain
            .visit(grid.area_of(tile), origin, self.meshes, |corners| {
                let survey =
                    &mut surveys[usize::from(corners.iter().all(|corner| corner.y > ceiling))];
                let survey = survey.get_or_insert_with(|| Survey::of_vertices(SIDE as u32));
                survey.add_triangle(
                    corners.map(|corner| (to_cells * corner.xz()).extend(corner.y).xzy()),
                );
            });
        let WaterSurface {
            footprint,
            placement,
            profile,
            ..
        } = self.surface;
        let first_place = (origin - self.surface.origin).xz().as_vec2();
        let is_whole = footprint.lattice().is_none();
        Arc::new(Ground::new(tile, |cell| {
            let place = || first_place + grid.axes * (cell - first).as_vec2() * grid.cell;
            (grid.has_cell(cell) && (is_whole || footprint.contains(placement.to_local(place()))))
                .then(|| {
                    surveys
                        .iter()
                        .flatten()
                        .find_map(|survey| survey.height((cell - first).as_uvec2()))
                })
                .map(|height| (height.unwrap_or(-profile.depth), height.is_some()))
        }))
    }

    fn record(&mut self, tile: IVec2, is_edit: bool) -> Arc<Ground> {
        let ground = self.measure(tile);
        if !self.is_replay {
            self.work.records.push_back(Record {
                tick: self.tick,
                tile,
                ground: ground.clone(),
                is_edit,
            });
        }
        ground
    }

    /// The ground of a tile that water has come near.
    pub fn ground_of(&mut self, tile: IVec2) -> Arc<Ground> {
        let records = (self.work.records.iter())
            .take_while(|_| self.is_replay)
            .filter(|record| record.tile == tile);
        let then = records.reduce(|kept, next| if next.tick <= self.tick { next } else { kept });
        then.map(|record| record.ground.clone())
            .unwrap_or_else(|| self.record(tile, false))
    }

    fn reshape(&mut self, field: &mut Field, surveyed: &[(IVec2, Arc<Ground>)]) {
        let Self {
            grid,
            surface,
            start,
            ..
        } = *self;
        field.reshape(
            surveyed,
            |cell| start.late_level(&grid, surface, cell),
            &mut |tile| self.ground_of(tile),
        );
    }
}

pub(super) fn follow_terrain(mut flows: Flows) {
    let (tick, era, is_replay) = (
        flows.tick.0,
        flows.timeline.era(),
        flows.timeline.is_replay(),
    );
    for body in flows.running() {
        let state = flows.bodies.get_mut(body).ok();
        let Some(flow) = state.and_then(|(.., state)| state.into_inner().flow.as_mut()) else {
            continue;
        };
        let (work, field) = (&mut flow.ground, &flow.field);
        if is_replay {
            let edits = work
                .records
                .iter()
                .filter(|record| record.is_edit && record.tick == tick);
            let surveyed: Vec<_> = edits
                .map(|record| (record.tile, record.ground.clone()))
                .collect();
            if !surveyed.is_empty() {
                flows.edit(body, |field, surveys| surveys.reshape(field, &surveyed));
            }
            continue;
        }
        let mut tiles = Vec::new();
        if std::mem::replace(&mut work.era, era) != era {
            work.records.clear();
            tiles.extend(
                field
                    .grid
                    .tiles_in(Rect::from_corners(Vec2::ZERO, field.grid.cells.as_vec2())),
            );
        }
        while work
            .records
            .pop_front_if(|record| record.tick + Timeline::LONGEST_REPLAY < tick)
            .is_some()
        {}
        let under = work.edits.drain(..).flat_map(|edit| {
            field
                .grid
                .tiles_in(field.grid.cells_under(edit).inflate(0.1))
        });
        tiles.extend(under);
        tiles.retain(|&tile| field.follows_terrain(tile));
        tiles.sort_unstable_by_key(|tile| tile.to_array());
        tiles.dedup();
        if !tiles.is_empty() {
            flows.edit(body, |field, surveys| {
                let surveyed: Vec<_> = tiles
                    .into_iter()
                    .map(|tile| (tile, surveys.record(tile, true)))
                    .collect();
                surveys.reshape(field, &surveyed);
            });
        }
    }
}
