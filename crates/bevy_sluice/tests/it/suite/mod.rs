//! What holds on every physics engine.

mod bridges;
mod checkpoints;
mod interpolation;
mod origin;
mod snapshots;
pub mod yard;

use super::*;
use yard::*;
