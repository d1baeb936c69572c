//! What is left to do on one body's bed.

use std::sync::Arc;

use bevy::prelude::*;

use super::history::{Tide, Versions};
use crate::{
    model::{Area, Bed, BedJob, Site, WaterSurface},
    systems::terrain::{BlocksLeft, Terrain},
};

/// More edits than this, that one body has yet to measure, are merged.
const MOST_EDITS: usize = 256;

#[derive(Default)]
pub(in crate::systems) struct BedWork {
    /// The site that the body has now, and that of its bed or of the job in hand.
    wanted: Option<Site>,
    built: Option<Site>,
    pub(super) has_begun: bool,
    /// Whether its bed has been made in steps. That rounds otherwise than one made whole.
    is_patched: bool,
    edits: Vec<Area>,
    job: Option<(BedJob, BlocksLeft)>,
    pub(super) tide: Tide,
    pub(super) versions: Versions,
}

impl BedWork {
    pub fn aim(&mut self, surface: &WaterSurface, wants_shelter: bool) {
        // Flowing water measures its own ground.
        if surface.field.is_some() {
            return *self = default();
        }
        let level = self.tide.confirmed().unwrap_or(surface.water().level);
        self.wanted = Some(Site::of(surface, level, wants_shelter));
    }

    pub(super) fn bounds(&self) -> Option<Area> {
        self.wanted.as_ref().map(Site::bounds)
    }

    pub(super) fn is_due(&self) -> bool {
        self.job.is_some() || !self.edits.is_empty() || self.wanted != self.built
    }

    pub(super) fn note(&mut self, edit: Area) {
        if (self.built.as_ref())
            .is_some_and(|site| site.is_on_terrain() && site.bounds().overlaps(edit))
        {
            self.edits.push(edit);
        }
        if self.edits.len() > MOST_EDITS {
            // Emptiness between far edits must not be measured, so start afresh from the terrain.
            (self.built, self.edits) = (None, Vec::new());
        }
    }

    /// Has the next bed depend on the present alone, so that it is the same in every app.
    pub(super) fn forget_history(&mut self) {
        if self.is_patched || self.is_due() {
            (self.built, self.job) = (None, None);
        }
    }

    fn start(&mut self, bed: &Arc<Bed>, terrain: &Terrain) -> Option<BedJob> {
        let built = std::mem::replace(&mut self.built, self.wanted.clone());
        let edits = std::mem::take(&mut self.edits);
        let site = self.wanted.clone()?;
        let kept = built.filter(|built| built.has_depths_of(&site));
        self.is_patched = kept.is_some();
        let (old, edits, is_relaid) = match kept {
            Some(built) => (bed.clone(), edits, built != site),
            None if site.is_on_terrain() => (default(), terrain.areas_in(site.bounds()), false),
            None => (default(), vec![site.bounds()], false),
        };
        (!(edits.is_empty() && bed.is_empty())).then(|| BedJob::new(old, site, edits, is_relaid))
    }

    /// Works while there is budget, and gives a bed if it finishes one.
    pub(super) fn run(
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
        self.is_patched |= !self.edits.is_empty();
        let bed = job.run(budget, &mut self.edits, |survey, budget| {
            terrain.fill(survey, left, meshes, budget)
        })?;
        self.job = None;
        Some(Arc::new(bed))
    }
}
