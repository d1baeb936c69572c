//! The lock: its water, its gates and their paddles, and its lever.

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use bevy_sluice::{
    prelude::*,
    water::{FlowBarrier, FlowEdge, FlowEdges, FlowPump},
};
use sluice_examples::{Report, scenery::*};

use super::{
    QUAY,
    cargo::BAY,
    errands::Usable,
    setting::{TIMBER, boxes},
};

/// Its X and Z, from gate to gate.
pub const CHAMBER: Rect = Rect {
    min: vec2(1.0, -7.0),
    max: vec2(12.0, -2.0),
};

pub const LEVER: Vec3 = vec3(3.0, QUAY, -1.3);

/// The sea's level, at which the lock begins, and the canal's behind it.
pub const LEVELS: [f32; 2] = [0.0, 2.3];

/// The Y of the chamber's floor, and the X and Y of the step up to the canal's.
pub const FLOOR: f32 = -1.4;
pub const CILL: Vec2 = vec2(11.5, 0.5);

/// The cells reach from the sea into the canal, and take in the bay. Beyond them the canal lies still.
const WATER: Rect = Rect {
    min: vec2(-3.0, -7.5),
    max: vec2(15.0, BAY.max.y + 0.5),
};

/// The paddles cover this much of the gates' feet.
const PADDLE_HEIGHT: f32 = 0.7;

pub fn build(world: &mut World, level: Entity) {
    let lock = Kit::named(world, level, "lock", Vec3::ZERO, |_| {});
    let handle = lever(world, lock, "lever", LEVER);
    world.entity_mut(handle).insert(Usable);

    let levels = |place: Vec2| LEVELS[usize::from(place.x > CHAMBER.max.x)];
    let edges = FlowEdges::default()
        .with_x(FlowEdge::Open, FlowEdge::Level(LEVELS[1]))
        .with_z(FlowEdge::Open, FlowEdge::Open);
    let water = world
        .spawn((
            Name::new("water"),
            WaterBody::new(WaterKind::Canal, WaterShape::Rectangle(WATER.size())),
            FlowingWater::new(0.25)
                .with_levels(levels)
                .with_edges(edges),
            WaterBlend(10.0),
            Transform::from_xyz(WATER.center().x, 0.0, WATER.center().y),
            ChildOf(lock),
        ))
        .id();

    let canal = Rect::new(WATER.max.x, WATER.min.y, 56.0, CHAMBER.max.y + 0.4);
    world.spawn((
        Name::new("canal"),
        WaterBody::new(WaterKind::Canal, WaterShape::Rectangle(canal.size())),
        Transform::from_xyz(canal.center().x, LEVELS[1], canal.center().y),
        ChildOf(lock),
    ));

    let middle = CHAMBER.center().y;
    let gauge = vec3(CHAMBER.min.x + 2.0, LEVELS[1], CHAMBER.max.y - 1.0);
    let mut part = |name, place| Kit::named(world, lock, name, place, |_| {});
    let [_, pump, outfall] = [
        part("gauge", gauge),
        part("pump", vec3(BAY.center().x, LEVELS[1], BAY.max.y - 0.8)),
        part("outfall", vec3(BAY.center().x, LEVELS[1], middle)),
    ];
    world
        .entity_mut(pump)
        .insert(FlowPump::new(outfall, 0.0, 1.0));

    for (name, x, foot) in [
        ("lower", CHAMBER.min.x, FLOOR),
        ("upper", CHAMBER.max.x, CILL.y),
    ] {
        let [far, near] = [CHAMBER.min.y + 0.2, CHAMBER.max.y - 0.2].map(|z| vec3(x, foot, z));
        leaf(world, lock, &format!("{name} far"), far, 1.0);
        leaf(world, lock, &format!("{name} near"), near, -1.0);
    }
    // The last keeps clear of the crate's pen.
    for (name, x, half) in [
        ("lower gateway", CHAMBER.min.x - 1.2, vec2(1.5, 2.5)),
        ("upper gateway", CHAMBER.max.x + 1.2, vec2(1.5, 2.5)),
        ("berth", CHAMBER.center().x, vec2(1.0, 1.0)),
    ] {
        let sensor = Kit::named(world, lock, name, vec3(x, 1.0, middle - 0.5), |_| {});
        world
            .entity_mut(sensor)
            .insert((Collider::cuboid(half.x, 2.0, half.y), Sensor));
    }
    Report::add_water(world, "lock_level", move |query| {
        Some(query.sample_body(water, gauge.xz())?.level.into())
    });
    Report::add_ledger(world, water);
}

/// Planks between two corners, which stop water and bodies alike.
fn board(
    world: &mut World,
    parent: Entity,
    name: &str,
    [from, to]: [Vec3; 2],
    dress: impl FnOnce(&mut Kit),
) -> Entity {
    let board = Kit::named(world, parent, name, Vec3::ZERO, |kit| {
        kit.tide = Some(0.0);
        kit.block(TIMBER, from, to);
        dress(kit);
    });
    world
        .entity_mut(board)
        .insert((FlowBarrier::between(from, to), boxes([[from, to]])))
        .id()
}

/// One gate of a pair, which reaches from the foot of its hinge toward `way` along Z. Its paddle slides on its foot.
fn leaf(world: &mut World, lock: Entity, name: &str, hinge: Vec3, way: f32) {
    let (heel, toe) = (-0.3 * way, (CHAMBER.height() / 2.0 - 0.19) * way);
    let between = |half: f32, bottom, top| [vec3(-half, bottom, heel), vec3(half, top, toe)];
    let mount = Kit::named(world, lock, name, hinge.with_y(0.0), |_| {});
    let (foot, paddle_top) = (hinge.y - 0.05, hinge.y + PADDLE_HEIGHT);
    let gate = board(
        world,
        mount,
        "gate",
        between(0.09, paddle_top - 0.05, QUAY - 0.05),
        |kit| {
            for z in [0.0, toe - 0.11 * way] {
                kit.block(TIMBER, (-0.16, foot, z - 0.1), (0.16, QUAY + 0.6, z + 0.1));
            }
            for y in [1.3, 2.3] {
                kit.block(TIMBER, (-0.2, y, heel), (0.2, y + 0.22, toe));
            }
            // The balance beam, which a keeper would push.
            kit.block(
                TIMBER,
                (-0.12, QUAY + 0.25, -2.2 * way),
                (0.12, QUAY + 0.5, toe),
            );
            kit.block(
                (Finish::Plaster, Vec3::splat(0.8)),
                (-0.13, QUAY + 0.24, -2.21 * way),
                (0.13, QUAY + 0.51, -1.6 * way),
            );
        },
    );
    world
        .entity_mut(gate)
        .insert(RigidBody::KinematicPositionBased);
    board(
        world,
        gate,
        "paddle",
        between(0.13, foot, paddle_top),
        |kit| {
            let iron = (Finish::Gloss, Vec3::splat(0.03));
            kit.pole(
                iron,
                (-0.16, foot + 0.3, toe / 2.0),
                (-0.16, QUAY + 0.7, toe / 2.0),
                [0.035; 2],
            );
        },
    );
}
