//! Rolling resistance, which neither engine has: a torque against the turning, from the contact's force.

use bevy::prelude::*;

/// A body that rolls on another.
pub(crate) struct Roller {
    /// From its centre of mass to the contact.
    pub arm: Vec3,
    pub normal: Vec3,
    /// Its angular velocity against the other's.
    pub spin: Vec3,
    pub mass: f32,
}

impl Roller {
    /// The least spin that counts, in radians a second. A body that turns more slowly is not looked at.
    pub const STILL: f32 = 1e-3;

    /// The angular impulse on it. `drag` is the rolling resistance times the contact's impulse in one tick.
    pub fn impulse(&self, drag: f32, inverse_inertia: impl FnOnce(Vec3) -> Vec3) -> Option<Vec3> {
        let radius = self.arm.dot(self.normal).abs();
        let (axis, speed) = self.spin.normalize_and_length();
        let give = axis.dot(inverse_inertia(axis));
        // To stop a body that rolls, the torque must also stop its mass, which it reaches through friction.
        let inertia =
            give.recip() + self.mass * radius * radius * axis.cross(self.normal).length_squared();
        let impulse = (drag * radius).min(inertia * speed);
        (impulse > 0.0 && give > 0.0).then(|| -axis * impulse)
    }
}
