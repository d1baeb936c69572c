//! The four plugins together, with no renderer.

mod bridges;
mod formats;
mod group;
mod large_worlds;
mod layout;
mod limits;
mod mistakes;
mod order;
mod pinned;
mod same_names;
mod settings;
mod snapshots;
mod yard;
