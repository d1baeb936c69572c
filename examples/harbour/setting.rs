//! The sea, the shore, the quay and the ship.

use bevy::prelude::*;
use bevy_rapier3d::prelude::Collider;
use bevy_sluice::{prelude::*, wetmap::WetLevel};
use sluice_examples::{Mooring, moor, scenery::*};

use super::{
    QUAY,
    cargo::BAY,
    lock::{CHAMBER, CILL, FLOOR},
};

pub const STONE: (Finish, Vec3) = (Finish::Masonry, vec3(0.46, 0.4, 0.32));
pub const TIMBER: (Finish, Vec3) = (Finish::Planks, vec3(0.3, 0.2, 0.12));

/// The X and Z that a player can reach, all of which has ground.
pub const BOUNDS: Rect = Rect {
    min: vec2(-220.0, -230.0),
    max: vec2(140.0, 130.0),
};

const QUAY_AREA: Rect = Rect {
    min: vec2(0.0, -19.0),
    max: vec2(60.0, 22.0),
};

pub fn height(place: Vec2) -> f32 {
    let offshore = 27.0 - place.y - 0.3 * place.x.min(0.0) + 2.0 * fractal(place / 17.0, 2);
    let beach = (-0.1 * offshore).clamp(-11.0, 2.5) + 0.12 * fractal(place / 4.0, 3);
    beach
        + 30.0 * hill(place, vec2(62.0, -95.0), 66.0)
        + 22.0 * hill(place, vec2(72.0, -10.0), 46.0)
        + 19.0 * hill(place, vec2(14.0, -150.0), 38.0)
}

/// One collider for boxes that are each given by two opposite corners.
pub fn boxes(corners: impl IntoIterator<Item = [Vec3; 2]>) -> Collider {
    let part = |[from, to]: [Vec3; 2]| {
        let half = (to - from).abs() / 2.0;
        let shape = Collider::cuboid(half.x, half.y, half.z);
        (from.midpoint(to), Quat::IDENTITY, shape)
    };
    Collider::compound(corners.into_iter().map(part).collect())
}

pub fn build(world: &mut World) {
    world.spawn((Name::new("sea"), WaterBody::sea()));
    let lee = WaveZone::circle(20.0, 0.45).with_fade(80.0);
    world.spawn((Name::new("lee"), lee, Transform::default()));
    shore(world);
    quay(world);
    Kit::build(world, dress);
    let mooring = Mooring {
        place: vec3(-9.5, 0.0, -40.0),
        heading: 3.6,
        length: 22.0,
    };
    moor(world, mooring, |kit| kit.ship(22.0));
}

fn shore(world: &mut World) {
    let colour = |point, normal| shore_colour(point, normal, vec3(0.66, 0.56, 0.38), 2.0);
    Ground {
        centre: vec2(0.0, -10.0),
        reach: 230.0,
        cells: 220,
        finish: Finish::Soil,
        height,
        colour,
    }
    .spawn(world)
    .insert(WaterBed);

    const POINTS: usize = 289;
    let heights = (0..POINTS * POINTS).map(|index| {
        let share = vec2((index / POINTS) as f32, (index % POINTS) as f32) / (POINTS - 1) as f32;
        height(BOUNDS.min + share * BOUNDS.size())
    });
    let size = vec3(BOUNDS.width(), 1.0, BOUNDS.height());
    world.spawn((
        Name::new("shore"),
        Collider::heightfield(heights.collect(), POINTS, POINTS, size),
        Transform::from_xyz(BOUNDS.center().x, 0.0, BOUNDS.center().y),
        Surface::named("sand"),
    ));
}

fn quay(world: &mut World) {
    let (Rect { min, max }, foot) = (QUAY_AREA, -7.0);
    let [far, near] = [CHAMBER.min.y, CHAMBER.max.y];
    let banks = [
        [vec3(min.x, foot, min.y), vec3(max.x, QUAY, far)],
        [vec3(min.x, foot, near), vec3(BAY.min.x, QUAY, max.y)],
        [vec3(BAY.max.x, foot, near), vec3(max.x, QUAY, max.y)],
        [
            vec3(BAY.min.x, foot, BAY.max.y),
            vec3(BAY.max.x, QUAY, max.y),
        ],
    ];
    let floors = [
        [vec3(min.x, foot, far), vec3(CILL.x, FLOOR, near)],
        [vec3(CILL.x, foot, far), vec3(max.x, CILL.y, near)],
        [vec3(BAY.min.x, foot, near), vec3(BAY.max.x, 1.1, BAY.max.y)],
    ];
    let steps = (1..=14).map(|step| {
        let (top, end) = (QUAY - 0.19 * step as f32, max.y + 0.45 * step as f32);
        [vec3(0.0, -2.0, end - 0.45), vec3(3.5, top, end)]
    });
    let quay = masonry(world, "quay", banks.into_iter().chain(steps).collect());
    world.entity_mut(quay).insert(WetLevel::default());
    // It is no level, since what drips into the lock never reaches its floor.
    masonry(world, "lock floor", floors.into());
}

fn masonry(world: &mut World, name: &'static str, blocks: Vec<[Vec3; 2]>) -> Entity {
    let look = Kit::build(world, |kit| {
        kit.tide = Some(0.0);
        for &[from, to] in &blocks {
            kit.block(STONE, from, to);
        }
    });
    let parts = (
        Name::new(name),
        WaterBed,
        Surface::named("stone"),
        boxes(blocks),
    );
    world.entity_mut(look).insert(parts).id()
}

fn dress(kit: &mut Kit) {
    kit.tide = Some(0.0);
    for z in [19.0, 15.2, 8.6, 4.9, 1.2, -9.0, -12.8, -16.6] {
        kit.pole(
            (Finish::Rock, vec3(0.3, 0.21, 0.13)),
            (-0.18, -5.0, z),
            (-0.18, QUAY + 0.45, z),
            [0.19, 0.16],
        );
    }
    kit.scatter(
        Rect::new(-30.0, 6.0, -5.0, 32.0),
        26,
        height,
        [-3.0, 1.0],
        |kit, foot, size| {
            let size = vec3(1.0, 0.65, 0.85) * (0.25 + 1.1 * size * size * size);
            kit.rock(foot, size, vec3(0.36, 0.33, 0.29));
        },
    );
    kit.tide = None;
    for (x, z) in [(1.1, -11.0), (1.8, -11.5), (1.2, -12.2), (16.0, 1.0)] {
        kit.barrel(vec3(x, QUAY, z));
    }
    kit.scatter(
        Rect::new(20.0, -140.0, 110.0, 30.0),
        190,
        height,
        [3.5, 40.0],
        |kit, foot, size| kit.tree(foot, 5.0 + 4.0 * size, 160),
    );
}
