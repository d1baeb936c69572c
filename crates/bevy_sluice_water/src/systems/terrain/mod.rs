//! Keeps track of what is marked as terrain, and of where it has changed.

mod piece;

use std::collections::VecDeque;

use bevy::{
    ecs::entity::EntityHashMap,
    math::{DVec2, DVec3},
    platform::collections::HashSet,
    prelude::*,
};
use bevy_sluice_core::{
    Pending, Poses, Scenes, WarnOnce, is_on_its_way,
    spatial::{SpatialIndex, box_over},
};

use crate::{
    BedHeights, WaterBed,
    model::{Area, Survey},
};
use piece::{Cover, MOST_REACH_M, Piece, Source};

/// A piece as it was last seen.
struct Sighting {
    piece: Piece,
    look: u64,
    is_queued: bool,
}

#[derive(Resource, Default)]
pub(crate) struct Terrain {
    seen: EntityHashMap<Sighting>,
    /// It counts the looks at the world, so that a piece which the last one missed is known to be gone.
    looks: u64,
    /// Meshes that were edited since the last look, whether or not they are terrain.
    edited: HashSet<AssetId<Mesh>>,
    /// The pieces that wait to be indexed, and the one whose turn it is.
    queue: VecDeque<Entity>,
    indexing: Option<(Entity, Cover)>,
    covers: EntityHashMap<Cover>,
    places: SpatialIndex<Entity>,
    /// The areas that have changed, until the beds take note of them.
    pub(super) changes: Vec<Area>,
}

/// The blocks that one survey still needs, once they are known.
#[derive(Default)]
pub(super) struct BlocksLeft(Option<Vec<(Entity, usize)>>);

fn index_box(area: Area) -> bevy::math::bounding::Aabb3d {
    box_over(area.measured_from(DVec2::ZERO))
}

impl Terrain {
    /// Indexes new and changed pieces while there is budget.
    pub(super) fn index(
        &mut self,
        meshes: &Assets<Mesh>,
        budget: &mut i64,
        commands: &mut Commands,
    ) {
        while *budget > 0 {
            if let Some((_, cover)) = &mut self.indexing {
                if !cover.grow(meshes, budget)
                    && let Some((entity, cover)) = self.indexing.take()
                {
                    if cover.is_too_wide() {
                        let kilometres = (2.0 * MOST_REACH_M / 1000.0) as u32;
                        commands.warn_once(
                            entity,
                            format!(
                                "only the middle {kilometres} km of its WaterBed count: split it"
                            ),
                        );
                    }
                    self.replace(entity, Some(cover), meshes);
                }
            } else if let Some(entity) = self.queue.pop_front() {
                self.indexing = self.seen.get_mut(&entity).map(|sighting| {
                    sighting.is_queued = false;
                    (entity, Cover::new(sighting.piece.clone()))
                });
            } else {
                break;
            }
        }
        self.places.commit();
    }

    fn replace(&mut self, entity: Entity, new: Option<Cover>, meshes: &Assets<Mesh>) {
        self.places.remove(entity);
        let changes = match (self.covers.remove(&entity), &new) {
            // A mesh that has been removed has left holes all over.
            (Some(old), Some(new)) if old.piece.triangles(meshes).is_some() => {
                new.changes_from(&old)
            }
            (old, new) => old.iter().chain(new).map(Cover::area).collect(),
        };
        self.changes
            .extend(changes.into_iter().filter(|area| !area.is_empty()));
        if let Some(cover) = new.filter(|cover| !cover.area().is_empty()) {
            self.places.insert(entity, index_box(cover.area()));
            self.covers.insert(entity, cover);
        }
    }

    fn covers_in(&self, area: Area) -> Vec<(Entity, &Cover)> {
        let mut covers = Vec::new();
        self.places.touching(index_box(area), |entity| {
            covers.push((entity, &self.covers[&entity]))
        });
        covers.sort_by(|a, b| a.1.area().order(&b.1.area()));
        covers
    }

    /// The area of each piece within these bounds.
    pub(super) fn areas_in(&self, bounds: Area) -> Vec<Area> {
        let areas = self
            .covers_in(bounds)
            .into_iter()
            .map(|(_, cover)| cover.area());
        areas.filter(|area| area.overlaps(bounds)).collect()
    }

    /// Visits the triangles that may reach into an area. Their corners are measured from `from`.
    pub(super) fn visit(
        &self,
        area: Area,
        from: DVec3,
        meshes: &Assets<Mesh>,
        mut visit: impl FnMut([Vec3; 3]),
    ) {
        for (_, cover) in self.covers_in(area) {
            for block in cover.blocks_in(area) {
                cover.visit(block, area, from, meshes, &mut visit);
            }
        }
    }

    /// Adds one block of triangles to a survey, and says whether that was the last.
    pub(super) fn fill(
        &self,
        survey: &mut Survey,
        left: &mut BlocksLeft,
        meshes: &Assets<Mesh>,
        budget: &mut i64,
    ) -> bool {
        let blocks = left.0.get_or_insert_with(|| {
            let covers = self.covers_in(survey.area).into_iter();
            covers
                .flat_map(|(entity, cover)| {
                    cover
                        .blocks_in(survey.area)
                        .map(move |block| (entity, block))
                })
                .collect()
        });
        if let Some((entity, block)) = blocks.pop()
            && let Some(cover) = self.covers.get(&entity)
        {
            *budget -= 30 + cover.survey(block, survey, meshes) as i64;
        }
        left.0.take_if(|blocks| blocks.is_empty()).is_some()
    }

    /// It returns whether the piece is new or has changed.
    fn sight(&mut self, entity: Entity, piece: &Piece) -> bool {
        let is_edited =
            matches!(&piece.source, Source::Mesh(mesh) if self.edited.contains(&mesh.id()));
        let (look, mut is_changed) = (self.looks, false);
        let sighting = self.seen.entry(entity).or_insert_with(|| {
            is_changed = true;
            Sighting {
                piece: piece.clone(),
                look,
                is_queued: false,
            }
        });
        is_changed |= is_edited || !sighting.piece.is_same_as(piece);
        sighting.look = look;
        if is_changed {
            sighting.piece = piece.clone();
            if !std::mem::replace(&mut sighting.is_queued, true) {
                self.queue.push_back(entity);
            }
        }
        is_changed
    }

    /// Drops what this look has missed, and puts what it has queued in an order that no spawn order changes.
    fn end_look(&mut self, first_queued: usize, meshes: &Assets<Mesh>) {
        let gone: Vec<_> = self
            .seen
            .extract_if(|_, sighting| sighting.look != self.looks)
            .collect();
        for (entity, _) in gone {
            self.indexing.take_if(|(indexed, _)| *indexed == entity);
            self.replace(entity, None, meshes);
        }
        let place = |entity: &Entity| {
            self.seen
                .get(entity)
                .map_or(DVec3::ZERO, |sighting| sighting.piece.origin)
                .to_array()
        };
        self.queue.make_contiguous()[first_queued..].sort_by(|a, b| {
            place(a)
                .partial_cmp(&place(b))
                .unwrap_or(std::cmp::Ordering::Equal)
        });
        self.edited.clear();
        self.looks += 1;
    }
}

pub(super) fn track(
    mut commands: Commands,
    roots: Query<(Entity, Has<Pending<WaterBed>>), With<WaterBed>>,
    children: Query<&Children>,
    grounds: Query<AnyOf<(&BedHeights, &Mesh3d)>, Without<bevy_sluice_core::DrawnOnly>>,
    poses: Poses,
    scenes: Scenes,
    meshes: Res<Assets<Mesh>>,
    server: Res<AssetServer>,
    mut terrain: ResMut<Terrain>,
) {
    let first_queued = terrain.queue.len();
    for (root, was_loading) in &roots {
        let mut is_loading = scenes.are_loading(root);
        for entity in std::iter::once(root).chain(children.iter_descendants(root)) {
            let source = match grounds.get(entity) {
                Ok((Some(heights), _)) => Source::Heights(heights.clone()),
                Ok((_, Some(mesh))) if meshes.contains(mesh.id()) => Source::Mesh(mesh.0.clone()),
                Ok((_, Some(mesh))) => {
                    is_loading |= is_on_its_way(&server, mesh.id());
                    continue;
                }
                _ => continue,
            };
            let Some(pose) = poses.of(entity).map(|pose| pose.affine()) else {
                continue;
            };
            if !pose.is_finite() {
                commands.warn_once(
                    entity,
                    "its mesh is no WaterBed: its transform is not finite",
                );
                continue;
            }
            let piece = Piece {
                source,
                axes: pose.matrix3,
                origin: poses.origin() + pose.translation.as_dvec3(),
            };
            if terrain.sight(entity, &piece) && piece.triangles(&meshes).is_none() {
                commands.warn_once(entity, "its mesh is no WaterBed: it must be a list of triangles with `RenderAssetUsages::MAIN_WORLD`");
            }
        }
        if is_loading != was_loading {
            Pending::<WaterBed>::set(&mut commands, root, is_loading);
        }
    }
    terrain.end_look(first_queued, &meshes);
}

pub(super) fn note_edited_meshes(
    mut events: MessageReader<AssetEvent<Mesh>>,
    mut terrain: ResMut<Terrain>,
) {
    for event in events.read() {
        if let AssetEvent::Modified { id } = *event {
            terrain.edited.insert(id);
        }
    }
}
