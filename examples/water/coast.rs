//! The sea: one cove, in six lights and weathers.

use bevy::{math::Vec3Swizzles, prelude::*};
use bevy_rapier3d::prelude::Collider;
use bevy_sluice::{
    prelude::*,
    water::{PaletteKey, WaterPalette},
};
use sluice_examples::{Mooring, moor, scenery::*};

const GRANITE: Vec3 = vec3(0.38, 0.34, 0.3);
const PIER: Vec3 = vec3(26.0, 0.0, 6.0);
const STACK: Vec2 = vec2(-62.0, -128.0);

/// A beach that faces -Z, between two headlands.
pub fn height(place: Vec2) -> f32 {
    let offshore = -place.y - 0.0032 * place.x * place.x + 3.0 * fractal(place / 31.0, 2);
    let beach = (-0.06 * offshore - 0.00022 * offshore * offshore.abs()).clamp(-16.0, 3.0);
    let bars = 0.22 * fractal(place / vec2(13.0, 6.0), 3) * ease(2.0, 22.0, offshore.abs());
    let hills = [
        (vec2(120.0, -75.0), 75.0, 36.0),
        (vec2(-125.0, -20.0), 80.0, 30.0),
        (STACK, 30.0, 21.0),
        (vec2(0.0, 120.0), 110.0, 30.0),
    ];
    beach
        + bars
        + hills
            .iter()
            .map(|&(centre, radius, rise)| rise * hill(place, centre, radius))
            .sum::<f32>()
}

/// Makes a square of the cove's ground solid, and the pier.
pub fn solid_ground(world: &mut World, centre: Vec3, side: f32) {
    const POINTS: usize = 129;
    world.spawn((
        Collider::cuboid(1.5, 2.0, 27.0),
        Transform::from_translation(PIER - Vec3::Z * 27.0),
    ));
    let heights = (0..POINTS * POINTS).map(|index| {
        let share = vec2((index / POINTS) as f32, (index % POINTS) as f32) / (POINTS - 1) as f32;
        height(centre.xz() + (share - 0.5) * side)
    });
    world.spawn((
        Collider::heightfield(heights.collect(), POINTS, POINTS, vec3(side, 1.0, side)),
        Transform::from_translation(centre),
    ));
}

pub fn cove(world: &mut World, wind: WaterWind, is_dark: bool) {
    world.insert_resource(wind);
    world.spawn((Name::new("sea"), WaterBody::sea()));
    let colour = |point, normal| shore_colour(point, normal, vec3(0.72, 0.61, 0.42), 1.7);
    Ground {
        centre: vec2(0.0, -15.0),
        reach: 250.0,
        cells: 256,
        finish: Finish::Soil,
        height,
        colour,
    }
    .spawn(world)
    .insert(WaterBed);
    for (centre, radius) in [
        (vec2(1150.0, -2300.0), 750.0),
        (vec2(-2100.0, -1900.0), 620.0),
    ] {
        let height = |place| 0.3 * radius * hill(place, centre, radius) - 25.0;
        Ground {
            centre,
            reach: 1.2 * radius,
            cells: 64,
            finish: Finish::Soil,
            height,
            colour,
        }
        .spawn(world);
    }

    Kit::build(world, |kit| {
        kit.lighthouse(vec3(STACK.x, height(STACK), STACK.y), is_dark);
        kit.scatter(
            Rect::new(-110.0, -50.0, 110.0, 40.0),
            150,
            height,
            [1.1, 5.0],
            |kit, foot, size| kit.palm(foot, 5.5 + 4.0 * size),
        );
        kit.scatter(
            Rect::new(-190.0, -140.0, 190.0, 60.0),
            900,
            height,
            [4.0, 60.0],
            |kit, foot, size| kit.tree(foot, 4.0 + 5.0 * size, 120),
        );
        kit.at(vec3(36.0, 1.2, 16.0), 3.3, |kit| {
            kit.house(
                vec3(6.0, 3.0, 7.0),
                (Finish::Planks, vec3(0.2, 0.42, 0.45)),
                is_dark,
            )
        });

        kit.tide = Some(0.0);
        kit.at(PIER, 0.0, |kit| {
            kit.pier(54.0, 3.0, 1.6);
            for z in [-53.4, -41.0, -29.0] {
                kit.lamp(vec3(-1.2, 1.6, z), if is_dark { 60_000.0 } else { 0.0 });
            }
            kit.barrel(vec3(0.9, 1.6, -50.0));
            kit.barrel(vec3(0.7, 1.6, -49.1));
            kit.at(vec3(0.6, 1.95, -44.0), 0.3, |kit| kit.crate_box(0.7));
        });
        let boulder = |scale: f32| {
            move |kit: &mut Kit, foot, size: f32| {
                kit.rock(
                    foot,
                    vec3(1.0, 0.8, 0.9) * scale * (0.2 + size * size),
                    GRANITE,
                )
            }
        };
        kit.scatter(
            Rect::new(-26.0, -42.0, -11.0, -20.0),
            15,
            height,
            [-4.0, 0.0],
            boulder(2.6),
        );
        kit.scatter(
            Rect::new(-12.0, -44.0, 24.0, -12.0),
            45,
            height,
            [-4.0, -0.5],
            boulder(0.55),
        );
        kit.scatter(
            Rect::new(-110.0, -160.0, -45.0, -30.0),
            420,
            height,
            [-2.0, 1.5],
            boulder(3.2),
        );
        kit.scatter(
            Rect::new(60.0, -150.0, 160.0, -30.0),
            380,
            height,
            [-2.0, 1.5],
            boulder(3.2),
        );
    });
}

pub fn ship(world: &mut World, x: f32, z: f32, heading: f32) {
    moor(
        world,
        Mooring {
            place: vec3(x, 0.0, z),
            heading,
            length: 22.0,
        },
        |kit| kit.ship(22.0),
    );
}

pub fn noon(world: &mut World) {
    Weather::DAY.with_sun(vec3(0.42, 0.8, -0.3)).spawn(
        world,
        vec3(0.0, 5.0, -11.0),
        vec3(-6.0, -1.0, -60.0),
    );
    cove(world, WaterWind::new(3.6, 75.0), false);
    ship(world, 8.0, -82.0, 2.7);
}

pub fn sunset(world: &mut World) {
    Weather::SUNSET.spawn(world, vec3(4.0, 3.0, -42.0), vec3(0.0, 1.0, -100.0));
    cove(world, WaterWind::new(4.5, 110.0), true);
    ship(world, 24.0, -112.0, 2.9);
}

pub fn night(world: &mut World) {
    Weather::NIGHT.spawn(world, vec3(17.0, 2.6, -16.0), vec3(14.0, 1.0, -60.0));
    cove(world, WaterWind::new(3.0, 100.0), true);
    ship(world, -12.0, -88.0, 2.8);
}

pub fn storm(world: &mut World) {
    Weather::STORM.spawn(world, vec3(-40.0, 5.0, -385.0), vec3(-30.0, -2.0, -300.0));
    cove(world, WaterWind::new(16.0, 285.0), true);
    ship(world, -22.0, -326.0, 0.5);

    let overcast = PaletteKey::new(
        12.0,
        vec3(1.5, 1.1, 0.85),
        vec3(0.25, 0.28, 0.31),
        vec3(0.4, 0.44, 0.47),
    );
    world.insert_resource(WaterPalette::new(vec![overcast]).expect("one key in range"));
}

pub fn beach(world: &mut World) {
    Weather::DAY.with_sun(vec3(0.3, 0.75, 0.45)).spawn(
        world,
        vec3(10.0, 3.0, 5.5),
        vec3(-20.0, -3.0, -17.0),
    );
    cove(world, WaterWind::new(6.2, 90.0), false);
    ship(world, -32.0, -104.0, 0.3);
}

pub fn dock(world: &mut World) {
    Weather::DAY.with_sun(vec3(-0.75, 0.6, 0.25)).spawn(
        world,
        vec3(17.0, 1.7, -28.0),
        vec3(27.0, 0.3, -46.0),
    );
    cove(world, WaterWind::new(1.9, 60.0), false);
    ship(world, 31.0, -66.0, 3.3);
    let boat = Kit::build(world, |kit| kit.rowing_boat(vec3(0.6, 0.07, 0.04)));
    world.entity_mut(boat).insert(Mooring {
        place: vec3(22.8, 0.0, -37.0),
        heading: 1.3,
        length: 4.0,
    });
}
