//! The lock: its water, its gates and their paddles, its lever, and the boat that it lifts.

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use bevy_sluice::{
    prelude::*,
    water::{Boat, FlowBarrier, FlowEdge, FlowEdges, FlowPump, Propeller},
};
use sluice_examples::{Report, scenery::*};

use crate::{
    QUAY,
    cargo::BAY,
    player::Usable,
    setting::{TIMBER, boxes},
};

/// Its X and Z, from gate to gate.
pub const CHAMBER: Rect = Rect {
    min: vec2(1.0, -7.0),
    max: vec2(12.0, -2.0),
};

pub const LEVER: Vec3 = vec3(3.0, QUAY, -1.3);

/// The lock's level to begin with, and the canal's behind it.
pub const LEVELS: [f32; 2] = [1.2, 2.3];

/// The cells reach from the sea into the canal, and take in the bay. Beyond them the canal lies still.
const WATER: Rect = Rect {
    min: vec2(0.0, -7.5),
    max: vec2(15.0, BAY.max.y + 0.5),
};

/// The paddles cover the gates up to this height.
const PADDLE_TOP: f32 = 0.9;

pub fn plugin(app: &mut App) {
    app.add_effect("Crew", ["cast_off", "throttle"], obey);
}

pub fn build(world: &mut World, level: Entity) {
    let lock = Kit::named(world, level, "lock", Vec3::ZERO, |_| {});
    let handle = lever(world, lock, "lever", LEVER);
    world.entity_mut(handle).insert(Usable);

    let levels = |place: Vec2| match place.x {
        x if x < CHAMBER.min.x => 0.0,
        x => LEVELS[usize::from(x > CHAMBER.max.x)],
    };
    let edges = FlowEdges::default().with_x(FlowEdge::Open, FlowEdge::Level(LEVELS[1]));
    let water = world
        .spawn((
            Name::new("water"),
            WaterBody::new(WaterKind::Canal, WaterShape::Rectangle(WATER.size())),
            FlowingWater::new(0.25)
                .with_levels(levels)
                .with_edges(edges),
            WaterBlend(1.0),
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

    sea_gate(world, lock);
    leaf(world, lock, "far", CHAMBER.min.y + 0.2, 1.0);
    leaf(world, lock, "near", CHAMBER.max.y - 0.2, -1.0);
    let boat = boat(world, lock);
    Report::add_water(world, "lock_level", move |query| {
        Some(query.sample_body(water, gauge.xz())?.level.into())
    });
    Report::add_place(world, "boat_height", boat, |place| place.y);
    Report::add_place(world, "boat_past_gates", boat, |place| {
        place.x - CHAMBER.max.x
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

/// Lifted, it lets the lock spill into the sea, down to its sill.
fn sea_gate(world: &mut World, lock: Entity) {
    let (x, far, near) = (CHAMBER.min.x, CHAMBER.min.y - 0.4, CHAMBER.max.y + 0.4);
    let between = |bottom, top| [vec3(x - 0.15, bottom, far), vec3(x + 0.15, top, near)];
    let ribs = |kit: &mut Kit, heights: &[f32]| {
        heights
            .iter()
            .for_each(|&y| kit.block(TIMBER, (x - 0.27, y, far), (x + 0.27, y + 0.22, near)));
    };
    board(world, lock, "sill", between(-0.2, LEVELS[0]), |kit| {
        ribs(kit, &[0.1, 0.8])
    });
    let gate = board(
        world,
        lock,
        "sea gate",
        between(LEVELS[0] - 0.05, QUAY - 0.05),
        |kit| ribs(kit, &[1.5, 2.3]),
    );
    world
        .entity_mut(gate)
        .insert(RigidBody::KinematicPositionBased);
}

/// One of the two upper gates, which reaches from its hinge toward `way` along Z. Its paddle slides on its foot.
fn leaf(world: &mut World, lock: Entity, name: &str, hinge: f32, way: f32) {
    let (heel, toe) = (-0.3 * way, (CHAMBER.height() / 2.0 - 0.19) * way);
    let between = |half: f32, bottom, top| [vec3(-half, bottom, heel), vec3(half, top, toe)];
    let mount = Kit::named(world, lock, name, vec3(CHAMBER.max.x, 0.0, hinge), |_| {});
    let gate = board(
        world,
        mount,
        "gate",
        between(0.09, PADDLE_TOP - 0.05, QUAY - 0.05),
        |kit| {
            for z in [0.0, toe - 0.11 * way] {
                kit.block(TIMBER, (-0.16, 0.0, z - 0.1), (0.16, QUAY + 0.6, z + 0.1));
            }
            kit.block(TIMBER, (-0.2, 2.3, heel), (0.2, 2.52, toe));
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
        between(0.13, 0.0, PADDLE_TOP),
        |kit| {
            let iron = (Finish::Gloss, Vec3::splat(0.03));
            kit.pole(
                iron,
                (-0.16, 0.3, toe / 2.0),
                (-0.16, QUAY + 0.7, toe / 2.0),
                [0.035; 2],
            );
        },
    );
}

/// Its lines hold it in the chamber, and leave it free to rise and roll. Cast off, it is still steered straight.
fn held(is_cast_off: bool) -> LockedAxes {
    let straight = LockedAxes::TRANSLATION_LOCKED_Z | LockedAxes::ROTATION_LOCKED_Y;
    if is_cast_off {
        straight
    } else {
        straight | LockedAxes::TRANSLATION_LOCKED_X
    }
}

fn obey(
    firings: Firings<(), 2>,
    mut boats: Query<(&mut LockedAxes, &mut Velocity)>,
    mut motor: Single<&mut Propeller>,
) {
    let Some(order) = firings.iter().last() else {
        return;
    };
    let [cast_off, throttle] = order.values;
    motor.throttle = throttle;
    // A locked axis takes no force, but keeps the speed that it had.
    if let Ok((mut lines, mut velocity)) = boats.get_mut(order.element)
        && lines.set_if_neq(held(cast_off > 0.0))
    {
        velocity.linear.x = 0.0;
    }
}

fn boat(world: &mut World, lock: Entity) -> Entity {
    let place = vec3(5.0, LEVELS[0], CHAMBER.center().y - 0.6);
    let boat = Kit::named(world, lock, "boat", place, |kit| {
        kit.launch(vec3(0.5, 0.06, 0.03));
        kit.pole(TIMBER, (1.3, 0.0, 0.0), (1.3, 3.0, 0.0), [0.05, 0.03]);
        let pennant = [(1.3, 3.0), (0.4, 2.8), (1.3, 2.6)].map(|(x, y)| vec3(x, y, 0.0));
        kit.face((Finish::Cloth, vec3(0.9, 0.65, 0.05)), &pennant);
    });
    let stern = Transform::from_xyz(-2.0, -0.2, 0.0).looking_to(Vec3::X, Vec3::Y);
    let motor = (
        Name::new("motor"),
        Propeller::new(1500.0).with_top_speed(2.5),
        stern,
    );
    world
        .entity_mut(boat)
        .insert((Boat::new(0.34), held(false), Velocity::zero()))
        .with_child(motor)
        .id()
}
