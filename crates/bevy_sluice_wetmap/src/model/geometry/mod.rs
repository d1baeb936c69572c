//! A mesh's triangles, where they are in the world, and searches among them.

mod bvh;
mod pose;
mod triangle;
mod triangle_mesh;

pub(crate) use bvh::Bounds;
pub(super) use pose::SurfacePoint;
pub(crate) use pose::{Placed, Pose};
pub(super) use triangle::{
    Facet, along_segment, area_within, nearest_on_triangle, normal_of, ray_distance,
};
pub(crate) use triangle_mesh::TriangleMesh;
