//! The coast that frames are timed on: a beach, a pier and a ship.

use bevy::prelude::*;
use bevy_sluice::prelude::*;
use sluice_examples::scenery::*;

pub const EYE: Vec3 = vec3(0.0, 7.0, 10.0);
pub const SEAWARD: Vec3 = vec3(0.0, 0.0, -30.0);
pub const WIND: WaterWind = WaterWind::new(7.0, 90.0);

/// Half its side in metres.
pub const REACH: f32 = 240.0;

pub fn height(place: Vec2) -> f32 {
    (0.06 * place.y).max(-12.0)
        + 0.2 * fractal(place / 9.0, 3)
        + 70.0 * hill(place, vec2(0.0, 130.0), 110.0)
}

/// With no water. Returns the camera, the ground, and what stands on it.
pub fn build(world: &mut World) -> [Entity; 3] {
    let camera = Weather::DAY.spawn(world, EYE, SEAWARD).camera;
    let ground = Ground {
        centre: Vec2::ZERO,
        reach: REACH,
        cells: 96,
        finish: Finish::Soil,
        height,
        colour: |point, normal| shore_colour(point, normal, vec3(0.7, 0.6, 0.4), 2.0),
    };
    let ground = ground.spawn(world).insert(WaterBed).id();
    let props = Kit::build(world, |kit| {
        kit.at(vec3(-3.0, 0.0, -25.0), 0.0, |kit| kit.pier(30.0, 3.0, 2.0));
        kit.at(vec3(14.0, 0.0, -60.0), 0.0, |kit| kit.ship(22.0));
    });
    [camera, ground, props]
}
