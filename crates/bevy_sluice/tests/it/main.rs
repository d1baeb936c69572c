//! The four plugins together, with no renderer.

#![allow(
    clippy::duplicate_mod,
    reason = "the suite is compiled once for each engine"
)]

#[cfg(feature = "avian")]
mod avian;
mod clock;
mod formats;
mod group;
mod large_worlds;
mod layout;
mod limits;
mod mistakes;
mod order;
mod pinned;
mod rapier;
mod same_names;
mod settings;
mod snapshots;

use rapier::suite::yard;
