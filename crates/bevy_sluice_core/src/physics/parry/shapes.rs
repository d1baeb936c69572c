//! Parry's shapes. Each engine has its own version of that crate, and compiles this file against it.

use std::{
    f32::consts::{PI, TAU},
    sync::Arc,
};

use super::parry::{
    math::Pose,
    query::PointQuery,
    shape::{FeatureId, SharedShape, TypedShape},
    transformation::try_convex_hull,
};
use crate::physics::{PartKind, Shape, Solid};
use bevy::{
    math::{Affine3A, bounding::Aabb3d},
    prelude::*,
};

/// The facets round a curved shape.
const SIDES: u32 = 16;

impl Shape for SharedShape {
    fn convex(points: &[Vec3]) -> Option<Self> {
        let (vertices, triangles) = try_convex_hull(points).ok()?;
        Self::convex_mesh(vertices, &triangles)
    }

    fn joined(parts: Vec<Self>) -> Self {
        Self::compound(
            parts
                .into_iter()
                .map(|part| (Pose::IDENTITY, part))
                .collect(),
        )
    }

    fn id(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    fn is_shared(&self) -> bool {
        Arc::strong_count(&self.0) > 1
    }

    fn is_ball(&self) -> bool {
        self.as_ball().is_some()
    }

    fn bounds(&self, pose: Isometry3d) -> Aabb3d {
        let bounds = self.compute_aabb(&Pose::from_parts(pose.translation.into(), pose.rotation));
        Aabb3d {
            min: bounds.mins.into(),
            max: bounds.maxs.into(),
        }
    }

    fn solid(&self) -> Option<Solid> {
        let curved = |facets| Solid::Faceted(facets, self.mass_properties(1.0).mass());
        Some(match self.as_typed_shape() {
            TypedShape::Cuboid(cuboid) => Solid::Polyhedron(cuboid.to_trimesh()),
            TypedShape::ConvexPolyhedron(convex) => Solid::Polyhedron(convex.to_trimesh()),
            TypedShape::Voxels(voxels) => Solid::Polyhedron(voxels.to_trimesh()),
            TypedShape::Ball(ball) => curved(ball.to_trimesh(SIDES, SIDES / 2)),
            TypedShape::Capsule(capsule) => curved(capsule.to_trimesh(SIDES, SIDES / 2)),
            TypedShape::Cylinder(cylinder) => curved(cylinder.to_trimesh(2 * SIDES)),
            TypedShape::Cone(cone) => curved(cone.to_trimesh(2 * SIDES)),
            TypedShape::TriMesh(mesh) => {
                Solid::Mesh((mesh.vertices().to_vec(), mesh.indices().to_vec()))
            }
            TypedShape::Compound(compound) => {
                let parts = compound.shapes().iter().filter_map(|(pose, part)| {
                    Some((
                        Affine3A::from_rotation_translation(pose.rotation, pose.translation),
                        part.solid()?,
                    ))
                });
                Solid::Compound(parts.collect())
            }
            TypedShape::Segment(_) | TypedShape::Triangle(_) => return None,
            // This leaves the rounded shapes, and any other that is convex.
            _ => Solid::Polyhedron(try_convex_hull(&support_points(self)?).ok()?),
        })
    }
}

/// The furthest point of a convex shape in many directions. None lies along an axis, where a whole face would tie.
fn support_points(shape: &SharedShape) -> Option<Vec<Vec3>> {
    let convex = shape.as_support_map()?;
    let tilts = [0.01, 0.17, 0.33, 0.49, 0.51, 0.67, 0.83, 0.99];
    let turns = (0..SIDES)
        .map(|side| (side / 4) as f32 / 4.0 + [0.005, 0.085, 0.165, 0.245][side as usize % 4]);
    let directions = turns.flat_map(|turn| {
        tilts.map(|tilt| {
            Quat::from_rotation_y(turn * TAU) * Quat::from_rotation_z(tilt * PI) * Vec3::Y
        })
    });
    Some(
        directions
            .map(|direction| convex.local_support_point(direction))
            .collect(),
    )
}

/// How many parts a mesh or a height field has.
pub(super) fn parts(shape: &SharedShape) -> Option<(usize, PartKind)> {
    match shape.as_typed_shape() {
        TypedShape::TriMesh(mesh) => Some((mesh.num_triangles(), PartKind::Triangles)),
        TypedShape::HeightField(field) => Some((field.nrows() * field.ncols(), PartKind::Cells)),
        _ => None,
    }
}

/// The number of the part that is nearest to a point in the shape's own space.
#[inline]
pub(super) fn part_at(shape: &SharedShape, point: Vec3) -> Option<usize> {
    match shape.as_typed_shape() {
        TypedShape::HeightField(field) => {
            let (row, column) = field.closest_cell_at_point(point);
            Some(row + column * field.nrows())
        }
        TypedShape::TriMesh(mesh) => match mesh.project_local_point_and_get_feature(point).1 {
            FeatureId::Face(triangle) => Some(triangle as usize),
            _ => None,
        },
        _ => None,
    }
}
