//! The houses, and the lamps and windows that a circuit lights at dusk.

use bevy::prelude::*;
use bevy_sluice::wetmap::WetLevel;
use sluice_examples::{Report, scenery::*};

use super::{
    QUAY,
    setting::{boxes, height},
};

const LAMPS: [Vec2; 4] = [
    vec2(0.8, 13.0),
    vec2(0.8, -8.2),
    vec2(15.4, 16.0),
    vec2(10.4, -0.8),
];

/// Each one's X and Z, heading, size and colour.
const HOUSES: [(Vec2, f32, Vec3, Vec3); 5] = [
    (
        vec2(9.0, -14.0),
        0.0,
        vec3(7.0, 5.6, 8.0),
        vec3(0.75, 0.52, 0.26),
    ),
    (
        vec2(17.0, -13.5),
        0.0,
        vec3(6.0, 8.2, 8.0),
        vec3(0.55, 0.2, 0.14),
    ),
    (
        vec2(24.5, -13.5),
        0.0,
        vec3(7.0, 5.6, 8.0),
        vec3(0.7, 0.68, 0.6),
    ),
    (
        vec2(23.0, 4.0),
        -1.571,
        vec3(7.0, 5.6, 9.0),
        vec3(0.36, 0.48, 0.52),
    ),
    (
        vec2(24.0, 13.0),
        -1.571,
        vec3(8.0, 8.2, 9.0),
        vec3(0.72, 0.45, 0.3),
    ),
];

pub fn build(world: &mut World, level: Entity) {
    let dusk = Kit::named(world, level, "dusk", Vec3::ZERO, |_| {});
    let walls = HOUSES.map(|(place, heading, size, _)| {
        let foot = vec3(place.x, QUAY, place.y);
        let corner = Quat::from_rotation_y(heading) * size.with_y(0.0) / 2.0;
        [foot - corner, foot + corner + Vec3::Y * size.y]
    });
    world
        .entity_mut(dusk)
        .insert((boxes(walls), WetLevel::default()));
    for (name, is_lit) in [("town by day", false), ("town by night", true)] {
        let town = Kit::named(world, dusk, name, Vec3::ZERO, |kit| town(kit, is_lit));
        if is_lit {
            world.entity_mut(town).insert(Visibility::Hidden);
        }
    }
    for (index, place) in LAMPS.into_iter().enumerate() {
        let foot = vec3(place.x, QUAY, place.y);
        let name = format!("lamp {}", index + 1);
        let post = Kit::named(world, dusk, &name, foot, |kit| kit.lamp(Vec3::ZERO, 0.0));
        let flame = Kit::named(world, post, "flame", Vec3::Y * 2.78, |kit| {
            let glow = (Finish::Glow, vec3(14.0, 7.0, 2.0));
            kit.pole(glow, Vec3::Y * -0.22, Vec3::Y * 0.21, [0.11, 0.19]);
            kit.light(Vec3::ZERO, Vec3::ONE, 300_000.0);
        });
        world.entity_mut(flame).insert(Visibility::Hidden);
    }

    Report::add(world, "lamps_lit", |world| {
        let mut lights = world.query::<&PointLight>();
        let lights = lights.iter(world);
        lights.filter(|light| light.intensity > 0.0).count()
    });
}

fn town(kit: &mut Kit, is_lit: bool) {
    for (place, heading, size, colour) in HOUSES {
        kit.at(vec3(place.x, QUAY, place.y), heading, |kit| {
            kit.house(size, (Finish::Plaster, colour), is_lit)
        });
    }
    kit.lighthouse(vec3(12.0, height(vec2(12.0, -150.0)), -150.0), is_lit);
}
