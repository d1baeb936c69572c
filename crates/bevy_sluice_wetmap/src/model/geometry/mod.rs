//! A mesh's triangles, where they are in the world, and searches among them.

mod bvh;
mod pose;
mod surface;
mod triangle;

pub(super) use bvh::Bounds;
pub(super) use pose::Contact;
pub(crate) use pose::{Placed, Pose};
pub(super) use surface::Surface;
pub(super) use triangle::{Facet, along_segment, nearest_on_triangle, normal_of};
