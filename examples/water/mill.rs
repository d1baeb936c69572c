//! A leat turns a mill's wheel on its hinge, while a circuit holds the pond's level by a sluice.

use std::f32::consts::TAU;

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use bevy_sluice::{
    prelude::*,
    water::{FlowBarrier, FlowEdge, FlowEdges, FlowSource},
};
use sluice_examples::{Report, scenery::*};

use super::streams::{GRAVEL, MASONRY, TIMBER, flowing, hoist, woods};

/// As the circuit has it.
const POND_LEVEL: f32 = 2.0;

/// The pond's wall lies along X, and the water runs toward +Z.
const WALL_Z: f32 = -4.0;

/// The X that each opening in the wall lies between, and the height of its floor.
const LEAT: ([f32; 2], f32) = ([1.2, 2.8], 1.2);
const SLUICE: ([f32; 2], f32) = ([-3.6, -1.6], 0.9);
const LEAT_END_Z: f32 = 3.0;

const RADIUS: f32 = 1.9;
const PADDLES: u32 = 12;

fn height(place: Vec2) -> f32 {
    let rough = 0.5 * fractal(place / 3.0, 2);
    let pond = 0.8
        + 1.7
            * ease(
                -3.0,
                1.5,
                ((place - vec2(0.0, -11.0)) / vec2(1.0, 1.5)).length() - 7.0 + rough,
            );
    let width = 2.0 + 2.2 * ease(10.0, 3.0, place.y);
    let stream =
        -0.25 - 0.01 * place.y + 1.3 * ease(-1.5, 2.5, (place.x + 0.7).abs() - width + rough);
    let hills = ease(10.0, 80.0, (place - vec2(0.0, -8.0)).length())
        * ease(4.0, 30.0, place.x.abs() + (-place.y).max(0.0));
    let bank = 0.3 + 5.0 * ease(7.0, 10.0, place.x.abs());
    pond.lerp(stream, ease(WALL_Z - 0.3, WALL_Z + bank, place.y))
        + 0.04 * fractal(place / 1.2, 2)
        + hills * (14.0 + 6.0 * fractal(place / 35.0, 3))
}

pub fn build(world: &mut World) {
    Weather::DAY.with_sun(vec3(-0.55, 0.7, 0.45)).spawn(
        world,
        vec3(-6.2, 4.9, 8.6),
        vec3(0.6, 1.9, -2.5),
    );
    world.insert_resource(WaterWind::new(2.0, 40.0));
    let level_at = |z: f32| {
        if z < WALL_Z {
            POND_LEVEL
        } else {
            0.3 - 0.01 * z
        }
    };
    let colour = |point: Vec3, normal| {
        shore_colour(
            point - Vec3::Y * (level_at(point.z) - 3.0),
            normal,
            GRAVEL,
            3.2,
        )
    };
    Ground {
        centre: vec2(0.0, -2.0),
        reach: 130.0,
        cells: 280,
        finish: Finish::Soil,
        height,
        colour,
    }
    .spawn(world)
    .insert(WaterBed);
    woods(
        world,
        Rect::new(-30.0, -80.0, 70.0, -8.0),
        260,
        height,
        |foot| foot.y > 2.7,
    );
    masonry(world);

    let edges = FlowEdges::default().with_z(FlowEdge::Wall, FlowEdge::Open);
    let water = FlowingWater::new(0.2)
        .with_edges(edges)
        .with_levels(move |place| level_at(place.y));
    let river = flowing(world, Rect::new(-10.0, -26.0, 10.0, 30.0), water);

    let file = world
        .resource::<AssetServer>()
        .load("water/mill.circuit.ron");
    let ([from, to], sill) = SLUICE;
    let mill = Kit::build(world, |kit| {
        hoist(
            kit,
            vec3(from.midpoint(to), POND_LEVEL + 0.45, WALL_Z),
            (to - from) / 2.0 + 0.15,
            1.2,
        );
        kit.at(vec3(6.0, 1.9, 0.2), 0.0, |kit| {
            kit.house(
                vec3(5.2, 5.5, 6.4),
                (Finish::Plaster, vec3(0.74, 0.68, 0.55)),
                false,
            )
        });
        kit.scatter(
            Rect::new(-10.0, -24.0, 10.0, WALL_Z - 1.0),
            500,
            height,
            [1.75, 2.2],
            |kit, foot, size| kit.reeds(foot, 0.7 + 0.5 * size),
        );
    });
    world
        .entity_mut(mill)
        .insert((Name::new("mill"), CircuitSource(file)));
    let gauge = vec3(-2.0, POND_LEVEL, -9.0);
    Kit::named(world, mill, "gauge", gauge, |kit| {
        kit.pole(
            (Finish::Plaster, Vec3::splat(0.8)),
            Vec3::NEG_Y * 1.5,
            Vec3::Y * 0.7,
            [0.04; 2],
        )
    });
    let brook = Kit::named(world, mill, "brook", vec3(0.0, POND_LEVEL, -17.0), |_| {});
    world.entity_mut(brook).insert(FlowSource::new(0.0, 2.5));
    let corners = [
        vec3(from - 0.2, sill - 0.02, -0.06),
        vec3(to + 0.2, POND_LEVEL + 0.35, 0.06),
    ];
    let sluice = Kit::named(world, mill, "sluice", Vec3::Z * WALL_Z, |kit| {
        kit.block(TIMBER, corners[0], corners[1]);
        let stem = vec3(from.midpoint(to), POND_LEVEL, 0.0);
        kit.pole(
            (Finish::Gloss, Vec3::splat(0.03)),
            stem,
            stem + Vec3::Y * 1.9,
            [0.035; 2],
        );
    });
    world
        .entity_mut(sluice)
        .insert(FlowBarrier::between(corners[0], corners[1]));

    let wheel = wheel(world, mill);
    Report::add_water(world, "pond_level", move |water| {
        Some(water.sample_body(river, gauge.xz())?.level.into())
    });
    Report::add_place(world, "sluice_open", sluice, |place| place.y);
    Report::add_water(world, "leat_current", move |water| {
        Some(water.sample_body(river, vec2(2.0, 0.0))?.flow.y.into())
    });
    Report::add(world, "wheel_rim_speed", move |world| {
        format!(
            "{:.3}",
            world
                .get::<Velocity>(wheel)
                .map_or(0.0, |velocity| -velocity.angular.x * RADIUS)
        )
    });
}

fn masonry(world: &mut World) {
    let (([near, far], floor), top) = (LEAT, POND_LEVEL + 0.45);
    let walls = Kit::build(world, |kit| {
        let mut wall = |[from, to]: [f32; 2], top: f32, end: f32| {
            kit.block(MASONRY, (from, -1.0, WALL_Z - 0.6), (to, top, end))
        };
        for span in [[-10.0, SLUICE.0[0]], [SLUICE.0[1], near], [far, 10.0]] {
            wall(span, top, WALL_Z + 0.6);
        }
        wall(SLUICE.0, SLUICE.1, WALL_Z + 1.2);
        wall(LEAT.0, floor, LEAT_END_Z);
        wall([near - 0.6, near], POND_LEVEL + 0.1, LEAT_END_Z);
        wall([far, 8.8], POND_LEVEL + 0.1, LEAT_END_Z + 0.8);
    });
    world.entity_mut(walls).insert(WaterBed);
}

/// Nothing drives it but the water's push on its paddles.
fn wheel(world: &mut World, mill: Entity) -> Entity {
    let axle = vec3(LEAT.0[0].midpoint(LEAT.0[1]), LEAT.1 + 0.1 + RADIUS, 0.0);
    let half = vec3(0.62, 0.27, 0.03);
    let paddle = |nth: u32| {
        Transform::from_rotation(Quat::from_rotation_x(TAU * nth as f32 / PADDLES as f32))
            * Transform::from_xyz(0.0, RADIUS - half.y, 0.0)
    };
    let wheel = Kit::named(world, mill, "wheel", axle, |kit| {
        kit.pole(TIMBER, Vec3::X * -1.25, Vec3::X * 1.5, [0.16; 2]);
        for nth in 0..PADDLES {
            kit.within(paddle(nth), |kit| {
                kit.block((Finish::Planks, vec3(0.38, 0.27, 0.16)), -half, half)
            });
            for side in [Vec3::X * -0.55, Vec3::X * 0.55] {
                let [tip, next] = [nth, nth + 1].map(|nth| side + paddle(nth).translation);
                kit.pole(TIMBER, side, tip, [0.05; 2]);
                kit.pole(TIMBER, tip, next, [0.06; 2]);
            }
        }
    });
    let paddles = (0..PADDLES).map(paddle).map(|pose| {
        (
            pose.translation,
            pose.rotation,
            Collider::cuboid(half.x, half.y, half.z),
        )
    });
    let bearing = Kit::named(world, mill, "bearing", axle, |kit| {
        kit.block(TIMBER, (-1.25, -1.2, -0.25), (-0.95, 0.1, 0.25))
    });
    world.entity_mut(bearing).insert(RigidBody::Fixed);
    let millstones = Damping {
        linear_damping: 0.0,
        angular_damping: 0.4,
    };
    world
        .entity_mut(wheel)
        .insert((
            RigidBody::Dynamic,
            Collider::compound(paddles.collect()),
            ColliderMassProperties::Mass(500.0),
            ImpulseJoint::new(bearing, RevoluteJointBuilder::new(Vec3::X)),
            (Velocity::zero(), millstones),
        ))
        .id()
}
