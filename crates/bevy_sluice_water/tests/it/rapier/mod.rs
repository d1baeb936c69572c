//! The suite on Rapier, and what only Rapier has.

mod characters;
mod cost;
#[path = "../suite/mod.rs"]
mod suite;

use sluice_engines::rapier::*;
