//! Keeps each body's bed up with the terrain and the tide, within a budget of work for each tick.

use std::sync::Arc;

use bevy::{ecs::system::SystemParam, math::Vec3Swizzles, prelude::*};
use bevy_sluice_core::{Timeline, WorldOrigin, spatial::box_over};

use super::{
    BodyPlaces, BodyState, SeaState,
    terrain::{BlocksLeft, Terrain},
};
use crate::model::{Area, Bed, BedJob, BedMap, Site};

/// The units of work that one tick may take, which is about half a millisecond.
const BUDGET: i64 = 50_000;

const UNLIMITED: i64 = i64::MAX / 2;

/// More edits than this, that one body has yet to measure, are merged.
const MOST_EDITS: usize = 256;

/// What is left to do on one body's bed.
#[derive(Default)]
pub(super) struct BedWork {
    /// The site that the body has now, and that of its bed or of the job in hand.
    pub wanted: Option<Site>,
    built: Option<Site>,
    has_begun: bool,
    edits: Vec<Area>,
    job: Option<(BedJob, BlocksLeft)>,
}

impl BedWork {
    fn is_due(&self) -> bool {
        self.job.is_some() || !self.edits.is_empty() || self.wanted != self.built
    }

    fn note(&mut self, edit: Area) {
        if self
            .built
            .as_ref()
            .is_some_and(|site| site.is_on_terrain() && site.bounds().overlaps(edit))
        {
            self.edits.push(edit);
        }
        if self.edits.len() > MOST_EDITS {
            // Emptiness between far edits must not be measured, so start afresh from the terrain.
            (self.built, self.edits) = (None, Vec::new());
        }
    }

    fn start(&mut self, bed: &Arc<Bed>, terrain: &Terrain) -> Option<BedJob> {
        let (built, edits) = (
            std::mem::replace(&mut self.built, self.wanted.clone()),
            std::mem::take(&mut self.edits),
        );
        let site = self.wanted.clone()?;
        self.has_begun = true;
        let (old, edits, is_relaid) = match built.filter(|built| built.has_depths_of(&site)) {
            Some(built) => (bed.clone(), edits, built != site),
            None if site.is_on_terrain() => (default(), terrain.areas_in(site.bounds()), false),
            None => (default(), vec![site.bounds()], false),
        };
        (!(edits.is_empty() && bed.is_empty())).then(|| BedJob::new(old, site, edits, is_relaid))
    }

    /// Works while there is budget, and gives a bed if it finishes one.
    fn run(
        &mut self,
        bed: &Arc<Bed>,
        terrain: &Terrain,
        meshes: &Assets<Mesh>,
        budget: &mut i64,
    ) -> Option<Arc<Bed>> {
        if self.job.is_none() {
            self.job = self.start(bed, terrain).map(|job| (job, default()));
        }
        let (job, left) = self.job.as_mut()?;
        let bed = job.run(budget, |survey, budget| {
            terrain.fill(survey, left, meshes, budget)
        })?;
        self.job = None;
        Some(Arc::new(bed))
    }
}

#[derive(SystemParam)]
pub(super) struct Beds<'w, 's> {
    commands: Commands<'w, 's>,
    bodies: Query<'w, 's, &'static mut BodyState>,
    terrain: ResMut<'w, Terrain>,
    meshes: Res<'w, Assets<Mesh>>,
    places: Res<'w, BodyPlaces>,
    origin: Res<'w, WorldOrigin>,
}

impl Beds<'_, '_> {
    fn index_terrain(&mut self, budget: &mut i64) {
        self.terrain.index(&self.meshes, budget, &mut self.commands);
        for edit in self.terrain.changes.drain(..) {
            // A bed reaches a little beyond its body.
            let near = box_over(edit.inflate(4.0).measured_from(self.origin.offset().xz()));
            self.places.0.touching(near, |body| {
                self.bodies
                    .get_mut(body)
                    .into_iter()
                    .for_each(|mut state| state.bed_work.note(edit));
            });
        }
    }

    /// Small bodies go first, so that a pond never waits for a sea.
    fn measure(&mut self, budget: &mut i64) {
        let mut due: Vec<_> = self
            .bodies
            .iter_mut()
            .filter(|state| state.bed_work.is_due())
            .collect();
        let key = |state: &BodyState| {
            let bounds = state
                .bed_work
                .wanted
                .as_ref()
                .map_or(Area::ALL, Site::bounds);
            [bounds.size().element_product(), bounds.min.x, bounds.min.y]
        };
        due.sort_by(|a, b| {
            key(a)
                .partial_cmp(&key(b))
                .unwrap_or(std::cmp::Ordering::Equal)
        });
        for mut state in due {
            while *budget > 0
                && state.bed_work.is_due()
                && let Some(bed) = state.surface().map(|surface| surface.bed.latest.clone())
            {
                if let Some(bed) = state
                    .bed_work
                    .run(&bed, &self.terrain, &self.meshes, budget)
                {
                    state.edit_surface(|surface| match surface.waves.displacing {
                        // With no waves there is nothing to blend.
                        0 => surface.bed = BedMap::settled(bed),
                        _ => surface.bed.latest = bed,
                    });
                }
            }
        }
    }
}

/// A level starts with its beds whole, and so does a sea that is spawned later, or a restored snapshot.
pub(super) fn measure_at_once(mut beds: Beds, sea: Res<SeaState>, timeline: Res<Timeline>) {
    let is_new_sea = |state: &BodyState| {
        !state.bed_work.has_begun
            && state
                .bed_work
                .wanted
                .as_ref()
                .is_some_and(|site| site.bounds() == Area::ALL)
    };
    if sea.is_running() && !timeline.is_resuming() && !beds.bodies.iter().any(is_new_sea) {
        return;
    }
    let mut budget = UNLIMITED;
    beds.index_terrain(&mut budget);
    beds.measure(&mut budget);
    for mut state in &mut beds.bodies {
        if state
            .surface()
            .is_some_and(|surface| !surface.bed.is_settled())
        {
            state.edit_surface(|surface| surface.bed = BedMap::settled(surface.bed.latest.clone()));
        }
    }
}

/// A step that overruns the budget is paid for on the next tick, so the total alone says when a job ends.
pub(super) fn measure_a_little(mut beds: Beds, sea: Res<SeaState>, mut debt: Local<i64>) {
    // Terrain that never stops moving must leave some for the beds.
    let mut budget = BUDGET / 2 - *debt;
    beds.index_terrain(&mut budget);
    budget += BUDGET / 2;
    beds.measure(&mut budget);
    *debt = (-budget).max(0);
    for mut state in &mut beds.bodies {
        if let Some(bed) = state
            .surface()
            .and_then(|surface| surface.bed.advanced(sea.seconds))
        {
            state.edit_surface(|surface| surface.bed = bed);
        }
    }
}
