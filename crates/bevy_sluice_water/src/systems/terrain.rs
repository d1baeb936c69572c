//! Keeps track of the meshes marked as terrain, and measures depths to them.

use bevy::{
    math::{Affine3A, Vec3Swizzles},
    mesh::{PrimitiveTopology, VertexAttributeValues},
    prelude::*,
    transform::helper::TransformHelper,
};
use bevy_sluice_core::{Pending, Scenes, WarnOnce};

use super::{is_on_its_way, set_pending};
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
    let mesh = meshes
        .get(piece.mesh)
        .filter(|mesh| mesh.primitive_topology() == PrimitiveTopology::TriangleList)?;
    let VertexAttributeValues::Float32x3(positions) =
        mesh.try_attribute(Mesh::ATTRIBUTE_POSITION).ok()?
    else {
        return None;
    };
    let indices: Vec<usize> = match mesh.try_indices_option().ok()? {
        Some(indices) => indices.iter().collect(),
        None => (0..positions.len()).collect(),
    };
    for triangle in indices.as_chunks::<3>().0 {
        let corners = triangle.map(|index| {
            positions.get(index).map_or(Vec3::NAN, |&corner| {
                piece.world_from_mesh.transform_point3(corner.into())
            })
        });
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
            set_pending::<WaterBed>(&mut commands, root, is_loading);
        }
    }
    // A root changes its place in the query as it gains components, which is no change of terrain.
    pieces.sort_unstable_by_key(|piece| piece.entity);
    pieces.dedup();
    if *pieces == terrain.pieces && !terrain.is_edited {
        return;
    }

    let mut area_under = |piece: &Piece| {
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
    // An area stays in `changed` unless its piece is still there as it was.
    let Terrain {
        pieces: old_pieces,
        areas: old_areas,
        is_edited,
        revision,
        ..
    } = std::mem::take(&mut *terrain);
    let mut changed = old_areas;
    let mut area_of = |piece: &Piece| {
        let old = old_pieces
            .binary_search_by_key(&piece.entity, |old| old.entity)
            .ok();
        match old.filter(|&index| old_pieces[index] == *piece && !is_edited) {
            Some(index) => std::mem::take(&mut changed[index]),
            None => *changed.push_mut(area_under(piece)),
        }
    };
    let areas = pieces.iter().map(&mut area_of).collect();
    *terrain = Terrain {
        pieces: pieces.clone(),
        areas,
        is_edited: false,
        revision: revision + 1,
        changed,
    };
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
