//! What each collider is made of, and what two combine to. There is no `World` in it.

mod contact;
mod layers;
mod patches;
mod table;

pub(crate) use contact::Pair;
pub use contact::{Combined, Rule};
pub use layers::SurfaceProperties;
pub(crate) use layers::{Layer, MAX_VALUE};
pub(crate) use patches::{Patch, Patches};
pub(crate) use table::{Entry, Map, Side, Table, part_count};
