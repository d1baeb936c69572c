//! What makes a boat: its lines, its foils, and the water in it.

mod flooding;
mod foils;
mod lines;
mod rim;
mod solids;

pub(crate) use flooding::Opening;
pub(crate) use foils::{FoilPose, FoilPush, Stream, limit_pushes};
pub(crate) use lines::Lines;
