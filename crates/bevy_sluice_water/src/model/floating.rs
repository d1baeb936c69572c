//! Turns the water's forces into a push that one tick can take, and tells when a body may sleep.

use bevy::prelude::*;

use bevy_sluice_core::physics::BodyMotion;

use super::{HydroForces, WaterContext};

/// The share of the displaced water that a body has to move along with itself.
const ADDED_MASS: f32 = 0.5;

/// The most that a load counts for, in m/s per tick. If a load is suddenly lifted, the push that bore it lasts one tick more.
const MOST_SPEED_FROM_LOAD: f32 = 3.0;

/// A floating body is at rest below this speed in m/s, and while its forces hold within this share of its weight.
const RESTING_SPEED: f32 = 0.003;
const RESTING_FORCE: f32 = 0.001;

/// A body that the ground bears is disturbed only by this share of what it bears.
const DISLODGING_FORCE: f32 = 0.25;

#[derive(Clone, Copy)]
pub(crate) struct FloatingBody {
    pub motion: BodyMotion,
    pub mass: f32,
    pub inverse_inertia: Mat3A,
    pub weight: Vec3A,
    /// The radius of a sphere round it, in metres.
    pub radius: f32,
    pub is_asleep: bool,
}

/// What a body in water remembers from tick to tick.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct RestState {
    /// The velocity that weight and water alone would have given it by now.
    expected: Option<Vec3A>,
    /// The force of all else on the last tick that it ran: contacts, joints and the game.
    load: Vec3A,
    /// The force of weight and water, and the water's torque, when they last changed.
    steady: [Vec3A; 2],
}

impl RestState {
    /// Whether nothing but the water holds it up or down.
    pub fn is_floating(&self, weight: f32) -> bool {
        self.load.y.abs() < 0.2 * weight
    }

    /// Call it before `push`. An engine's own test would stop a body short of its waterline, or in a slow current.
    pub fn is_disturbed(&mut self, body: &FloatingBody, forces: &HydroForces, step: f32) -> bool {
        if let Some(expected) = self.expected.take().filter(|_| !body.is_asleep) {
            let load = (body.motion.velocity - expected).clamp_length_max(MOST_SPEED_FROM_LOAD);
            self.load = load * (body.mass / step);
        }
        let weight = body.weight.length();
        let is_aground = self.load.y > 0.05 * weight;
        let tolerance = if is_aground {
            DISLODGING_FORCE * self.load.y
        } else {
            RESTING_FORCE * weight
        };
        let change = (forces.force + body.weight).distance(self.steady[0])
            + forces.torque.distance(self.steady[1]) / body.radius;
        if change > tolerance {
            self.steady = [forces.force + body.weight, forces.torque];
            return true;
        }
        let speed = body.motion.velocity.length() + body.motion.spin.length() * body.radius;
        !is_aground && speed.max(forces.fastest) > RESTING_SPEED
    }

    /// The force and torque to apply for this tick.
    ///
    /// The water is stiff for a light or thin body, so this is an implicit step: the body answers as if it
    /// were heavier. The load is counted in, which leaves every balance of forces exact.
    pub fn push(
        &mut self,
        body: &FloatingBody,
        forces: &HydroForces,
        context: WaterContext,
    ) -> [Vec3A; 2] {
        // A body that floats freely has enough mass of its own.
        let added_mass =
            (ADDED_MASS * context.surface.profile.density * forces.displaced - body.mass).max(0.0)
                + forces.carried;
        let per_area =
            forces.resistance * context.step + added_mass / forces.area.max(f32::MIN_POSITIVE);
        let others = body.weight + self.load;
        let force = (forces.force + others) / (1.0 + per_area * forces.area / body.mass) - others;
        let torque = (Mat3A::IDENTITY
            + (forces.levers * per_area + forces.spin_friction * context.step)
                * body.inverse_inertia)
            .inverse()
            * forces.torque;
        if !(force.is_finite() && torque.is_finite()) {
            return [Vec3A::ZERO; 2];
        }
        self.expected =
            Some(body.motion.velocity + (force + body.weight) * (context.step / body.mass));
        [force, torque]
    }
}
