//! Keeps track of the meshes marked as terrain, and measures depths to them.

use bevy::{
    math::{Affine3A, Vec3Swizzles},
    prelude::*,
    transform::helper::TransformHelper,
};
use bevy_sluice_core::{Pending, Scenes, Triangles, WarnOnce, is_on_its_way};

use crate::{WaterBed, model::BedSurvey};

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Piece {
    entity: Entity,
    mesh: AssetId<Mesh>,
    world_from_mesh: Affine3A,
}

#[derive(Resource, Default)]
pub(crate) struct Terrain {
    pieces: Vec<Piece>,
    /// The world's X and Z under each piece.
    areas: Vec<Rect>,
    is_edited: bool,
    /// Counts the changes.
    pub(super) revision: u64,
    /// The areas that the latest change touched.
    changed: Vec<Rect>,
}

impl Terrain {
    /// Whether anything within `bounds` is different from how it was at revision `since`.
    pub(super) fn has_changed(&self, since: u64, bounds: Option<Rect>) -> bool {
        let is_touched = |bounds: Rect| {
            self.changed
                .iter()
                .any(|area| !area.intersect(bounds).is_empty())
        };
        since != self.revision && (since + 1 != self.revision || bounds.is_none_or(is_touched))
    }

    /// Measures only the pieces that are new or have changed.
    fn replace_pieces(&mut self, pieces: &[Piece], mut area_under: impl FnMut(&Piece) -> Rect) {
        // An old area stays in `changed` unless its piece is still there as it was.
        self.changed = std::mem::take(&mut self.areas);
        for piece in pieces {
            let old = self
                .pieces
                .binary_search_by_key(&piece.entity, |old| old.entity)
                .ok();
            if let Some(index) =
                old.filter(|&index| self.pieces[index] == *piece && !self.is_edited)
            {
                self.areas.push(std::mem::take(&mut self.changed[index]));
            } else {
                let area = area_under(piece);
                self.areas.push(area);
                self.changed.push(area);
            }
        }
        self.pieces = pieces.to_vec();
        self.is_edited = false;
        self.revision += 1;
    }

    /// The heights of all terrain within `bounds`, or `None` if there is none.
    pub(super) fn survey(&self, bounds: Option<Rect>, meshes: &Assets<Mesh>) -> Option<BedSurvey> {
        let within = |area: &Rect| {
            Some(bounds.map_or(*area, |bounds| bounds.intersect(*area)))
                .filter(|area| !area.is_empty())
        };
        let mut survey = BedSurvey::new(
            self.areas
                .iter()
                .filter_map(within)
                .reduce(|all, area| all.union(area))?,
        );
        for (piece, _) in self
            .pieces
            .iter()
            .zip(&self.areas)
            .filter(|(_, area)| within(area).is_some())
        {
            for_each_triangle(piece, meshes, |corners| survey.add_triangle(corners));
        }
        Some(survey)
    }
}

/// Returns `None` if the mesh has no triangles that the CPU can read.
fn for_each_triangle(
    piece: &Piece,
    meshes: &Assets<Mesh>,
    mut visit: impl FnMut([Vec3; 3]),
) -> Option<()> {
    for (_, corners) in Triangles::of(meshes.get(piece.mesh)?).ok()?.iter() {
        let corners = corners.map(|corner| piece.world_from_mesh.transform_point3(corner));
        if corners.iter().all(|corner| corner.is_finite()) {
            visit(corners);
        }
    }
    Some(())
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
            }
        }
        if is_loading != was_loading {
            Pending::<WaterBed>::set(&mut commands, root, is_loading);
        }
    }
    // A root changes its place in the query as it gains components, which is no change of terrain.
    pieces.sort_unstable_by_key(|piece| piece.entity);
    pieces.dedup();
    if *pieces == terrain.pieces && !terrain.is_edited {
        return;
    }

    let area_under = |piece: &Piece| {
        let mut area = Rect::EMPTY;
        let grow = |corners: [Vec3; 3]| {
            area = corners
                .iter()
                .fold(area, |area, corner| area.union_point(corner.xz()))
        };
        if for_each_triangle(piece, &meshes, grow).is_none() {
            commands.warn_once(piece.entity, "its mesh is no WaterBed: it must be a list of triangles with `RenderAssetUsages::MAIN_WORLD`");
        }
        area
    };
    terrain.replace_pieces(&pieces, area_under);
}

pub(super) fn note_edited_meshes(
    mut events: MessageReader<AssetEvent<Mesh>>,
    mut terrain: ResMut<Terrain>,
) {
    for event in events.read() {
        terrain.is_edited |= terrain
            .pieces
            .iter()
            .any(|piece| event.is_modified(piece.mesh));
    }
}
