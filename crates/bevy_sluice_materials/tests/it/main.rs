//! Materials, measured on bodies that Rapier simulates.

mod combine;
mod edits;
mod rig;
