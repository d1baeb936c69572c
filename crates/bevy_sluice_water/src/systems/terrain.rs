//! Keeps track of the meshes marked as terrain, and measures depths to them.

use bevy::{
    ecs::entity::EntityHashMap,
    math::{Affine3A, Vec3Swizzles},
    platform::collections::HashSet,
    prelude::*,
    transform::helper::TransformHelper,
};
use bevy_sluice_core::{
    Pending, Scenes, Triangles, WarnOnce, is_on_its_way,
    spatial::{SpatialIndex, box_over},
};

use crate::{WaterBed, model::BedSurvey};

/// Triangles that follow one another in a mesh mostly lie together, so one box serves this many.
const RUN: usize = 32;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Piece {
    entity: Entity,
    mesh: AssetId<Mesh>,
    world_from_mesh: Affine3A,
}

impl Piece {
    /// `None` if the mesh has no triangles that the CPU can read.
    fn triangles<'a>(&self, meshes: &'a Assets<Mesh>) -> Option<Triangles<'a>> {
        Triangles::of(meshes.get(self.mesh)?).ok()
    }

    /// The run that starts at this triangle, in the world.
    fn run(&self, triangles: &Triangles, first: usize) -> impl Iterator<Item = [Vec3; 3]> {
        (triangles.among(first..first + RUN))
            .map(|(_, corners)| corners.map(|corner| self.world_from_mesh.transform_point3(corner)))
            .filter(|corners| corners.iter().all(|corner| corner.is_finite()))
    }
}

/// The world's X and Z under a piece, and under each run of its triangles.
struct Cover {
    piece: Piece,
    area: Rect,
    runs: SpatialIndex<usize>,
}

impl Cover {
    fn new(piece: Piece, triangles: Option<Triangles>) -> Self {
        let mut area = Rect::EMPTY;
        let firsts = triangles.iter().flat_map(|triangles| {
            (0..triangles.iter().len())
                .step_by(RUN)
                .map(move |first| (triangles, first))
        });
        let runs = firsts.filter_map(|(triangles, first)| {
            let under = piece
                .run(triangles, first)
                .flatten()
                .fold(Rect::EMPTY, |under, corner| under.union_point(corner.xz()));
            area = area.union(under);
            under.min.is_finite().then(|| (first, box_over(under)))
        });
        let runs = runs.collect();
        Self { piece, area, runs }
    }
}

#[derive(Resource, Default)]
pub(crate) struct Terrain {
    pieces: Vec<Piece>,
    covers: EntityHashMap<Cover>,
    places: SpatialIndex<Entity>,
    /// Meshes that were edited since the last look, whether or not they are terrain.
    edited: HashSet<AssetId<Mesh>>,
    /// Counts the changes.
    pub(super) revision: u64,
    /// The areas that the latest change touched.
    changed: Vec<Rect>,
    changed_places: SpatialIndex<usize>,
}

impl Terrain {
    /// Whether anything within `bounds` is different from how it was at revision `since`.
    pub(super) fn has_changed(&self, since: u64, bounds: Option<Rect>) -> bool {
        let is_touched = |bounds: Rect| {
            let mut is_touched = false;
            self.changed_places.touching(box_over(bounds), |area| {
                is_touched |= !self.changed[area].intersect(bounds).is_empty()
            });
            is_touched
        };
        since != self.revision && (since + 1 != self.revision || bounds.is_none_or(is_touched))
    }

    /// Measures only the pieces that are new or have changed.
    fn replace_pieces(&mut self, pieces: &[Piece], mut measure: impl FnMut(Piece) -> Cover) {
        self.changed.clear();
        let is_kept = |piece: &Piece| {
            let now = pieces.binary_search_by_key(&piece.entity, |now| now.entity);
            now.is_ok_and(|now| pieces[now] == *piece) && !self.edited.contains(&piece.mesh)
        };
        for (entity, cover) in self.covers.extract_if(|_, cover| !is_kept(&cover.piece)) {
            self.places.remove(entity);
            self.changed.push(cover.area);
        }
        for &piece in pieces {
            self.covers.entry(piece.entity).or_insert_with(|| {
                let cover = measure(piece);
                if !cover.area.is_empty() {
                    self.places.insert(piece.entity, box_over(cover.area));
                }
                self.changed.push(cover.area);
                cover
            });
        }
        self.places.commit();
        self.changed.retain(|area| !area.is_empty());
        self.changed_places = self
            .changed
            .iter()
            .copied()
            .map(box_over)
            .enumerate()
            .collect();
        self.pieces = pieces.to_vec();
        self.revision += 1;
    }

    /// The heights of all terrain within `bounds`, or `None` if there is none.
    pub(super) fn survey(&self, bounds: Option<Rect>, meshes: &Assets<Mesh>) -> Option<BedSurvey> {
        let bounds = bounds.unwrap_or(Rect {
            min: Vec2::MIN,
            max: Vec2::MAX,
        });
        let mut covers = Vec::new();
        self.places.touching(box_over(bounds), |entity| {
            covers.push(&self.covers[&entity])
        });
        covers.retain(|cover| !cover.area.intersect(bounds).is_empty());
        let areas = covers.iter().map(|cover| cover.area.intersect(bounds));
        let mut survey = BedSurvey::new(areas.reduce(|all, area| all.union(area))?);
        for Cover { piece, runs, .. } in covers {
            if let Some(triangles) = piece.triangles(meshes) {
                runs.touching(box_over(survey.area()), |first| {
                    piece
                        .run(&triangles, first)
                        .for_each(|corners| survey.add_triangle(corners))
                });
            }
        }
        Some(survey)
    }
}

pub(super) fn track(
    mut commands: Commands,
    roots: Query<(Entity, Has<Pending<WaterBed>>), With<WaterBed>>,
    children: Query<&Children>,
    mesh_entities: Query<&Mesh3d>,
    transforms: TransformHelper,
    scenes: Scenes,
    meshes: Res<Assets<Mesh>>,
    server: Res<AssetServer>,
    mut terrain: ResMut<Terrain>,
    mut pieces: Local<Vec<Piece>>,
) {
    pieces.clear();
    for (root, was_loading) in &roots {
        let mut is_loading = scenes.are_loading(root);
        for entity in std::iter::once(root).chain(children.iter_descendants(root)) {
            let (Ok(mesh), Ok(transform)) = (
                mesh_entities.get(entity),
                transforms.compute_global_transform(entity),
            ) else {
                continue;
            };
            if !meshes.contains(mesh.id()) {
                is_loading |= is_on_its_way(&server, mesh.id());
            } else if transform.affine().is_finite() {
                pieces.push(Piece {
                    entity,
                    mesh: mesh.id(),
                    world_from_mesh: transform.affine(),
                });
            } else {
                commands.warn_once(
                    entity,
                    "its mesh is no WaterBed: its transform is not finite",
                );
            }
        }
        if is_loading != was_loading {
            Pending::<WaterBed>::set(&mut commands, root, is_loading);
        }
    }
    // A root changes its place in the query as it gains components, which is no change of terrain.
    pieces.sort_unstable_by_key(|piece| piece.entity);
    pieces.dedup();
    if *pieces != terrain.pieces
        || pieces
            .iter()
            .any(|piece| terrain.edited.contains(&piece.mesh))
    {
        terrain.replace_pieces(&pieces, |piece| {
let triangles = piece.triangles(&meshes);
if triangles.is_none() {
commands.warn_once(piece.entity, "its mesh is no WaterBed: it must be a list of triangles with `RenderAssetUsages::MAIN_WORLD`");
}
Cover::new(piece, triangles)
});
    }
    terrain.edited.clear();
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
