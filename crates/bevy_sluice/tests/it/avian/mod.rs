//! The suite on Avian, and what only Avian has.

mod own;
mod state;
#[path = "../suite/mod.rs"]
mod suite;

use sluice_engines::avian::*;
