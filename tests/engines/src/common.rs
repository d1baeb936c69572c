//! What is written alike for both engines. Sizes are half sizes.

use bevy::{app::Plugins, prelude::*};
use bevy_sluice_core::physics::Engine;

use super::{
    Collider, Physics, app_with_assets, moving,
    parry::{
        math::Pose,
        shape::{HeightFieldFlags, SharedShape, TriMeshFlags},
        utils::Array2,
    },
};

pub fn app<M>(plugins: impl Plugins<M>) -> App {
    app_with_assets("assets".as_ref(), plugins)
}

pub fn velocity(app: &App, body: Entity) -> Vec3 {
    Physics::velocities(app.world(), body).linear
}

pub fn spin(app: &App, body: Entity) -> Vec3 {
    Physics::velocities(app.world(), body).angular
}

pub fn is_asleep(app: &App, body: Entity) -> bool {
    Physics::is_asleep(app.world(), body)
}

pub fn moving_at(linear: Vec3) -> impl Bundle {
    moving(linear, Vec3::ZERO)
}

pub fn cuboid(x: f32, y: f32, z: f32) -> Collider {
    SharedShape::cuboid(x, y, z).into()
}

pub fn round_cuboid(half_side: f32, radius: f32) -> Collider {
    SharedShape::round_cuboid(half_side, half_side, half_side, radius).into()
}

pub fn ball(radius: f32) -> Collider {
    SharedShape::ball(radius).into()
}

pub fn capsule(half_height: f32, radius: f32) -> Collider {
    SharedShape::capsule_y(half_height, radius).into()
}

pub fn lying_capsule(half_length: f32, radius: f32) -> Collider {
    SharedShape::capsule_x(half_length, radius).into()
}

pub fn cylinder(half_height: f32, radius: f32) -> Collider {
    SharedShape::cylinder(half_height, radius).into()
}

pub fn cone(half_height: f32, radius: f32) -> Collider {
    SharedShape::cone(half_height, radius).into()
}

pub fn half_space() -> Collider {
    SharedShape::halfspace(Vec3::Y).into()
}

pub fn convex_hull(points: &[Vec3]) -> Collider {
    SharedShape::convex_hull(points).unwrap().into()
}

pub fn voxels(side: f32, places: &[IVec3]) -> Collider {
    SharedShape::voxels(Vec3::splat(side), places).into()
}

/// Boxes, each by its centre and its half size.
pub fn boxes(parts: &[(Vec3, Vec3)]) -> Collider {
    let parts = parts.iter().map(|&(centre, half)| {
        (
            Pose::from_translation(centre),
            SharedShape::cuboid(half.x, half.y, half.z),
        )
    });
    SharedShape::compound(parts.collect()).into()
}

pub fn trimesh(vertices: Vec<Vec3>, indices: Vec<[u32; 3]>) -> Collider {
    SharedShape::trimesh(vertices, indices).unwrap().into()
}

/// A mesh that things slide over without catching on its edges.
pub fn smooth_trimesh(vertices: Vec<Vec3>, indices: Vec<[u32; 3]>) -> Collider {
    SharedShape::trimesh_with_flags(vertices, indices, TriMeshFlags::FIX_INTERNAL_EDGES)
        .unwrap()
        .into()
}

/// A level height field of this whole size, with this many heights along Z and along X.
pub fn flat_field(rows: usize, columns: usize, size: Vec3) -> Collider {
    let heights = Array2::new(rows, columns, vec![0.0; rows * columns]);
    SharedShape::heightfield_with_flags(heights, size, HeightFieldFlags::FIX_INTERNAL_EDGES).into()
}
