//! A level's meshes in their places.

use std::{
    collections::VecDeque,
    sync::{
        Arc, Mutex, OnceLock,
        atomic::{AtomicU64, Ordering},
    },
};

use bevy::{ecs::entity::EntityHashMap, math::Affine3A, prelude::*};
use bevy_sluice_core::{Digest, spatial::SpatialIndex};

use super::{key::Facing, sites::Sites};
use crate::model::{
    Placed, Search, Spot,
    brush::{Part, Surfaces},
    geometry::{Bounds, TriangleMesh, normal_of},
};

/// The changes that are remembered. A checkpoint from before them has all its tiles surveyed again.
const LOGGED_CHANGES: usize = 4096;

/// One mesh of a level.
pub(crate) struct Piece {
    pub entity: Entity,
    pub absorbency: Option<f32>,
    mesh: Arc<TriangleMesh>,
    /// To the level and back.
    transforms: [Affine3A; 2],
    pub(super) bounds: Bounds,
    /// The same on every machine, whatever the order of spawning.
    pub(super) rank: u64,
    texel: f32,
    areas: OnceLock<[u64; 2]>,
}

impl Piece {
    /// The square millimetres of all its faces, and of its floors.
    pub(super) fn areas(&self) -> [u64; 2] {
        *self.areas.get_or_init(|| {
            let (placed, mut areas) = (Placed::rigid(&self.mesh, self.transforms), [0.0; 2]);
            for triangle in placed.triangles() {
                let area = f64::from(normal_of(placed.corner_offsets(triangle)).length() / 2.0);
                areas[0] += area;
                areas[1] += if Facing::of(placed.normal(triangle)) == Facing::UP {
                    area
                } else {
                    0.0
                };
            }
            areas.map(|area| (area * 1e6) as u64)
        })
    }
}

impl Part for Piece {
    const IS_WELDED: bool = true;

    fn placed(&self) -> Option<Placed<'_>> {
        Some(Placed::rigid(&self.mesh, self.transforms))
    }

    fn search(&self, number: usize, search: Search, reach: f32) -> Option<Spot> {
        let (spot, _) = search.among_triangles(number, &self.placed()?, reach)?;
        Some(Spot {
            texel: self.texel,
            ..spot
        })
    }

    fn rank(&self, _: usize) -> u64 {
        self.rank
    }
}

/// One state of one scenery. The default is that of none.
#[derive(Clone, Copy, PartialEq, Eq, Default, Hash)]
pub(crate) struct Revision {
    scenery: u64,
    changes: usize,
}

pub(crate) struct Scenery {
    /// Texels a metre.
    pub density: f32,
    pieces: Vec<Piece>,
    numbers: EntityHashMap<usize>,
    index: SpatialIndex<usize>,
    bounds: Bounds,
    revision: Revision,
    committed: usize,
    /// Where each of the last changes was.
    log: VecDeque<Bounds>,
    pub(super) sites: Mutex<Sites>,
}

impl Scenery {
    pub fn new(density: f32) -> Self {
        static COUNT: AtomicU64 = AtomicU64::new(1);
        Self {
            density,
            pieces: Vec::new(),
            numbers: default(),
            index: default(),
            bounds: Bounds::EMPTY,
            revision: Revision {
                scenery: COUNT.fetch_add(1, Ordering::Relaxed),
                changes: 0,
            },
            committed: 0,
            log: VecDeque::new(),
            sites: default(),
        }
    }

    pub fn surfaces(&self) -> Surfaces<'_, Piece> {
        Surfaces {
            parts: &self.pieces,
            index: &self.index,
        }
    }

    pub fn pieces(&self) -> &[Piece] {
        &self.pieces
    }

    #[cfg(feature = "render")]
    pub fn has(&self, entity: Entity) -> bool {
        self.numbers.contains_key(&entity)
    }

    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    pub fn revision(&self) -> Revision {
        self.revision
    }

    /// Adds a mesh or moves it. It is left out, and the answer is false, if its transform cannot be used.
    pub fn put(
        &mut self,
        entity: Entity,
        mesh: &Arc<TriangleMesh>,
        transform: Affine3A,
        absorbency: Option<f32>,
    ) -> bool {
        let old = self
            .numbers
            .get(&entity)
            .map(|&number| &self.pieces[number]);
        if old.is_some_and(|old| {
            Arc::ptr_eq(&old.mesh, mesh)
                && old.transforms[0] == transform
                && old.absorbency == absorbency
        }) {
            return true;
        }
        self.remove(entity);
        let transforms = [transform, transform.inverse()];
        let bounds = Placed::rigid(mesh, transforms).bounds();
        if !(transform.is_finite()
            && transform.matrix3.determinant().is_normal()
            && bounds.is_workable())
        {
            return false;
        }
        let corners =
            [bounds.low, bounds.high].map(|corner| corner.to_array().map(f32::to_le_bytes));
        self.numbers.insert(entity, self.pieces.len());
        self.index.insert(self.pieces.len(), bounds.into());
        self.pieces.push(Piece {
            entity,
            absorbency,
            mesh: mesh.clone(),
            transforms,
            bounds,
            rank: Digest::of(corners.as_flattened().as_flattened()) ^ mesh.triangles.len() as u64,
            texel: self.density.recip(),
            areas: OnceLock::new(),
        });
        self.note(bounds);
        true
    }

    pub fn remove(&mut self, entity: Entity) {
        let Some(number) = self.numbers.remove(&entity) else {
            return;
        };
        let gone = self.pieces.swap_remove(number);
        self.index.remove(number);
        self.index.remove(self.pieces.len());
        if let Some(moved) = self.pieces.get(number) {
            self.numbers.insert(moved.entity, number);
            self.index.insert(number, moved.bounds.into());
        }
        self.note(gone.bounds);
    }

    fn note(&mut self, bounds: Bounds) {
        if self.log.len() == LOGGED_CHANGES {
            self.log.pop_front();
        }
        // A texel's neighbours may be this far off.
        self.log.push_back(bounds.grown(4.0 / self.density));
        self.revision.changes += 1;
    }

    /// Comes after changes, and before any search.
    pub fn commit(&mut self) {
        let last = Revision {
            changes: std::mem::replace(&mut self.committed, self.revision.changes),
            ..self.revision
        };
        if last != self.revision {
            self.index.commit();
            self.bounds =
                (self.pieces.iter()).fold(Bounds::EMPTY, |all, piece| all.union(piece.bounds));
            let has_changed = self.changed_since(last);
            self.sites()
                .retain(|key| !has_changed(key.bounds(self.density)));
        }
    }

    /// A function for whether anything may have changed within a box.
    pub fn changed_since(&self, seen: Revision) -> impl Fn(Bounds) -> bool + use<> {
        let missed = (self.revision.changes.checked_sub(seen.changes))
            .filter(|&missed| seen.scenery == self.revision.scenery && missed <= self.log.len());
        let boxes = missed.map(|missed| {
            let boxes = self.log.iter().rev().take(missed).enumerate();
            let all = boxes
                .clone()
                .fold(Bounds::EMPTY, |all, (_, &bounds)| all.union(bounds));
            let exact: Vec<Bounds> = boxes.clone().map(|(_, &bounds)| bounds).collect();
            let index: SpatialIndex<usize> = boxes
                .map(|(number, &bounds)| (number, bounds.into()))
                .collect();
            (all, exact, index)
        });
        move |bounds| {
            boxes.as_ref().is_none_or(|(all, exact, index)| {
                let mut is_touched = false;
                if all.touches(&bounds) {
                    index.touching(bounds.into(), |number| {
                        is_touched |= exact[number].touches(&bounds)
                    });
                }
                is_touched
            })
        }
    }
}
