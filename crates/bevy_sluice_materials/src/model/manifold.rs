//! The coefficients of contact points that share a normal.

use bevy::prelude::*;

use super::{Combined, Side, Table};

/// The speed from which a contact slips, in m/s. Slower than this a contact counts as holding, since the solver leaves one at rest a little noise.
const SLIP_SPEED: f32 = 0.05;

/// What the solver is to use.
pub(crate) struct Coefficients {
    pub friction: f32,
    pub restitution: f32,
    /// The velocity of the first surface against the second's, as conveyors.
    pub belt: Vec3,
}

impl Table {
    /// An engine has one friction for a whole manifold, so where its points lie on different surfaces it gets their mean.
    ///
    /// The normal points from the first side to the second. `motion` is called only if speeds matter. It gives the velocity
    /// of the first body's point against the second's.
    #[inline]
    pub fn coefficients<Velocity: Fn(Vec3) -> Vec3>(
        &self,
        sides: [Side; 2],
        normal: Vec3,
        points: impl ExactSizeIterator<Item = Vec3> + Clone,
        motion: impl FnOnce() -> Velocity,
    ) -> Coefficients {
        let count = points.len();
        // Sliding and static friction, restitution and threshold.
        let figures = |combined: Combined| {
            Vec4::new(
                combined.friction,
                combined.static_friction,
                combined.restitution,
                combined.bounce_threshold,
            )
        };
        let (mean, belt) = if self.varies(sides) {
            let (mut sum, mut belt) = (Vec4::ZERO, Vec3::ZERO);
            for point in points.clone() {
                let surfaces = [sides[0].at(point), sides[1].at(point)];
                sum += figures(self.combine(sides, surfaces, point));
                belt += sides[0].belt(surfaces[0]) - sides[1].belt(surfaces[1]);
            }
            (
                sum / count as f32,
                belt.reject_from_normalized(normal) / count as f32,
            )
        } else {
            let [one, other] = [&sides[0].entry.whole, &sides[1].entry.whole];
            let belt = sides[0].belt(one) - sides[1].belt(other);
            (
                figures(Combined::new(one, other, &self.priority, [1.0; 2])),
                belt.reject_from_normalized(normal),
            )
        };
        let [mut friction, holding, mut restitution, threshold] = mean.to_array();
        let is_threshold_felt = restitution > 0.0 && threshold > 0.0;
        if holding > friction || is_threshold_felt {
            let velocity_at = motion();
            let velocity = velocity_at(points.clone().sum::<Vec3>() / count as f32) + belt;
            let is_holding = |velocity: Vec3| {
                velocity.reject_from_normalized(normal).length_squared() < SLIP_SPEED * SLIP_SPEED
            };
            // The middle of a spinning body stands still, and its corners do not.
            if is_holding(velocity)
                && points
                    .take(1)
                    .all(|corner| is_holding(velocity_at(corner) + belt))
            {
                friction = holding;
            }
            if is_threshold_felt && velocity.dot(normal) < threshold {
                restitution = 0.0;
            }
        }
        Coefficients {
            friction,
            restitution,
            belt,
        }
    }
}
