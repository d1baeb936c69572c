//! The same words for Rapier and for Avian, so that one suite of tests runs on each.
//!
//! A test program compiles its `suite` folder twice, once under the names of each module here.

#![allow(
    clippy::duplicate_mod,
    reason = "that is how one file serves both engines"
)]
#![allow(missing_docs, reason = "most names are an engine's own")]

pub mod avian;
pub mod rapier;
