//! The open sea, with the default profile. Try other weather with `--settings`, such as `(water: (beaufort: 11))`.

use bevy::prelude::*;
use bevy_sluice::{prelude::*, water::Swell};
use sluice_examples::{Directed, scenery::*};

use super::coast::ship;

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
    let daylight = Weather::SQUALL.spawn(world, vec3(0.0, 5.0, 0.0), vec3(14.0, 0.0, -70.0));
    world.entity_mut(daylight.camera).insert(Deck(5.0));
    world.insert_resource(WaterWind::new(0.0, 60.0));
    Beaufort(10.0).apply(world);
    world.spawn((Name::new("sea"), WaterBody::sea()));
    ship(world, 30.0, -66.0, 2.4);
    // It stands to one side of the wind, or the view would be in its lee.
    let centre = vec2(140.0, -175.0);
    Ground {
        centre,
        reach: 70.0,
        cells: 140,
        finish: Finish::Soil,
        height: |place| {
            let rock = (80.0 * hill(place, centre, 42.0) - 45.0).min(11.0);
            // A shoal round it would calm the storm.
            rock + 9.0 * fractal(place / 11.0, 5) - 200.0 * ease(24.0, 50.0, place.distance(centre))
        },
        colour: |point: Vec3, _| vec3(0.13, 0.12, 0.11) * (1.0 + 0.08 * point.y.max(0.0)),
    }
    .spawn(world)
    .insert(WaterBed);
}

pub fn swell(world: &mut World) {
    let daylight = Weather::SUNSET.with_sun(vec3(0.3, 0.13, -1.0)).spawn(
        world,
        vec3(0.0, 2.5, 0.0),
        vec3(0.0, -3.0, -70.0),
    );
    world.entity_mut(daylight.camera).insert(Deck(2.5));
    world.insert_resource(WaterWind::new(2.2, 20.0));
    world.insert_resource(WaterSwells(vec![
        Swell::new(3.0, 7.0, 65.0),
        Swell::new(2.0, 12.0, 125.0),
        Swell::new(0.5, 4.5, 50.0),
    ]));
    world.spawn((Name::new("sea"), WaterBody::sea()));
    ship(world, -16.0, -70.0, 0.4);
}
