//! The open sea, with the default profile. Try other weather with `--settings`, such as `(water: (beaufort: 11))`.

use bevy::prelude::*;
use bevy_sluice::{prelude::*, water::Swell};
use sluice_examples::{Directed, scenery::*};

use crate::coast::ship;

/// Keeps a camera this many metres over the waves, as on a deck.
#[derive(Component)]
#[require(Directed = Directed)]
struct Deck(f32);

pub fn plugin(app: &mut App) {
    app.add_systems(PostUpdate, ride.before(TransformSystems::Propagate));
}

fn ride(mut cameras: Query<(&Deck, &mut Transform)>, water: WaterQuery) {
    for (Deck(height), mut camera) in &mut cameras {
        if let Some(surface) = water.sample_drawn(camera.translation) {
            camera.translation.y = surface.height + height;
        }
    }
}

pub fn gale(world: &mut World) {
    let daylight = Weather::SQUALL.spawn(world, vec3(0.0, 6.0, 0.0), vec3(0.0, -1.0, -70.0));
    world.entity_mut(daylight.camera).insert(Deck(6.0));
    world.insert_resource(WaterWind::new(0.0, 60.0));
    Beaufort(9.0).apply(world);
    world.spawn((Name::new("sea"), WaterBody::sea()));
    ship(world, 19.0, -62.0, 2.4);
    let centre = vec2(-48.0, -105.0);
    Ground {
        centre,
        reach: 50.0,
        cells: 96,
        finish: Finish::Soil,
        height: |place| 62.0 * hill(place, centre, 30.0) - 45.0 + 1.2 * fractal(place / 3.0, 3),
        colour: |point: Vec3, _| vec3(0.06, 0.055, 0.05) * (1.0 + 0.08 * point.y.max(0.0)),
    }
    .spawn(world)
    .insert(WaterBed);
}

pub fn swell(world: &mut World) {
    let daylight = Weather::SUNSET.with_sun(vec3(0.3, 0.13, -1.0)).spawn(
        world,
        vec3(0.0, 4.0, 0.0),
        vec3(0.0, -3.0, -70.0),
    );
    world.entity_mut(daylight.camera).insert(Deck(4.0));
    world.insert_resource(WaterWind::new(2.2, 20.0));
    world.insert_resource(WaterSwells(vec![
        Swell::new(2.6, 8.0, 80.0),
        Swell::new(2.0, 12.0, 125.0),
        Swell::new(0.5, 4.5, 50.0),
    ]));
    world.spawn((Name::new("sea"), WaterBody::sea()));
    ship(world, -16.0, -70.0, 0.4);
}
