//! The four plugins together, with no renderer.

mod bridges;
mod formats;
mod group;
mod large_worlds;
mod limits;
mod mistakes;
mod namesakes;
mod order;
mod pinned;
mod settings;
mod snapshots;
mod yard;
