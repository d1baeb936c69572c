//! Keeps each body's bed up with the terrain and the tide, within a budget of work for each tick.

mod history;
mod work;

use bevy::{ecs::system::SystemParam, math::Vec3Swizzles, prelude::*};
use bevy_sluice_core::{Loading, SluiceTick, Timeline, WorldOrigin, spatial::box_over};

use super::{BodyPlaces, BodyState, SeaState, terrain::Terrain};
use crate::{
    WaterWeather,
    model::{Area, BedMap},
};
pub(super) use work::BedWork;

/// The units of work that one tick may take, which is about half a millisecond.
const BUDGET: i64 = 50_000;

const UNLIMITED: i64 = i64::MAX / 2;

#[derive(Resource, Default)]
pub(super) struct Pace {
    /// What the last tick overran its budget by.
    debt: i64,
    /// Whether a level's water has come, and its terrain may still be on its way.
    is_level_loading: bool,
    era: u64,
}

#[derive(SystemParam)]
pub(super) struct Beds<'w, 's> {
    commands: Commands<'w, 's>,
    bodies: Query<'w, 's, &'static mut BodyState>,
    terrain: ResMut<'w, Terrain>,
    pace: ResMut<'w, Pace>,
    meshes: Res<'w, Assets<Mesh>>,
    places: Res<'w, BodyPlaces>,
    origin: Res<'w, WorldOrigin>,
    tick: Res<'w, SluiceTick>,
}

impl BodyState {
    fn publish(&mut self, bed: BedMap, tick: u64) {
        if let Some(surface) = self.surface().cloned() {
            self.bed_work.versions.note(tick, &surface.bed, &bed);
        }
        self.edit_surface(|surface| surface.bed = bed);
    }

    /// Gives the surface the bed with which this tick first began.
    pub(super) fn recall_bed(&mut self, tick: u64) {
        if let Some(bed) = self.bed_work.versions.before(tick).cloned() {
            self.edit_surface(|surface| surface.bed = bed);
        }
    }
}

impl Beds<'_, '_> {
    fn index_terrain(&mut self, budget: &mut i64) {
        self.terrain.index(&self.meshes, budget, &mut self.commands);
        for edit in self.terrain.changes.drain(..) {
            // A bed reaches a little beyond its body.
            let near = box_over(edit.inflate(4.0).measured_from(self.origin.offset().xz()));
            self.places.0.touching(near, |body| {
                if let Ok(mut state) = self.bodies.get_mut(body) {
                    state.bed_work.note(edit);
                    state
                        .flow
                        .iter_mut()
                        .for_each(|flow| flow.ground.edits.push(edit));
                }
            });
        }
    }

    /// Small bodies go first, so that a pond never waits for a sea. They leave the largest half of the budget.
    fn measure(&mut self, budget: &mut i64) {
        let mut due: Vec<_> = (self.bodies.iter_mut())
            .filter(|state| state.bed_work.is_due())
            .collect();
        let bounds = |state: &BodyState| state.bed_work.bounds().unwrap_or(Area::ALL);
        due.sort_by(|a, b| bounds(a).order(&bounds(b)));
        let (count, kept) = (due.len(), (*budget / 2).max(0));
        *budget -= kept;
        for (number, mut state) in (1..).zip(due) {
            if number == count {
                *budget += kept;
            }
            while *budget > 0
                && state.bed_work.is_due()
                && let Some((old, has_waves)) = (state.surface())
                    .map(|surface| (surface.bed.clone(), surface.waves.displacing > 0))
            {
                state.bed_work.has_begun = true;
                if let Some(bed) =
                    (state.bed_work).run(&old.latest, &self.terrain, &self.meshes, budget)
                {
                    let bed = if has_waves {
                        old.followed_by(bed)
                    } else {
                        BedMap::settled(bed)
                    };
                    state.publish(bed, self.tick.0);
                }
            }
        }
    }

    /// A sea is a level of its own, and so is any water where there was none.
    fn is_new_level(&self) -> bool {
        let works = || self.bodies.iter().map(|state| &state.bed_work);
        let new = || {
            works()
                .filter(|work| !work.has_begun)
                .filter_map(BedWork::bounds)
        };
        new().any(|bounds| bounds == Area::ALL)
            || (new().next().is_some() && !works().any(|work| work.has_begun))
    }
}

/// A level starts with its beds whole, and so does a restored snapshot.
pub(super) fn measure_at_once(
    mut beds: Beds,
    (sea, weather, timeline): (Res<SeaState>, Res<WaterWeather>, Res<Timeline>),
    loading: Loading,
) {
    let is_in_level_start = beds.pace.is_level_loading || !sea.is_running() || beds.is_new_level();
    let is_restarted = std::mem::replace(&mut beds.pace.era, timeline.era()) != timeline.era();
    if !(is_in_level_start || is_restarted) {
        return;
    }
    (beds.pace.is_level_loading, beds.pace.debt) = (is_in_level_start && !loading.is_done(), 0);
    // While a level comes in piece by piece, only the pieces are measured.
    let is_final = !beds.pace.is_level_loading && (sea.is_running() || timeline.is_ticking());
    let mut budget = UNLIMITED;
    beds.index_terrain(&mut budget);
    for mut state in &mut beds.bodies {
        state.bed_work.tide = default();
        if let Some(surface) = state.surface().cloned() {
            state.bed_work.aim(&surface, weather.shelter);
        }
        if is_final {
            state.bed_work.forget_history();
        }
    }
    beds.measure(&mut budget);
    for mut state in &mut beds.bodies {
        state.bed_work.versions = default();
        if state
            .surface()
            .is_some_and(|surface| !surface.bed.is_settled())
        {
            state.edit_surface(|surface| surface.bed = BedMap::settled(surface.bed.latest.clone()));
        }
    }
}

pub(super) fn measure_a_little(mut beds: Beds, sea: Res<SeaState>, timeline: Res<Timeline>) {
    let tick = beds.tick.0;
    if !timeline.is_replay() {
        // Terrain that never stops moving must leave some for the beds.
        let mut budget = BUDGET / 2 - beds.pace.debt;
        beds.index_terrain(&mut budget);
        budget += BUDGET / 2;
        beds.measure(&mut budget);
        beds.pace.debt = (-budget).max(0);
    }
    for mut state in &mut beds.bodies {
        let Some((level, next)) = (state.surface())
            .map(|surface| (surface.water().level, surface.bed.advanced(sea.seconds)))
        else {
            continue;
        };
        state.bed_work.tide.note(tick, level);
        match next {
            _ if timeline.is_replay() => state.recall_bed(tick + 1),
            Some(bed) => state.publish(bed, tick),
            None => state.bed_work.versions.forget_old(tick),
        }
    }
}
