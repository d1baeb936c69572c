//! The suite on Avian.

#[path = "../suite/mod.rs"]
mod suite;

use sluice_engines::avian::*;
