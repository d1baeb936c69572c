//! The sea, the shore, the quay and the ship.

use bevy::prelude::*;
use bevy_rapier3d::prelude::Collider;
use bevy_sluice::prelude::*;
use sluice_examples::{Mooring, Report, moor, scenery::*};

use crate::QUAY;

const STONE: (Finish, Vec3) = (Finish::Masonry, vec3(0.5, 0.46, 0.4));

/// Two opposite corners of the quay.
const QUAY_CORNERS: [Vec3; 2] = [vec3(0.0, -6.0, -14.0), vec3(30.0, QUAY, 30.0)];

fn height(place: Vec2) -> f32 {
    let offshore = 9.0 - place.y - 0.45 * place.x.min(0.0) + 2.5 * fractal(place / 17.0, 2);
    let beach = (-0.062 * offshore).clamp(-11.0, 2.5) + 0.12 * fractal(place / 4.0, 3);
    beach
        + 27.0 * hill(place, vec2(62.0, -95.0), 66.0)
        + 14.0 * hill(place, vec2(62.0, -20.0), 42.0)
        + 19.0 * hill(place, vec2(14.0, -150.0), 38.0)
}

pub fn build(world: &mut World) {
    Weather::DAY.with_sun(vec3(-0.75, 0.65, 0.3)).spawn(
        world,
        vec3(-3.6, 5.2, 18.5),
        vec3(-0.6, 2.3, -6.0),
    );
    world.spawn((Name::new("sea"), WaterBody::sea()));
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

    let [low, high] = QUAY_CORNERS;
    let quay = Kit::build(world, |kit| {
        kit.tide = Some(0.0);
        kit.block(STONE, low, high);
    });
    world.entity_mut(quay).insert(WaterBed);
    let half = (high - low) / 2.0;
    world.spawn((
        Name::new("quay"),
        Collider::cuboid(half.x, half.y, half.z),
        Transform::from_translation(low + half),
    ));
    Kit::build(world, dress);

    moor(
        world,
        Mooring {
            place: vec3(-15.0, 0.0, -36.0),
            heading: 3.6,
            length: 22.0,
        },
        |kit| kit.ship(22.0),
    );
    Report::add(world, "sea_height", |world| {
        let height = |water: WaterQuery| {
            water
                .sample(vec3(-15.0, 0.0, -36.0))
                .map_or(f32::NAN, |sample| sample.height)
        };
        format!("{:.3}", world.run_system_cached(height).unwrap_or(f32::NAN))
    });
}

fn dress(kit: &mut Kit) {
    kit.tide = Some(0.0);
    for post in 0..8 {
        let z = 14.0 - 3.9 * post as f32;
        kit.pole(
            (Finish::Rock, vec3(0.3, 0.21, 0.13)),
            (-0.18, -3.0, z),
            (-0.18, QUAY + 0.45, z),
            [0.19, 0.16],
        );
    }
    kit.scatter(
        Rect::new(-30.0, -8.0, -3.0, 14.0),
        26,
        height,
        [-3.0, 1.0],
        |kit, foot, size| {
            kit.rock(
                foot,
                vec3(1.0, 0.65, 0.85) * (0.25 + 1.1 * size * size * size),
                vec3(0.36, 0.33, 0.29),
            );
        },
    );
    kit.tide = None;
    kit.at(vec3(11.5, QUAY, -7.0), 0.0, |kit| {
        kit.house(
            vec3(7.0, 5.6, 9.0),
            (Finish::Plaster, vec3(0.75, 0.52, 0.26)),
            false,
        )
    });
    kit.at(vec3(19.5, QUAY, -5.0), 0.0, |kit| {
        kit.house(
            vec3(6.0, 8.2, 8.0),
            (Finish::Plaster, vec3(0.55, 0.2, 0.14)),
            false,
        )
    });
    for foot in [
        vec3(1.1, QUAY, -9.0),
        vec3(1.8, QUAY, -9.5),
        vec3(1.2, QUAY, -10.2),
        vec3(2.4, QUAY, 9.4),
    ] {
        kit.barrel(foot);
    }
    kit.lighthouse(vec3(12.0, height(vec2(12.0, -150.0)), -150.0), false);
    kit.scatter(
        Rect::new(20.0, -140.0, 110.0, -15.0),
        150,
        height,
        [3.0, 40.0],
        |kit, foot, size| kit.tree(foot, 5.0 + 4.0 * size, 160),
    );
}
