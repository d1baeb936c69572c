//! The four plugins together, with no renderer.

mod bridges;
mod checkpoints;
mod clock;
mod formats;
mod group;
mod interpolation;
mod large_worlds;
mod layout;
mod limits;
mod mistakes;
mod order;
mod own_rapier;
mod pinned;
mod same_names;
mod settings;
mod snapshots;
mod yard;
