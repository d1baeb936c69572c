//! The lock: its water, its gates, its lever, and the boat that it lifts.

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use bevy_sluice::prelude::*;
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
pub const LEVELS: [f32; 2] = [0.7, 2.3];

pub fn build(world: &mut World, level: Entity) {
    let lock = Kit::named(world, level, "lock", Vec3::ZERO, gantry);
    let handle = lever(world, lock, "lever", LEVER);
    world.entity_mut(handle).insert(Usable);

    let mut pond = |name, area: Rect, level, flow| {
        let body = WaterBody::new(WaterKind::Canal, WaterShape::Rectangle(area.size()));
        let place = Transform::from_xyz(area.center().x, level, area.center().y);
        let parts = (Name::new(name), body.with_flow(flow), place);
        world.spawn((parts, ChildOf(lock))).id()
    };
    let (far, near) = (CHAMBER.min.y - 0.4, CHAMBER.max.y + 0.4);
    // A current takes whatever floats into the bay.
    let area = Rect::new(CHAMBER.min.x, far, CHAMBER.max.x, BAY.max.y);
    let water = pond("water", area, LEVELS[0], vec2(0.0, 1.1));
    let area = Rect::new(CHAMBER.max.x, far, 56.0, near);
    pond("canal", area, LEVELS[1], Vec2::ZERO);

    for (name, x) in [("sea gate", CHAMBER.min.x), ("gate", CHAMBER.max.x)] {
        let corners = [vec3(x - 0.15, 0.0, far), vec3(x + 0.15, QUAY - 0.05, near)];
        let gate = Kit::named(world, lock, name, Vec3::ZERO, |kit| {
            kit.tide = Some(0.0);
            kit.block(TIMBER, corners[0], corners[1]);
            for y in [0.4, 1.35, 2.3] {
                kit.block(TIMBER, (x - 0.27, y, far), (x + 0.27, y + 0.22, near));
            }
        });
        let body = (RigidBody::KinematicPositionBased, boxes([corners]));
        world.entity_mut(gate).insert(body);
    }

    let boat = boat(world, lock);
    for (name, entity) in [("lock_level", water), ("boat_height", boat)] {
        Report::add_place(world, name, entity, |place| place.y);
    }
}

fn gantry(kit: &mut Kit) {
    let (x, top) = (CHAMBER.max.x, QUAY + 3.7);
    let [far, near] = [CHAMBER.min.y - 0.3, CHAMBER.max.y + 0.3];
    for z in [far, near] {
        kit.block(TIMBER, (x - 0.3, QUAY, z - 0.2), (x + 0.3, top, z + 0.2));
    }
    kit.block(
        TIMBER,
        (x - 0.34, top - 0.35, far - 0.6),
        (x + 0.34, top + 0.02, near + 0.6),
    );
}

/// Its lines hold it in the middle of the chamber, and leave it free to rise and roll.
fn boat(world: &mut World, lock: Entity) -> Entity {
    let place = vec3(6.2, LEVELS[0], CHAMBER.center().y - 0.6);
    let boat = Kit::named(world, lock, "boat", place, |kit| {
        kit.launch(vec3(0.5, 0.06, 0.03));
        kit.pole(TIMBER, (1.3, 0.0, 0.0), (1.3, 3.0, 0.0), [0.05, 0.03]);
        let pennant = [(1.3, 3.0), (0.4, 2.8), (1.3, 2.6)].map(|(x, y)| vec3(x, y, 0.0));
        kit.face((Finish::Cloth, vec3(0.9, 0.65, 0.05)), &pennant);
    });
    let lines = LockedAxes::TRANSLATION_LOCKED_X
        | LockedAxes::TRANSLATION_LOCKED_Z
        | LockedAxes::ROTATION_LOCKED_Y;
    world
        .entity_mut(boat)
        .insert((bevy_sluice::water::Boat::new(0.34), lines));
    boat
}
