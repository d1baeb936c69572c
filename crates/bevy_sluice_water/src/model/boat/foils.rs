//! Lift and drag, and the limit that keeps a tick of them from overshooting.

use std::f32::consts::{PI, TAU};

use bevy::prelude::*;
use bevy_sluice_core::physics::BodyState;

use crate::{Foil, FoilKind, model::smoothstep};

/// The drag coefficients with no lift: of a smooth fin, and of a sail with its mast and rigging.
const FIN_DRAG: f32 = 0.01;
const SAIL_DRAG: f32 = 0.045;

/// The coefficient of a flat plate that stands square to the flow.
const PLATE: f32 = 1.25;

/// Oswald's factor: how near the lift is to the ideal spread along the span.
const SPAN_EFFICIENCY: f32 = 0.9;

/// The lift coefficient that the belly of a sail adds.
const CAMBER_LIFT: f32 = 0.45;

/// The angle of attack at which a sail drives best, and the nearest that its sheet hauls it to the keel, in radians.
const BEST_ATTACK: f32 = 0.3;
const CLOSE_HAULED: f32 = 0.14;

/// A push of twice the size that takes out the most energy would take out none.
const NO_GAIN: f32 = 1.9;

/// The most of the limit that air may use, which leaves the rest to water.
const AIR_SHARE: f32 = 0.5;

/// A foil's axes in the world.
#[derive(Clone, Copy)]
pub(crate) struct FoilPose {
    /// How far it is turned on its mount.
    pub angle: f32,
    forward: Vec3A,
    normal: Vec3A,
    span: Vec3A,
}

/// The water or the air round a part of a foil.
pub(crate) struct Stream {
    pub density: f32,
    pub velocity: Vec3A,
    /// The share of the foil that is in it, and that part's middle from the centre of mass.
    pub share: f32,
    pub arm: Vec3A,
}

#[derive(Clone, Copy)]
pub(crate) struct FoilPush {
    pub arm: Vec3A,
    pub force: Vec3A,
    /// The sum of these over a body must stay under 1, or a tick overshoots.
    load: f32,
    is_air: bool,
}

impl FoilPose {
    /// `through_air` is its velocity, by which a sail swings.
    pub fn new(foil: &Foil, mount: Quat, through_air: Vec3A) -> Self {
        let wind = mount.inverse() * through_air;
        let bearing = ops::atan2(-wind.x, -wind.z);
        let swung = |wanted: f32| {
            wanted
                .min(bearing.abs())
                .min(foil.angle.abs())
                .copysign(bearing)
        };
        let angle = match foil.kind {
            FoilKind::Fin | FoilKind::Planing => foil.angle,
            FoilKind::Sail => swung((bearing.abs() - BEST_ATTACK).max(CLOSE_HAULED)),
            FoilKind::SheetedSail => swung(PI),
        };
        let [span, normal] = match foil.kind {
            FoilKind::Planing => [Vec3A::X, Vec3A::Y],
            _ => [Vec3A::Y, Vec3A::X],
        };
        let turn = mount * Quat::from_axis_angle(span.into(), angle);
        Self {
            angle,
            forward: turn * Vec3A::NEG_Z,
            normal: turn * normal,
            span: turn * span,
        }
    }

    /// From its middle to its upper edge. It counts as a tenth of its chord thick, so that a level one goes under smoothly.
    pub fn rise(&self, foil: &Foil) -> Vec3A {
        let chord = (foil.area / foil.aspect_ratio).sqrt();
        let edges = [self.forward * chord, self.span * chord * foil.aspect_ratio];
        let height = (edges[0].y.abs() + edges[1].y.abs())
            .max(0.1 * chord)
            .max(1e-6);
        let uphill = (edges[0] * edges[0].y + edges[1] * edges[1].y) / height;
        // A sail's middle lies low in it, and a game places it only roughly. It is wet only in a knockdown.
        let is_sail = matches!(foil.kind, FoilKind::Sail | FoilKind::SheetedSail);
        uphill.with_y(height) * if is_sail { 0.1 } else { 0.5 }
    }

    /// The offset of each part that meets the water by itself, and its share of the whole.
    ///
    /// A planing bottom has a front and a back. As one point it would not damp the pitching, and the boat would leap.
    pub fn parts(&self, foil: &Foil) -> impl Iterator<Item = (Vec3A, f32)> + use<> {
        let along: &[f32] = if foil.kind == FoilKind::Planing {
            &[-0.35, 0.35]
        } else {
            &[0.0]
        };
        let chord = self.forward * (foil.area / foil.aspect_ratio).sqrt();
        along
            .iter()
            .map(move |&share| (chord * share, (along.len() as f32).recip()))
    }

    pub fn push(
        &self,
        foil: &Foil,
        stream: Stream,
        body: &BodyState,
        step: f32,
    ) -> Option<FoilPush> {
        let Stream { arm, density, .. } = stream;
        let velocity = body.motion.velocity + body.motion.spin.cross(arm) - stream.velocity;
        let (ahead, aside) = (velocity.dot(self.forward), velocity.dot(self.normal));
        let speed = (ahead * ahead + aside * aside).sqrt().max(1e-6);
        let is_lee = foil.kind == FoilKind::Planing && aside > 0.0;
        let [lift, drag] = coefficients(foil, aside.abs() / speed, ahead.abs() / speed);
        // Both are the speed long, and lift is square to the flow.
        let with_flow = self.forward * ahead + self.normal * aside;
        let across_flow = (self.normal * ahead - self.forward * aside) * (ahead * aside).signum();
        let half_mass = 0.5 * density * foil.area * stream.share;
        let pressure = (across_flow * lift + with_flow * drag) * if is_lee { 0.0 } else { speed };
        let skin = skin_drag(foil) * velocity.length();
        let force = -(pressure + velocity * skin) * half_mass;

        let yielding = |way: Vec3A| {
            let lever = arm.cross(way);
            step * (way.length_squared() / body.mass + lever.dot(body.inverse_inertia * lever))
        };
        let stiffness = half_mass * speed * lift_slope(foil).max(PLATE);
        let power = -force.dot(velocity);
        let load = (stiffness * yielding(self.normal)).max(yielding(force) / power / NO_GAIN);
        (power > 0.0 && load.is_finite() && force.is_finite()).then_some(FoilPush {
            arm,
            force,
            load,
            is_air: density < 10.0,
        })
    }
}

/// Scales one body's pushes so that together they add no energy. Those that a tick can take stay as they are.
pub(crate) fn limit_pushes<T>(pushes: &mut [(T, FoilPush)]) {
    let load_of = |is_air: bool| -> f32 {
        let loads = pushes.iter().filter(|(_, push)| push.is_air == is_air);
        loads.map(|(_, push)| push.load).sum()
    };
    let (air, water) = (load_of(true), load_of(false));
    let scales = [(1.0 - air.min(AIR_SHARE)) / water, AIR_SHARE / air];
    for (_, push) in pushes {
        push.force *= scales[usize::from(push.is_air)].min(1.0);
    }
}

fn skin_drag(foil: &Foil) -> f32 {
    match foil.kind {
        FoilKind::Fin => FIN_DRAG,
        FoilKind::Sail | FoilKind::SheetedSail => SAIL_DRAG,
        // The hull has that friction already.
        FoilKind::Planing => 0.1 * FIN_DRAG,
    }
}

/// The lift coefficient for each radian of attack, by Prandtl's lifting line.
fn lift_slope(foil: &Foil) -> f32 {
    TAU * foil.aspect_ratio / (foil.aspect_ratio + 2.0)
}

/// Of lift and of drag, by the sine and cosine of an angle of attack from 0 to 90°. Friction is not in them.
fn coefficients(foil: &Foil, sine: f32, cosine: f32) -> [f32; 2] {
    let mut lift = lift_slope(foil) * sine * cosine;
    let mut stalls_from = (0.2 + 0.2 / foil.aspect_ratio).min(0.6);
    match foil.kind {
        FoilKind::Fin => {}
        FoilKind::Planing => {
            // With air over it, only the underside's half of the lift is left.
            let normal = 0.5 * lift + PLATE * sine * sine;
            return [normal * cosine, normal * sine];
        }
        FoilKind::Sail | FoilKind::SheetedSail => {
            // Cloth flaps until the wind fills it.
            lift = (lift + CAMBER_LIFT) * smoothstep(0.04, 0.2, sine);
            stalls_from += 0.1;
        }
    }
    let attached = vec2(
        lift,
        lift * lift / (PI * foil.aspect_ratio * SPAN_EFFICIENCY),
    );
    let stalled = vec2(cosine, sine) * PLATE * sine / (0.56 + 0.44 * sine);
    attached
        .lerp(stalled, smoothstep(stalls_from, stalls_from + 0.2, sine))
        .into()
}

#[cfg(test)]
mod tests {
    use bevy_sluice_core::physics::{BodyKind, BodyMotion};
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    /// Its radius of gyration is 1 m.
    fn body(mass: f32, velocity: Vec3A, spin: Vec3A) -> BodyState {
        BodyState {
            kind: BodyKind::Dynamic,
            is_enabled: true,
            is_asleep: false,
            pose: default(),
            motion: BodyMotion {
                velocity,
                spin,
                ..default()
            },
            mass,
            inverse_inertia: Mat3A::IDENTITY / mass,
            gravity: Vec3::ZERO,
        }
    }

    fn push_in(
        density: f32,
        foil: &Foil,
        mount: Quat,
        arm: Vec3A,
        body: &BodyState,
        step: f32,
    ) -> Option<FoilPush> {
        let stream = Stream {
            density,
            velocity: Vec3A::ZERO,
            share: 1.0,
            arm,
        };
        FoilPose::new(foil, mount, body.motion.velocity).push(foil, stream, body, step)
    }

    #[test]
    fn a_fin_has_the_lift_of_a_lifting_line_and_stalls_to_a_plate() {
        let coefficients = |degrees: f32| {
            let foil = Foil::fin(2.0)
                .with_aspect_ratio(6.0)
                .with_angle(degrees.to_radians());
            let body = body(1e9, Vec3A::NEG_Z, Vec3A::ZERO);
            push_in(1000.0, &foil, Quat::IDENTITY, Vec3A::ZERO, &body, 0.01)
                .unwrap()
                .force
                / 1000.0
        };
        // 2π · 6/8 for each radian, toward the side that the leading edge is turned to.
        assert!((coefficients(5.0).x + 0.411).abs() < 0.01);
        assert!((15.0..30.0).contains(&(-coefficients(5.0).x / coefficients(5.0).z)));
        assert!(coefficients(30.0).x.abs() < 0.8 * coefficients(14.0).x.abs());
        assert!(coefficients(90.0).abs_diff_eq(Vec3A::Z * 1.2, 0.1));
    }

    fn vector(most: f32) -> impl Strategy<Value = Vec3A> {
        [-most..most, -most..most, -most..most].prop_map(Vec3A::from)
    }

    fn foil() -> impl Strategy<Value = Foil> {
        (0..4_usize, -3.0..4.0_f32, 0.05..50.0_f32, -TAU..TAU).prop_map(
            |(kind, area, ratio, angle)| {
                let make = [Foil::fin, Foil::sail, Foil::sheeted_sail, Foil::planing][kind];
                make(ops::powf(10.0, area))
                    .with_aspect_ratio(ratio)
                    .with_angle(angle)
            },
        )
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 4000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..default() })]

        #[test]
        fn no_set_of_foils_adds_energy(
            foils in prop::collection::vec((foil(), vector(3.0), vector(5.0), any::<bool>()), 1..5),
            (mass, speed, rate) in (-1.0..7.0_f32, -3.0..3.0_f32, 30.0..240.0_f32),
            (velocity, spin) in (vector(1.0), vector(0.1)),
        ) {
            let [mass, speed] = [mass, speed].map(|power| ops::powf(10.0, power));
            let body = body(mass, velocity * speed, spin * speed);
            let mut pushes = Vec::new();
            for (foil, turn, arm, is_wet) in foils {
                let (density, turn) = (if is_wet { 1025.0 } else { 1.225 }, Quat::from_scaled_axis(turn.into()));
                pushes.extend(push_in(density, &foil, turn, arm, &body, rate.recip()).map(|push| ((), push)));
            }
            limit_pushes(&mut pushes);
            let BodyMotion { mut velocity, mut spin, .. } = body.motion;
            let before = velocity.length_squared() + spin.length_squared();
            for ((), push) in pushes {
                velocity += push.force / (mass * rate);
                spin += push.arm.cross(push.force) / (mass * rate);
            }
            prop_assert!(velocity.length_squared() + spin.length_squared() <= before * (1.0 + 1e-5));
        }
    }
}
