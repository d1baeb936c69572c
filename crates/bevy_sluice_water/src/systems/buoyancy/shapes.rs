//! The hull of each of Rapier's shapes.

use std::{
    f32::consts::{PI, TAU},
    sync::Arc,
};

use bevy::{math::Affine3A, platform::collections::HashMap, prelude::*};
use bevy_rapier3d::{
    parry::{
        shape::{Shape, SharedShape, TypedShape},
        transformation::try_convex_hull,
    },
    rapier::math::Pose,
};

use crate::model::Hull;

/// Facets round a curved shape.
const SIDES: u32 = 16;

/// Ticks between sweeps for shapes that no collider has any more.
const SWEEP_TICKS: u64 = 64;

/// By the shape's address, which holding the shape keeps from being used again.
#[derive(Default)]
pub(super) struct Hulls(HashMap<usize, (SharedShape, Option<Hull>)>);

impl Hulls {
    /// `None` for a shape that holds no volume.
    pub fn of(&mut self, shape: &SharedShape) -> Option<&Hull> {
        let make = || {
            let hull =
                hull_of(&*shape.0).filter(|hull| hull.volume > 0.0 && hull.volume.is_finite());
            (shape.clone(), hull.map(Hull::refined))
        };
        self.0
            .entry(Arc::as_ptr(&shape.0).addr())
            .or_insert_with(make)
            .1
            .as_ref()
    }

    pub fn sweep(&mut self, tick: u64) {
        if tick.is_multiple_of(SWEEP_TICKS) {
            self.0
                .retain(|_, (shape, _)| Arc::strong_count(&shape.0) > 1);
        }
    }
}

pub(super) fn affine(pose: &Pose) -> Affine3A {
    Affine3A::from_rotation_translation(pose.rotation, pose.translation)
}

fn hull_of(shape: &dyn Shape) -> Option<Hull> {
    let exact =
        |(vertices, triangles): (Vec<Vec3>, Vec<[u32; 3]>)| Hull::new(&vertices, &triangles);
    let curved = |facets| exact(facets).swollen_to(shape.mass_properties(1.0).mass());
    Some(match shape.as_typed_shape() {
        TypedShape::Cuboid(cuboid) => exact(cuboid.to_trimesh()),
        TypedShape::ConvexPolyhedron(convex) => exact(convex.to_trimesh()),
        TypedShape::Voxels(voxels) => exact(voxels.to_trimesh()),
        TypedShape::Ball(ball) => curved(ball.to_trimesh(SIDES, SIDES / 2)),
        TypedShape::Capsule(capsule) => curved(capsule.to_trimesh(SIDES, SIDES / 2)),
        TypedShape::Cylinder(cylinder) => curved(cylinder.to_trimesh(2 * SIDES)),
        TypedShape::Cone(cone) => curved(cone.to_trimesh(2 * SIDES)),
        TypedShape::TriMesh(mesh) if Hull::is_closed(mesh.vertices(), mesh.indices()) => {
            Hull::new(mesh.vertices(), mesh.indices())
        }
        TypedShape::Compound(compound) => {
            let parts = compound.shapes().iter();
            Hull::joined(parts.filter_map(|(pose, part)| Some((affine(pose), hull_of(&*part.0)?))))
        }
        TypedShape::Segment(_) | TypedShape::Triangle(_) => return None,
        // The rounded shapes, and any other that is convex.
        _ => exact(try_convex_hull(&furthest_points(shape)?).ok()?),
    })
}

/// No direction lies along an axis, where a whole face would tie.
fn furthest_points(shape: &dyn Shape) -> Option<Vec<Vec3>> {
    let convex = shape.as_support_map()?;
    let tilts = [0.01, 0.17, 0.33, 0.49, 0.51, 0.67, 0.83, 0.99];
    let turns = (0..SIDES)
        .map(|side| (side / 4) as f32 / 4.0 + [0.005, 0.085, 0.165, 0.245][side as usize % 4]);
    let ways = turns.flat_map(|turn| {
        tilts.map(|tilt| {
            Quat::from_rotation_y(turn * TAU) * Quat::from_rotation_z(tilt * PI) * Vec3::Y
        })
    });
    Some(ways.map(|way| convex.local_support_point(way)).collect())
}
