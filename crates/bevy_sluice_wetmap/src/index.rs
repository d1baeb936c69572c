//! Asks canvases many questions in a row.

use std::{
    cell::OnceCell,
    sync::{Arc, Mutex, PoisonError},
};

use bevy::prelude::*;
use bevy_sluice_core::spatial::SpatialIndex;

use crate::{
    WetHit, WetQuery,
    model::{Pose, Search},
};

/// A canvas of up to this many meshes is searched more quickly than the index is brought up to date.
const FEW_MESHES: usize = 8;

/// The meshes' boxes, by the canvas's entity and the number of its sheet.
type Places = SpatialIndex<(Entity, usize)>;

/// Where every mesh was when a [`WetIndex`] last needed to know. It is kept, since most have not moved by the next time.
#[derive(Resource, Default)]
pub(crate) struct MeshPlaces(Mutex<Arc<Places>>);

/// An index of all canvases, from [`WetQuery::index`]. Its first search takes one look at where every mesh is, and after that far meshes cost nothing.
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice_wetmap::*};
/// # #[derive(Component)] struct Bullet(Ray3d);
/// fn strike(mut commands: Commands, bullets: Query<&Bullet>, canvases: WetQuery) {
///     let index = canvases.index();
///     for hit in bullets.iter().filter_map(|bullet| index.raycast(bullet.0, 5.0)) {
///         commands.entity(hit.canvas).paint(Paint::hit(hit.point, hit.normal, 0.05));
///     }
/// }
/// ```
pub struct WetIndex<'a, 'w, 's> {
    query: &'a WetQuery<'w, 's>,
    places: OnceCell<Arc<Places>>,
}

impl<'a, 'w, 's> WetIndex<'a, 'w, 's> {
    pub(crate) fn new(query: &'a WetQuery<'w, 's>) -> Self {
        Self {
            query,
            places: OnceCell::new(),
        }
    }

    /// The same as [`WetQuery::at`].
    pub fn at(&self, canvas: Entity, point: Vec3, reach: f32) -> Option<WetHit> {
        if self.query.meshes(canvas).len() <= FEW_MESHES {
            return self.query.at(canvas, point, reach);
        }
        self.nearest(Search::Nearest(point), reach, |other| other == canvas)
    }

    /// The same as [`WetQuery::raycast`].
    pub fn raycast(&self, ray: Ray3d, reach: f32) -> Option<WetHit> {
        self.nearest(Search::Ray(ray.origin, *ray.direction), reach, |_| true)
    }

    /// Visits the nearest point of each level, and of each mesh of any canvas, that comes within `reach` metres. They come in no particular order.
    pub fn for_each_near(&self, point: Vec3, reach: f32, mut visit: impl FnMut(WetHit)) {
        let search = Search::Nearest(point);
        let mut visit = |hit| visit(self.query.with_weather(hit));
        search.candidates(self.places(), reach, |sheet| {
            self.query
                .search_sheet(sheet, search, reach)
                .into_iter()
                .for_each(&mut visit)
        });
        (self.query.levels.iter())
            .filter_map(|(level, _)| self.query.search_level(level, search, reach))
            .for_each(visit);
    }

    pub(crate) fn is_level(&self, entity: Entity) -> bool {
        self.query.levels.contains(entity)
    }

    pub(crate) fn nearest(
        &self,
        search: Search,
        reach: f32,
        is_wanted: impl Fn(Entity) -> bool,
    ) -> Option<WetHit> {
        let mut best: Option<(WetHit, usize)> = None;
        let order =
            |&(hit, number): &(WetHit, usize)| (hit.distance, hit.canvas.index_u32(), number);
        search.candidates(self.places(), reach, |(canvas, number)| {
            let found = is_wanted(canvas)
                .then(|| self.query.search_sheet((canvas, number), search, reach))
                .flatten();
            best = found
                .map(|hit| (hit, number))
                .filter(|found| best.is_none_or(|best| order(found) < order(&best)))
                .or(best);
        });
        let levels = self
            .query
            .levels
            .iter()
            .filter(|&(level, _)| is_wanted(level));
        let hits =
            best.into_iter().chain(levels.filter_map(|(level, _)| {
                Some((self.query.search_level(level, search, reach)?, 0))
            }));
        hits.reduce(|best, found| {
            if order(&found) < order(&best) {
                found
            } else {
                best
            }
        })
        .map(|(hit, _)| self.query.with_weather(hit))
    }

    fn places(&self) -> &Places {
        self.places.get_or_init(|| {
            let mut shared = self
                .query
                .places
                .0
                .lock()
                .unwrap_or_else(PoisonError::into_inner);
            let (places, mut pose) = (Arc::make_mut(&mut shared), Pose::default());
            places.retain(|(canvas, number)| number < self.query.meshes(canvas).len());
            for (canvas, _, binding) in &self.query.canvases {
                for (number, (mesh, sheet)) in
                    binding.meshes().zip(self.query.meshes(canvas)).enumerate()
                {
                    self.query.poses.update(mesh, &mut pose);
                    match sheet.bounds_in(&pose) {
                        Some(bounds) => places.insert((canvas, number), bounds),
                        None => places.remove((canvas, number)),
                    }
                }
            }
            places.commit();
            shared.clone()
        })
    }
}
