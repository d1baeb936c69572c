//! The suite on Rapier, and what only Rapier has.

mod own;
#[path = "../suite/mod.rs"]
pub mod suite;

use sluice_engines::rapier::*;
