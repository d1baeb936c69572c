//! What holds on every engine.

mod characters;
mod combine;
mod edits;
mod impacts;
mod library;
mod maps;
mod modifiers;
mod precedence;
mod properties;
mod rig;

use super::*;
pub use rig::*;
