//! What holds on every physics engine.

mod bridges;
mod checkpoints;
mod interpolation;
mod origin;
mod snapshots;
mod wet_levels;
pub mod yard;

use super::*;
use yard::*;
