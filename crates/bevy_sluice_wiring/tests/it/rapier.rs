//! The suite on Rapier.

#[path = "physics.rs"]
mod suite;

use sluice_engines::rapier::*;
