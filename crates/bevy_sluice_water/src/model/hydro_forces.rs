//! The water's pressure and drag, summed over the wet part of a hull.

use bevy::{
    math::{Affine3A, Vec3Swizzles},
    prelude::*,
};

use bevy_sluice_core::physics::BodyMotion;

use super::{
    Hull, WaterSurface,
    footprint::Footprint,
    hull::clip,
    wakes::{WakeProbes, WakesNear},
};
use crate::Buoyancy;

/// To a hull of up to this radius the surface is a plane, since no wave under 4.5 m moves it.
const SMALL_RADIUS_M: f32 = 1.0;

/// A corner over dry ground is at least this many metres out of the water, however the ground was measured.
const DRY_CLEARANCE_M: f32 = 0.06;

/// The pressure on a face that meets the flow, and the suction on one that leaves it, over ½ρv² along its
/// normal. That gives drag coefficients of 1.05 for a cube and about 0.5 for a ball, as measured.
const PRESSURE: f32 = 0.8;
const SUCTION: f32 = 0.25;

/// The friction coefficient of a turbulent boundary layer.
const SKIN_FRICTION: f32 = 0.004;

/// A speed that is added to the drag, in m/s. Drag that goes with the square of the speed would never quite stop a body.
const VISCOUS_SPEED: f32 = 0.02;

/// Water follows a faired hull, which leaves this share of the pressure on a face that it glances off.
const FAIRED_PRESSURE: f32 = 0.5;

/// It slips under such a hull, which leaves this share on a side that it meets squarely. The grip must come from a keel.
const FAIRED_SIDE_PRESSURE: f32 = 0.1;

/// The added speed would be most of such a hull's drag, so it has halved by this many m/s.
const FAIRED_SPEED: f32 = 0.3;

/// Making waves costs a fast hull this share of the weight that it displaces, and half of that at this Froude number.
const WAVE_DRAG: f32 = 0.1;
const HUMP_FROUDE: f32 = 0.46;

/// The waves that a bobbing body makes carry off its energy. This gives a cube a damping ratio of a quarter.
const RADIATION: f32 = 0.35;

/// The water round one body.
#[derive(Clone, Copy)]
pub(crate) struct WaterContext<'a> {
    pub surface: &'a WaterSurface,
    /// The wakes of the other bodies.
    pub wakes: Option<WakesNear<'a>>,
    pub seconds: f64,
    /// The downward acceleration, in m/s².
    pub gravity: f32,
    /// The tick, in seconds.
    pub step: f32,
}

/// Room to work in.
#[derive(Default)]
pub(crate) struct Scratch {
    vertices: Vec<WetVertex>,
    probes: WakeProbes,
}

#[derive(Clone, Copy)]
struct WetVertex {
    /// The offset from the centre of mass.
    arm: Vec3A,
    current: Vec3A,
    /// The pressure, in metres of water. It is negative above the surface.
    head: f32,
}

/// Sums over all of a body's hulls. Torques are about its centre of mass.
#[derive(Clone, Copy)]
pub(crate) struct HydroForces {
    pub force: Vec3A,
    pub torque: Vec3A,
    /// The volumes in m³: under water, and in all.
    pub displaced: f32,
    pub volume: f32,
    /// The area that the surface cuts from it.
    pub waterplane: f32,
    /// The depth of the lowest point under the surface. It is negative in the air.
    pub depth: f32,
    /// The mass of the water inside it.
    pub(super) carried: f32,
    pub(super) area: f32,
    /// Each wet area times the square of its lever, by axis.
    pub(super) levers: Mat3A,
    /// The torque of friction per spin, which even a ball has.
    pub(super) spin_friction: Mat3A,
    /// The largest drag per area and speed.
    pub(super) resistance: f32,
    /// The greatest speed of a wet face through the water.
    pub(super) fastest: f32,
}

impl Default for HydroForces {
    fn default() -> Self {
        Self {
            force: Vec3A::ZERO,
            torque: Vec3A::ZERO,
            displaced: 0.0,
            volume: 0.0,
            waterplane: 0.0,
            depth: f32::MIN,
            carried: 0.0,
            area: 0.0,
            levers: Mat3A::ZERO,
            spin_friction: Mat3A::ZERO,
            resistance: 0.0,
            fastest: 0.0,
        }
    }
}

impl HydroForces {
    /// Adds the weight of water that lies inside, at `arm` from the centre of mass.
    pub fn carry(&mut self, mass: f32, arm: Vec3A, gravity: Vec3A) {
        self.carried += mass;
        self.force += gravity * mass;
        self.torque += arm.cross(gravity * mass);
    }

    pub fn add(
        &mut self,
        hull: &Hull,
        pose: Affine3A,
        tuning: Buoyancy,
        body: BodyMotion,
        context: WaterContext,
        scratch: &mut Scratch,
    ) {
        self.volume += hull.volume;
        let [shallowest, deepest] = immerse(hull, pose, body.centre, context, scratch);
        let vertices = &scratch.vertices;
        self.depth = self.depth.max(deepest);
        if deepest <= 0.0 {
            return;
        }
        // An even pressure all round cancels, and would drown the rest in rounding.
        let even = vertices
            .iter()
            .fold(f32::MAX, |least, vertex| least.min(vertex.head))
            .max(0.0);
        let thickness = 2.0 * hull.half_size.min_element();
        // The second term makes up for a force that is held for a whole tick.
        let radiation = RADIATION * (context.gravity.abs() * thickness).sqrt()
            + context.gravity.abs() * context.step / 2.0;
        let mut sums = Sums {
            body,
            is_faired: hull.is_faired,
            radiation: radiation * (-4.0 * shallowest / (deepest - shallowest)).clamp(0.0, 1.0),
            levers: Mat3A::ZERO,
            ..default()
        };
        for corners in &hull.triangles {
            let [a, b, c] = corners.map(|corner| vertices[corner as usize]);
            let current = (a.current + b.current + c.current) / 3.0;
            let corners = [a, b, c].map(|vertex| vertex.arm.extend(vertex.head - even));
            clip(
                corners,
                #[inline(always)]
                |wet| sums.add(wet, current),
            );
        }

        // An authored slope is no current, so its push is taken out.
        if context.surface.field.is_none() && !is_plane(hull, context.surface) {
            let level = |way: Vec2| context.surface.nearest_level(body.centre.xz() + way * 0.5);
            let slope = Vec2::AXES.map(|axis| level(axis) - level(-axis));
            sums.pressure += vec3a(slope[0], 0.0, slope[1]) * sums.pressure.y;
        }

        if hull.is_faired && shallowest < 0.0 {
            sums.drag +=
                wave_making(hull, vertices, body, context.gravity) * sums.pressure.y.max(0.0);
        }

        let density = context.surface.profile.density;
        let (lift, drag) = (
            density * context.gravity * tuning.lift,
            density * tuning.drag,
        );
        self.force += sums.pressure * lift + sums.drag * drag;
        self.torque += sums.pressure_moment * lift + sums.drag_moment * drag;
        self.displaced += if shallowest > 0.0 {
            hull.volume
        } else {
            sums.pressure.y.clamp(0.0, hull.volume)
        };
        self.waterplane += sums.waterplane.max(0.0);
        self.area += sums.area;
        self.fastest = self.fastest.max(sums.fastest);
        self.levers += sums.levers;
        let squares = hull.half_size * hull.half_size;
        let turning = pose.matrix3
            * Mat3A::from_diagonal((squares.element_sum() - squares).into())
            * pose.matrix3.transpose();
        self.spin_friction +=
            turning * (sums.area * drag * (SKIN_FRICTION * sums.fastest + VISCOUS_SPEED));
        let per_speed = drag * (sums.radiation + PRESSURE * sums.fastest + VISCOUS_SPEED);
        self.resistance = self.resistance.max(per_speed + lift.abs() * context.step);
    }
}

/// The drag of the waves that a hull makes, for each kg that it displaces. It climbs steeply toward the hull speed.
fn wave_making(hull: &Hull, vertices: &[WetVertex], body: BodyMotion, gravity: f32) -> Vec3A {
    let current =
        vertices.iter().map(|vertex| vertex.current).sum::<Vec3A>() / vertices.len() as f32;
    let (ahead, speed) = (body.velocity - current).with_y(0.0).normalize_and_length();
    let length = 2.0 * hull.half_size.xz().max_element();
    let squared =
        (HUMP_FROUDE * HUMP_FROUDE * gravity.abs() * length / (speed * speed).max(1e-6)).min(1e3);
    -ahead * gravity.abs() * WAVE_DRAG / (1.0 + squared * squared * squared * squared)
}

/// Whether one sample of the surface will do for a hull.
fn is_plane(hull: &Hull, surface: &WaterSurface) -> bool {
    let is_flat =
        surface.waves.displacing == 0 && !matches!(surface.footprint, Footprint::Grid { .. });
    match &surface.field {
        Some(field) => hull.half_size.length() <= field.grid.cell / 2.0,
        None => is_flat || hull.half_size.length() <= SMALL_RADIUS_M,
    }
}

/// Fills the vertices, and gives the least and the greatest of their depths.
fn immerse(
    hull: &Hull,
    pose: Affine3A,
    centre: Vec3A,
    context: WaterContext,
    scratch: &mut Scratch,
) -> [f32; 2] {
    let WaterContext {
        surface, seconds, ..
    } = context;
    let middle = pose.transform_point3a(hull.centre);
    let plane = is_plane(hull, surface).then(|| {
        let point = surface.point_at(middle.xz(), seconds);
        let slope = -point.normal.xz() / point.normal.y.max(0.5);
        (point, slope)
    });
    let (level, from_centre) = (
        surface.nearest_level(middle.xz()),
        pose.translation - centre,
    );
    let mut depths = [f32::MAX, f32::MIN];
    let Scratch { vertices, probes } = scratch;
    let arms = (hull.vertices.iter()).map(|&vertex| pose.matrix3 * vertex + from_centre);
    let has_wakes = context.wakes.is_some_and(|wakes| {
        let reach = hull.half_size.length() + middle.distance(centre);
        let places = arms.clone().map(|arm| arm.xz());
        wakes.probe(surface.absolute(centre.xz()), reach, places, probes)
    });
    vertices.clear();
    vertices.extend(arms.enumerate().map(|(index, arm)| {
        let (mut height, mut orbit, flow, is_dry) = match &plane {
            Some((point, slope)) => (
                point.height + slope.dot((arm + (centre - middle)).xz()),
                point.velocity,
                point.flow,
                point.is_dry,
            ),
            None => {
                let point = surface.point_at((centre + arm).xz(), seconds);
                (point.height, point.velocity, point.flow, point.is_dry)
            }
        };
        if has_wakes {
            let [rise, rising] = probes.found(index);
            height += rise;
            orbit.y += rising;
        }
        let mut depth = (height - centre.y) - arm.y;
        if is_dry {
            depth = depth.min(-DRY_CLEARANCE_M);
        }
        depths = [depths[0].min(depth), depths[1].max(depth)];
        // The pressure of flowing water is that of its depth, all the way down.
        let felt = match surface.field {
            Some(_) => 1.0,
            None => surface.waves.share_felt(depth),
        };
        WetVertex {
            arm,
            current: (orbit * felt + flow).into(),
            head: depth - ((height - level) * (1.0 - felt)).min(0.8 * depth.abs()),
        }
    }));
    depths
}

/// The sums for one hull, per unit of density, and for pressure per unit of gravity too.
#[derive(Default)]
struct Sums {
    body: BodyMotion,
    is_faired: bool,
    /// The damping of upright motion per area, in m/s.
    radiation: f32,
    pressure: Vec3A,
    pressure_moment: Vec3A,
    drag: Vec3A,
    drag_moment: Vec3A,
    area: f32,
    waterplane: f32,
    levers: Mat3A,
    fastest: f32,
}

impl Sums {
    /// Each corner is an arm and a head.
    #[inline(always)]
    fn add(&mut self, corners: [Vec4; 3], current: Vec3A) {
        let [a, b, c] = corners.map(Vec3A::from_vec4);
        let outward = (b - a).cross(c - a) / 2.0;
        let area = outward.length();
        if area <= f32::MIN_POSITIVE {
            return;
        }
        let (arms, heads) = (a + b + c, corners[0].w + corners[1].w + corners[2].w);
        self.pressure -= outward * (heads / 3.0);
        // The exact integral of a product of two linear functions over a triangle.
        let weighted =
            (a * corners[0].w + b * corners[1].w + c * corners[2].w + arms * heads) / 12.0;
        self.pressure_moment -= weighted.cross(outward);

        let (arm, normal) = (arms / 3.0, outward / area);
        let velocity = self.body.velocity + self.body.spin.cross(arm) - current;
        let (speed, meeting) = (velocity.length(), velocity.dot(normal));
        let mut coefficient = if meeting > 0.0 { PRESSURE } else { -SUCTION };
        let mut viscous = VISCOUS_SPEED;
        if self.is_faired {
            let sinking = velocity.y * velocity.y / (speed * speed).max(1e-12);
            let squarely = FAIRED_SIDE_PRESSURE.lerp(1.0, sinking);
            coefficient *=
                FAIRED_PRESSURE.lerp(squarely, (2.0 * meeting.abs() / speed.max(1e-6)).min(1.0));
            viscous /= 1.0 + speed / FAIRED_SPEED;
        }
        let drag = outward * (-0.5 * coefficient * meeting * meeting)
            - velocity * (area * (0.5 * SKIN_FRICTION * speed + viscous));
        // Exact too, since rocking is damped by a face's ends and not by its middle.
        let damping = self.radiation * outward.y.min(0.0);
        let rising = [a, b, c].map(|corner| velocity.y + self.body.spin.cross(corner - arm).y);
        let weighted =
            (a * rising[0] + b * rising[1] + c * rising[2] + arms * (3.0 * velocity.y)) / 12.0;
        self.drag += drag + Vec3A::Y * (damping * velocity.y);
        self.drag_moment += arm.cross(drag) + weighted.cross(Vec3A::Y) * damping;

        let [a, b, c] = [a, b, c].map(|corner| corner.cross(normal));
        for lever in [a, b, c, a + b + c] {
            let weighted = lever * (area / 12.0);
            self.levers +=
                Mat3A::from_cols(weighted * lever.x, weighted * lever.y, weighted * lever.z);
        }
        self.area += area;
        self.waterplane -= outward.y;
        self.fastest = self.fastest.max(speed);
    }
}

#[cfg(test)]
mod tests {
    use bevy_sluice_core::physics::Solid;

    use super::*;
    use crate::{
        WaterKind, WaterWind,
        model::{WaveTable, hull::tests::cuboid, sea::Forcing},
    };

    /// The forces of a calm sea of 1025 kg/m³ on a cube of 1 m.
    fn on_a_cube(height: f32, velocity: Vec3A) -> HydroForces {
        let profile = WaterKind::Ocean.profile();
        let waves = WaveTable::new(Forcing::steady(WaterWind::new(0.0, 0.0)), &profile);
        let surface = WaterSurface::open(profile, waves);
        let hull = Hull::of(Solid::Polyhedron(cuboid(Vec3::splat(0.5)))).unwrap();
        let motion = BodyMotion {
            centre: Vec3A::Y * height,
            velocity,
            ..default()
        };
        let context = WaterContext {
            surface: &surface,
            wakes: None,
            seconds: 0.0,
            gravity: 10.0,
            step: 1.0 / 60.0,
        };
        let mut forces = HydroForces::default();
        forces.add(
            &hull,
            Affine3A::from_translation(Vec3::Y * height),
            default(),
            motion,
            context,
            &mut default(),
        );
        forces
    }

    #[test]
    fn lift_is_the_weight_of_the_displaced_water() {
        for (height, displaced) in [(0.6, 0.0), (0.25, 0.25), (0.0, 0.5), (-20.0, 1.0)] {
            let forces = on_a_cube(height, Vec3A::ZERO);
            assert!((forces.displaced - displaced).abs() < 1e-4, "at {height}");
            assert!(
                forces
                    .force
                    .abs_diff_eq(Vec3A::Y * 10_250.0 * displaced, 1.0)
                    && forces.torque.length() < 1.0,
                "at {height}"
            );
        }
    }

    #[test]
    fn a_cube_has_a_drag_coefficient_of_about_1_05() {
        let drag = -on_a_cube(-20.0, Vec3A::X * 10.0).force.x;
        assert!(
            (drag / (0.5 * 1025.0 * 100.0) - 1.05).abs() < 0.06,
            "{drag}"
        );
    }
}
