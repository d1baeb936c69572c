//! Rigid bodies and characters, and the forces on them.

use bevy::prelude::*;

use super::PosedShape;

/// How a body moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BodyKind {
    /// Forces move it.
    Dynamic,
    /// The game moves it.
    Kinematic,
    /// Nothing moves it.
    Fixed,
}

/// A body's velocities, in the world.
#[derive(Clone, Copy, Debug, Default)]
pub struct Velocities {
    /// The velocity of the centre of mass, in m/s.
    pub linear: Vec3,
    /// The angular velocity, in radians a second.
    pub angular: Vec3,
}

/// Where a body is and how it moves, in the world.
#[derive(Clone, Copy, Debug, Default)]
pub struct BodyMotion {
    /// The centre of mass.
    pub centre: Vec3A,
    /// The velocity of that centre, in m/s.
    pub velocity: Vec3A,
    /// The angular velocity, in radians a second.
    pub spin: Vec3A,
}

/// A body just before the step.
#[derive(Clone, Copy, Debug)]
pub struct BodyState {
    /// How it moves.
    pub kind: BodyKind,
    /// Whether it takes part in the simulation.
    pub is_enabled: bool,
    /// Whether the engine has put it to sleep.
    pub is_asleep: bool,
    /// The place and the turn of its origin.
    pub pose: Isometry3d,
    /// Its centre of mass and its velocities.
    pub motion: BodyMotion,
    /// Its mass, in kg.
    pub mass: f32,
    /// The inverse of its inertia along the world's axes. A locked axis has 0.
    pub inverse_inertia: Mat3A,
    /// The acceleration that gravity gives it, its own scale included.
    pub gravity: Vec3,
}

/// A mass that is given, and not worked out from a shape. It is in the body's own axes.
#[derive(Clone, Copy, Debug)]
pub struct AuthoredMass {
    /// The mass, in kg.
    pub mass: f32,
    /// The centre of mass.
    pub centre: Vec3,
    /// The moments of inertia, in kg m².
    pub inertia: Vec3,
}

/// A dynamic ball to be spawned.
#[derive(Clone, Copy, Debug)]
pub struct Ball {
    /// Its radius, in metres.
    pub radius: f32,
    /// Its density, in kg/m³.
    pub density: f32,
    /// Its first velocity, in m/s.
    pub velocity: Vec3,
    /// What gravity is multiplied by for it.
    pub gravity_scale: f32,
}

/// Reads and pushes bodies, in [`PhysicsStage::Forces`](super::PhysicsStage::Forces).
pub trait Bodies<S: 'static> {
    /// A body's state. It is `None` for an entity that is no body, and while the engine is paused.
    fn state(&self, body: Entity) -> Option<BodyState>;

    /// A body's colliders, but for its sensors and those that are disabled.
    fn solids(&self, body: Entity) -> impl Iterator<Item = PosedShape<'_, S>> + Clone;

    /// The shape that a character moves with.
    fn character(&self, character: Entity) -> Option<PosedShape<'_, S>>;

    /// Adds a force at the centre of mass, and a torque, for the coming step only.
    fn push(&mut self, body: Entity, force: Vec3, torque: Vec3, wakes: bool);

    /// Wakes a body.
    fn wake(&mut self, body: Entity);
}
