//! Materials, measured on bodies that each engine simulates.

#![allow(
    clippy::duplicate_mod,
    reason = "the suite is compiled once for each engine"
)]

#[cfg(feature = "avian")]
mod avian;
mod files;
mod rapier;
