//! Materials, measured on bodies that Rapier simulates.

mod characters;
mod combine;
mod cost;
mod edits;
mod hooks;
mod impacts;
mod library;
mod maps;
mod modifiers;
mod precedence;
mod properties;
mod rig;
