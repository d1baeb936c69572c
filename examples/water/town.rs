//! Built water: a canal, an indoor pool, and two basins at different levels.

use std::f32::consts::FRAC_PI_2;

use bevy::prelude::*;
use bevy_sluice::prelude::*;
use sluice_examples::{Mooring, moor, scenery::*};

const STONE: (Finish, Vec3) = (Finish::Masonry, vec3(0.47, 0.42, 0.35));
const COPING: (Finish, Vec3) = (Finish::Plaster, vec3(0.62, 0.59, 0.52));
const MUD: (Finish, Vec3) = (Finish::Soil, vec3(0.25, 0.22, 0.13));
const FRONTS: [Vec3; 6] = [
    vec3(0.75, 0.5, 0.2),
    vec3(0.55, 0.13, 0.08),
    vec3(0.8, 0.74, 0.6),
    vec3(0.2, 0.33, 0.45),
    vec3(0.72, 0.33, 0.16),
    vec3(0.3, 0.4, 0.27),
];

fn spawn_water(world: &mut World, name: &'static str, kind: WaterKind, centre: Vec3, size: Vec2) {
    world.spawn((
        Name::new(name),
        WaterBody::new(kind, WaterShape::Rectangle(size)),
        Transform::from_translation(centre),
    ));
}

fn spawn_bed(world: &mut World, build: impl FnOnce(&mut Kit)) {
    let bed = Kit::build(world, build);
    world.entity_mut(bed).insert(WaterBed);
}

/// A row of houses along +X from the origin, with their doors toward +Z.
fn terrace(kit: &mut Kit, houses: i32, seed: i32) {
    let mut x = 0.0;
    for house in 0..houses {
        let size = vec3(
            4.6 + 2.2 * random(house, seed),
            5.6 + 2.7 * (2.2 * random(house, seed + 1)).floor(),
            8.0,
        );
        let wall = (
            Finish::Plaster,
            FRONTS[(house + seed) as usize % FRONTS.len()],
        );
        kit.at(
            vec3(x + size.x / 2.0, 0.0, -4.0 - 0.4 * random(house, seed + 2)),
            0.0,
            |kit| kit.house(size, wall, false),
        );
        x += size.x;
    }
}

pub fn canal(world: &mut World) {
    Weather::DAY.with_sun(vec3(0.42, 0.68, 0.55)).spawn(
        world,
        vec3(1.8, 2.3, 8.0),
        vec3(-1.5, 1.0, -30.0),
    );
    world.insert_resource(WaterWind::new(2.5, 80.0));
    spawn_water(
        world,
        "canal",
        WaterKind::Canal,
        vec3(0.0, 0.0, -30.0),
        vec2(12.0, 101.0),
    );
    spawn_bed(world, |kit| {
        kit.tide = Some(-0.1);
        kit.block(MUD, (-6.0, -3.0, -80.0), (6.0, -2.2, 20.0));
        kit.block(STONE, (-30.0, -3.0, -100.0), (30.0, 1.2, -80.0));
        for side in [-1.0, 1.0] {
            kit.block(STONE, (5.5 * side, -3.0, -80.0), (30.0 * side, 1.2, 20.0));
        }
    });
    Kit::build(world, |kit| {
        kit.at(vec3(-9.0, 1.2, 12.0), FRAC_PI_2, |kit| terrace(kit, 16, 0));
        kit.at(vec3(9.0, 1.2, -80.0), -FRAC_PI_2, |kit| terrace(kit, 16, 3));
        kit.at(vec3(-14.0, 1.2, -84.0), 0.0, |kit| terrace(kit, 5, 7));
        kit.at(vec3(0.0, 0.3, -22.0), 0.0, |kit| kit.bridge(11.0, 3.0, 2.3));
        for side in [-1.0, 1.0] {
            kit.block(COPING, (5.42 * side, 1.2, -80.0), (5.9 * side, 1.32, 20.0));
            for z in [-6.0, -32.0, -56.0] {
                kit.lamp(vec3(6.2 * side, 1.2, z), 0.0);
                kit.tree(vec3(6.9 * side, 1.2, z - 7.0 - side), 6.0, 1500);
            }
        }
        kit.tide = Some(-0.1);
        for z in [-2.0, -8.5, -13.0] {
            kit.pole(
                (Finish::Plaster, vec3(0.7, 0.68, 0.6)),
                (-5.0, -2.5, z),
                (-4.95, 1.7, z),
                [0.11; 2],
            );
        }
    });
    moor(
        world,
        Mooring {
            place: vec3(-4.0, 0.0, -5.0),
            heading: 1.5,
            length: 4.0,
        },
        |kit| kit.rowing_boat(vec3(0.04, 0.16, 0.45)),
    );
}

pub fn pool(world: &mut World) {
    let haze = DistanceFog {
        color: Color::linear_rgb(0.16, 0.14, 0.11),
        falloff: FogFalloff::Exponential { density: 0.012 },
        ..default()
    };
    Weather::camera(world, vec3(3.2, 2.3, 10.5), vec3(-0.8, -0.2, 0.0)).insert(haze);
    world.insert_resource(GlobalAmbientLight {
        color: Color::linear_rgb(0.85, 0.95, 1.0),
        brightness: 420.0,
        ..default()
    });
    spawn_water(world, "pool", WaterKind::Pool, Vec3::ZERO, vec2(8.4, 18.4));
    spawn_bed(world, |kit| {
        let lining = (Finish::Tiles, vec3(0.6, 0.8, 0.85));
        kit.block(lining, (-4.0, -2.0, -9.0), (4.0, -1.6, 9.0));
        for side in [-1.0, 1.0] {
            kit.block(lining, (4.0 * side, -2.0, -9.0), (8.0 * side, 0.15, 9.0));
            kit.block(lining, (-8.0, -2.0, 9.0 * side), (8.0, 0.15, 13.0 * side));
        }
        for step in (0..5).map(|step| step as f32) {
            kit.block(
                lining,
                (-4.0, -1.6, 2.5),
                (-3.55 + 0.45 * step, -0.12 - 0.28 * step, 6.0),
            );
        }
    });
    Kit::build(world, |kit| {
        let (wall, marble) = (
            (Finish::Masonry, vec3(0.72, 0.55, 0.38)),
            (Finish::Plaster, vec3(0.85, 0.8, 0.7)),
        );
        kit.block(marble, (-8.0, 5.0, -13.0), (8.0, 5.3, 13.0));
        for side in [-1.0, 1.0] {
            kit.block(
                (Finish::Tiles, vec3(0.02, 0.07, 0.25)),
                (1.3 * side - 0.125, -1.6, -7.5),
                (1.3 * side + 0.125, -1.595, 7.5),
            );
            kit.block(wall, (7.5 * side, 0.0, -13.0), (8.0 * side, 5.0, 13.0));
            kit.block(wall, (-8.0, 0.0, 12.5 * side), (8.0, 5.0, 13.0 * side));
            kit.block(
                (Finish::Tiles, vec3(0.6, 0.3, 0.17)),
                (3.95 * side, 0.15, -9.0),
                (7.5 * side, 0.24, 9.0),
            );
            kit.block(
                (Finish::Tiles, vec3(0.6, 0.3, 0.17)),
                (-7.5, 0.15, 8.95 * side),
                (7.5, 0.24, 12.5 * side),
            );
            for z in [-8.0, -4.0, 0.0, 4.0, 8.0] {
                kit.pole(
                    marble,
                    (5.0 * side, 0.24, z),
                    (5.0 * side, 5.0, z),
                    [0.32, 0.26],
                );
                for y in [0.24, 4.7] {
                    kit.block(
                        marble,
                        (5.0 * side - 0.42, y, z - 0.42),
                        (5.0 * side + 0.42, y + 0.3, z + 0.42),
                    );
                }
            }
            for place in [-6.0, 2.0].map(|z| vec3(3.0 * side, 3.6, z)) {
                kit.pole(
                    (Finish::Gloss, Vec3::splat(0.02)),
                    place,
                    place.with_y(5.0),
                    [0.015; 2],
                );
                kit.blob((Finish::Glow, vec3(12.0, 9.0, 5.0)), place, 6, |way| {
                    way * 0.17
                });
                kit.light(place, vec3(1.0, 0.8, 0.55), 170_000.0);
            }
        }
        for x in [-3.0, 0.0, 3.0] {
            kit.block(
                (Finish::Glow, vec3(1.9, 2.4, 3.0)),
                (x - 0.6, 1.2, -12.5),
                (x + 0.6, 3.9, -12.45),
            );
        }
    });
    moor(
        world,
        Mooring {
            place: vec3(-0.5, 0.0, 1.0),
            heading: 0.5,
            length: 1.6,
        },
        |kit| kit.ship(1.6),
    );
}

/// The mirror serves the lower basin, which fills most of the view, and the march the upper.
pub fn two_levels(world: &mut World) {
    const UPPER: f32 = 1.8;
    Weather::DAY.with_sun(vec3(-0.55, 0.65, 0.5)).spawn(
        world,
        vec3(-3.0, 5.2, 17.0),
        vec3(1.0, 1.6, -10.0),
    );
    world.insert_resource(WaterWind::new(2.0, 30.0));
    spawn_water(
        world,
        "lower basin",
        WaterKind::Canal,
        vec3(0.0, 0.0, 10.0),
        vec2(29.0, 31.0),
    );
    spawn_water(
        world,
        "upper basin",
        WaterKind::Lake,
        vec3(0.0, UPPER, -18.0),
        vec2(29.0, 25.0),
    );
    spawn_bed(world, |kit| {
        kit.tide = Some(-0.1);
        kit.block(MUD, (-14.0, -3.0, -5.0), (14.0, -1.4, 25.0));
        kit.block(STONE, (-60.0, -3.0, -6.0), (60.0, UPPER + 0.2, -5.0));
        kit.block(MUD, (-14.0, -3.0, -30.0), (14.0, 0.5, -6.0));
        kit.block(STONE, (-60.0, -3.0, -70.0), (60.0, UPPER + 0.5, -30.0));
        for side in [-1.0, 1.0] {
            kit.block(STONE, (14.0 * side, -3.0, -5.0), (60.0 * side, 0.7, 25.0));
            kit.block(
                STONE,
                (14.0 * side, -3.0, -30.0),
                (60.0 * side, UPPER + 0.5, -6.0),
            );
        }
    });
    Kit::build(world, |kit| {
        kit.block(
            COPING,
            (-14.0, UPPER + 0.2, -6.1),
            (14.0, UPPER + 0.3, -4.9),
        );
        kit.at(vec3(-36.0, UPPER + 0.5, -33.0), 0.0, |kit| {
            terrace(kit, 15, 2)
        });
        for x in [-9.0, 0.0, 9.0] {
            kit.lamp(vec3(x, UPPER + 0.3, -5.5), 0.0);
        }
        for foot in [
            vec3(16.0, UPPER + 0.5, -12.0),
            vec3(16.5, UPPER + 0.5, -24.0),
            vec3(-16.0, UPPER + 0.5, -20.0),
            vec3(16.0, 0.7, -1.5),
        ] {
            kit.tree(foot, 7.5, 1500);
        }
    });
    let boat = Kit::build(world, |kit| kit.rowing_boat(vec3(0.7, 0.5, 0.05)));
    world.entity_mut(boat).insert(Mooring {
        place: vec3(-4.0, UPPER, -17.0),
        heading: 0.3,
        length: 4.0,
    });
    moor(
        world,
        Mooring {
            place: vec3(4.0, 0.0, 0.0),
            heading: 2.8,
            length: 4.0,
        },
        |kit| kit.rowing_boat(vec3(0.6, 0.07, 0.04)),
    );
}
