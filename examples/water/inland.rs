//! Fresh water: a lake as a polygon, and a river as a liquid grid with an authored flow.

use bevy::{
    math::{Vec3Swizzles, ops},
    prelude::*,
};
use bevy_sluice::prelude::*;
use sluice_examples::{Mooring, moor, scenery::*};

const GRAVEL: Vec3 = vec3(0.27, 0.23, 0.16);
const SLATE: Vec3 = vec3(0.36, 0.35, 0.32);

const LAKE_CENTRE: Vec2 = vec2(0.0, -62.0);
const LAKE_RADII: Vec2 = vec2(75.0, 62.0);

fn lake_height(place: Vec2) -> f32 {
    let ashore = (((place - LAKE_CENTRE) / LAKE_RADII).length() - 1.0) * 62.0
        + 5.0 * fractal(place / 26.0, 3) * ease(0.0, 30.0, place.length());
    (0.1 * ashore).max(-7.0)
        + 0.1 * fractal(place / 2.5, 2)
        + ease(10.0, 120.0, ashore) * (12.0 + 12.0 * fractal(place / 70.0, 4))
}

fn mountains(world: &mut World) {
    let colour = |point: Vec3, normal: Vec3| {
        let rough = fractal(point.xz() / 90.0, 4);
        let rock = shore_colour(point, normal, GRAVEL, -50.0).lerp(
            vec3(0.2, 0.19, 0.19),
            ease(130.0, 220.0, point.y + 50.0 * rough),
        );
        rock.lerp(
            Vec3::splat(0.95),
            ease(
                300.0,
                325.0,
                point.y + 60.0 * rough + 120.0 * (normal.y - 0.75),
            ),
        )
    };
    for (centre, radius) in [
        (vec2(-620.0, -1900.0), 900.0),
        (vec2(560.0, -2300.0), 1150.0),
    ] {
        let height = |place: Vec2| {
            radius * hill(place, centre, radius) * (0.45 - 0.1 * fractal(place / 260.0, 5).abs())
                - 10.0
        };
        Ground {
            centre,
            reach: 1.2 * radius,
            cells: 128,
            finish: Finish::Rock,
            height,
            colour,
        }
        .spawn(world);
    }
}

pub fn lake(world: &mut World) {
    Weather::DAY.with_sun(vec3(-0.7, 0.5, 0.4)).spawn(
        world,
        vec3(0.0, 2.3, -1.0),
        vec3(0.0, 0.5, -60.0),
    );
    world.insert_resource(WaterWind::new(3.0, 20.0));
    let outline = (0..24)
        .map(|corner| {
            Vec2::from_angle(corner as f32 / 24.0 * std::f32::consts::TAU) * (LAKE_RADII + 16.0)
        })
        .collect();
    world.spawn((
        Name::new("lake"),
        WaterBody::new(WaterKind::Lake, WaterShape::Polygon(outline)),
        Transform::from_translation(LAKE_CENTRE.extend(0.0).xzy()),
    ));
    let colour = |point, normal| shore_colour(point, normal, GRAVEL, 0.4);
    Ground {
        centre: vec2(0.0, -20.0),
        reach: 330.0,
        cells: 240,
        finish: Finish::Soil,
        height: lake_height,
        colour,
    }
    .spawn(world)
    .insert(WaterBed);
    mountains(world);

    Kit::build(world, |kit| {
        kit.scatter(
            Rect::new(-150.0, -220.0, 150.0, -40.0),
            1300,
            lake_height,
            [0.9, 40.0],
            |kit, foot, size| match size {
                ..0.15 => kit.tree(foot, 8.0 + 20.0 * size, 220),
                _ => kit.pine(foot, 7.0 + 11.0 * size),
            },
        );
        kit.at(vec3(20.0, 0.6, -124.0), -0.4, |kit| {
            kit.house(
                vec3(7.0, 3.2, 8.0),
                (Finish::Planks, vec3(0.55, 0.07, 0.04)),
                false,
            )
        });
        kit.scatter(
            Rect::new(-13.0, -19.0, -6.0, -7.0),
            16,
            lake_height,
            [-1.6, 0.0],
            |kit, foot, size| kit.reeds(foot, 1.0 + 0.5 * size - foot.y),
        );
        kit.tide = Some(-0.2);
        kit.at(vec3(6.5, 0.0, 1.0), 0.1, |kit| kit.pier(19.0, 1.8, 0.65));
        kit.scatter(
            Rect::new(-9.0, -16.0, 4.0, -3.0),
            110,
            lake_height,
            [-2.0, 0.3],
            |kit, foot, size| {
                kit.rock(
                    foot,
                    vec3(1.0, 0.65, 0.9) * (0.08 + 0.75 * size * size * size * size),
                    SLATE,
                );
            },
        );
    });
    moor(
        world,
        Mooring {
            place: vec3(1.6, 0.0, -19.0),
            heading: 0.6,
            length: 4.0,
        },
        |kit| kit.rowing_boat(vec3(0.75, 0.72, 0.62)),
    );
}

/// The river's middle at `z`. It runs toward +Z.
fn course(z: f32) -> f32 {
    7.0 * ops::sin(z / 19.0) + 2.5 * ops::sin(z / 8.3 + 1.0)
}

/// It falls gently, and faster through one riffle.
fn river_level(z: f32) -> f32 {
    -0.006 * z + 0.45 * ease(-9.0, -19.0, z)
}

fn river_height(place: Vec2) -> f32 {
    let ashore = (place.x - course(place.y)).abs() - 5.2 + 0.8 * fractal(place / 4.0, 2);
    let depth = 1.1 - 0.65 * ease(9.0, 2.0, (place.y + 14.0).abs());
    let banks = 0.9 * ease(-0.6, 1.6, ashore)
        + ease(4.0, 70.0, ashore) * (13.0 + 6.0 * fractal(place / 40.0, 3));
    river_level(place.y) - depth * ease(1.0, -4.0, ashore)
        + banks
        + 0.07 * fractal(place * 0.9, 2)
        + 22.0 * ease(-110.0, -220.0, place.y)
}

pub fn river(world: &mut World) {
    Weather::DAY.with_sun(vec3(0.5, 0.8, 0.1)).spawn(
        world,
        vec3(4.5, 3.0, 7.0),
        vec3(-4.0, -0.5, -16.0),
    );
    world.insert_resource(WaterWind::new(3.0, 90.0));

    let (corner, cells) = (vec2(-20.0, -130.0), uvec2(40, 170));
    let places = |size: UVec2| {
        (0..size.element_product())
            .map(move |index| corner + uvec2(index % size.x, index / size.x).as_vec2())
    };
    let flow = |place: Vec2| {
        let downstream = vec2(course(place.y + 0.5) - course(place.y - 0.5), 1.0).normalize();
        downstream
            * ease(7.5, 1.0, (place.x - course(place.y)).abs())
            * (1.1 + 1.7 * ease(9.0, 2.0, (place.y + 13.0).abs()))
    };
    let grid = LiquidGrid::new(cells, 1.0)
        .with_heights(
            places(cells + 1)
                .map(|place| river_level(place.y))
                .collect(),
        )
        .with_holes(
            places(cells)
                .map(|place| (place.x - course(place.y)).abs() > 9.0)
                .collect(),
        )
        .with_flows(places(cells + 1).map(flow).collect());
    world.spawn((
        Name::new("river"),
        WaterBody::new(WaterKind::River, WaterShape::Grid(grid)),
        Transform::from_xyz(corner.x, 0.0, corner.y),
    ));

    let over_water = |place: Vec2| river_height(place) - river_level(place.y);
    let colour = |point: Vec3, normal| {
        shore_colour(point - Vec3::Y * river_level(point.z), normal, GRAVEL, 0.3)
    };
    Ground {
        centre: vec2(0.0, -10.0),
        reach: 220.0,
        cells: 280,
        finish: Finish::Soil,
        height: river_height,
        colour,
    }
    .spawn(world)
    .insert(WaterBed);
    mountains(world);
    Kit::build(world, |kit| {
        let grounded = |foot: Vec3| foot + Vec3::Y * river_level(foot.z);
        kit.scatter(
            Rect::new(-70.0, -150.0, 50.0, -18.0),
            420,
            over_water,
            [0.95, 40.0],
            |kit, foot, size| match size {
                ..0.4 => kit.tree(grounded(foot), 6.0 + 10.0 * size, 700),
                _ => kit.pine(grounded(foot), 6.0 + 9.0 * size),
            },
        );
        kit.scatter(
            Rect::new(-20.0, -45.0, 12.0, 3.0),
            1500,
            over_water,
            [0.1, 0.9],
            |kit, foot, size| kit.reeds(grounded(foot), 0.35 + 0.6 * size * size),
        );
        kit.scatter(
            Rect::new(-16.0, -36.0, 9.0, 3.0),
            900,
            over_water,
            [-2.0, 0.25],
            |kit, foot, size| {
                kit.tide = Some(river_level(foot.z) - 0.15);
                kit.rock(
                    grounded(foot),
                    vec3(1.0, 0.7, 0.9) * (0.1 + 0.8 * ops::powf(size, 9.0)),
                    SLATE,
                );
            },
        );
        kit.tide = None;
        kit.at(vec3(course(-42.0), 0.5, -42.0), -0.1, |kit| {
            kit.bridge(15.0, 3.0, 2.8)
        });
    });
    moor(
        world,
        Mooring {
            place: vec3(course(-4.0), river_level(-4.0), -4.0),
            heading: 1.2,
            length: 3.0,
        },
        |_| {},
    );
}
