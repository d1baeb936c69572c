//! The four plugins together, with no renderer.

mod bridges;
mod formats;
mod group;
mod limits;
mod order;
mod settings;
mod snapshots;
mod yard;
