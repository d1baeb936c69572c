//! What a character stands on.

use bevy::prelude::*;

use crate::{Combined, SurfaceHit};

/// On every `KinematicCharacterController`: what it stood on at the end of the last tick.
///
/// A character on a conveyor is carried along by itself. How grip changes its walk is the game's to decide.
#[derive(Component, Clone, Debug, Default, PartialEq)]
pub struct Footing(pub(crate) Option<(SurfaceHit, Combined)>);

impl Footing {
    /// The surface under it. `None` in the air.
    pub fn ground(&self) -> Option<&SurfaceHit> {
        self.0.as_ref().map(|(ground, _)| ground)
    }

    /// What its own material and the ground's combine to, modifiers included. `None` in the air.
    pub fn grip(&self) -> Option<&Combined> {
        self.0.as_ref().map(|(_, grip)| grip)
    }
}
