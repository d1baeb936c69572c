//! What one source says of a surface, and what the library says of a pair.

use bevy::prelude::*;

use crate::PhysicsMaterial;

/// More than this of any property changes nothing, and its square must stay finite in the solver.
pub(crate) const MAX_VALUE: f32 = 1e9;

/// What one source says.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Layer {
    pub material: Option<PhysicsMaterial>,
    pub static_friction: Option<f32>,
    pub rolling_resistance: Option<f32>,
    pub velocity: Option<Vec3>,
    pub bounce_threshold: Option<f32>,
}

/// Values for two named surfaces, in place of the combined ones.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Pair {
    pub friction: Option<f32>,
    pub static_friction: Option<f32>,
    pub restitution: Option<f32>,
    pub rolling_resistance: Option<f32>,
}
