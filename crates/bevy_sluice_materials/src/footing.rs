//! What a character stands on.

use bevy::prelude::*;

use crate::{Combined, SurfaceHit};

/// What a character stood on at the end of the last tick. Every `KinematicCharacterController` has one.
///
/// A character on a conveyor is carried along by itself. How grip changes its walk is the game's to decide.
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice_materials::*};
/// fn acceleration(footing: &Footing) -> f32 {
///     footing.grip().map_or(0.0, |grip| 9.81 * grip.static_friction)
/// }
/// ```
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
