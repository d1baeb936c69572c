//! The suite on Avian.

#[path = "physics.rs"]
mod suite;

use sluice_engines::avian::*;
