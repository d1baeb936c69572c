//! The splashes of rigid bodies.

use bevy::{
    ecs::entity::EntityHashMap,
    math::{Affine3A, DVec3, Vec3Swizzles},
    prelude::*,
};
use bevy_sluice_core::WorldOrigin;

use super::{Splash, SplashCause};
use crate::{Immersion, WaterQuery, WaterSample, model::wakes::reach_toward};

/// Water that is struck more slowly than this, in m/s, only parts.
const SLOWEST_ENTRY: f32 = 1.5;
const SLOWEST_BOW: f32 = 2.0;

/// A faster move is a teleport.
const FASTEST: f32 = 60.0;

/// A bow is looked at this often.
const INTERVAL_S: f64 = 0.12;

/// A body's box when it was last looked at, and the origin that it was measured from.
#[derive(Clone, Copy)]
pub(super) struct Sighting {
    bounds: Affine3A,
    origin: DVec3,
    seconds: f64,
}

pub(super) fn splash(
    bodies: Query<(Entity, &Immersion)>,
    water: WaterQuery,
    origin: Res<WorldOrigin>,
    mut splashes: MessageWriter<Splash>,
    mut sightings: Local<EntityHashMap<Sighting>>,
) {
    sightings.retain(|&entity, _| bodies.contains(entity));
    for (entity, immersion) in bodies
        .iter()
        .filter(|(_, immersion)| immersion.within.is_none())
    {
        let now = Sighting {
            bounds: immersion.bounds,
            origin: origin.offset(),
            seconds: water.seconds(),
        };
        let surface_at = |place: Vec3| water.sample_body(immersion.water, place.xz());
        let before = sightings.entry(entity).or_insert(now);
        if immersion.plunge > SLOWEST_ENTRY {
            splashes.write_batch(entry(entity, immersion, surface_at));
        } else if !(0.0..INTERVAL_S).contains(&(now.seconds - before.seconds)) {
            let sides = bow(entity, std::mem::replace(before, now), now, surface_at);
            splashes.write_batch(sides.into_iter().flatten());
        }
    }
}

fn entry(
    entity: Entity,
    immersion: &Immersion,
    surface_at: impl Fn(Vec3) -> Option<WaterSample>,
) -> Option<Splash> {
    let (centre, speed) = (
        Vec3::from(immersion.bounds.translation),
        immersion.plunge.min(FASTEST),
    );
    let surface = surface_at(centre)?;
    let [across, up, along] = Vec3::AXES.map(|way| reach_toward(immersion.bounds.matrix3, way));
    // What is spawned in the deep has not come through the surface.
    (surface.height - centre.y < up + 0.05 * speed).then(|| Splash {
        water: surface.water,
        cause: SplashCause::Entry(entity),
        position: centre.with_y(surface.height),
        velocity: Vec3::Y * (0.65 * speed).min(14.0),
        radius: across.midpoint(along).clamp(0.05, 10.0),
    })
}

/// One splash for each side.
fn bow(
    entity: Entity,
    before: Sighting,
    now: Sighting,
    surface_at: impl Fn(Vec3) -> Option<WaterSample>,
) -> Option<[Splash; 2]> {
    let (bounds, step) = (now.bounds, (now.seconds - before.seconds) as f32);
    let shift = (now.origin - before.origin).as_vec3();
    let velocity_of = |unit: Vec3| {
        (bounds.transform_point3(unit) + shift - before.bounds.transform_point3(unit)) / step
    };
    let centre = Vec3::from(bounds.translation);
    let ahead = (velocity_of(Vec3::ZERO) - surface_at(centre)?.velocity)
        .with_y(0.0)
        .try_normalize()?;
    let tip = centre + ahead * 0.9 * reach_toward(bounds.matrix3, ahead);
    let (surface, velocity) = (
        surface_at(tip)?,
        velocity_of(bounds.inverse().transform_point3(tip)),
    );
    let through = velocity - surface.velocity;
    let speed = 0.6 * through.dot(ahead) + 1.5 * (-through.y).max(0.0);
    let is_at_surface =
        (surface.height - tip.y).abs() < 1.2 * reach_toward(bounds.matrix3, Vec3::Y);
    let outward = ahead.cross(Vec3::Y);
    let half_beam = reach_toward(bounds.matrix3, outward).clamp(0.05, 20.0);
    let splash = |side: f32| Splash {
        water: surface.water,
        cause: SplashCause::Bow(entity),
        position: tip.with_y(surface.height) + outward * side * 0.75 * half_beam,
        velocity: (0.55 * velocity + outward * side * 0.4 * speed).with_y((1.3 * speed).min(10.0)),
        radius: 0.55 * half_beam,
    };
    (step > 0.0 && is_at_surface && (SLOWEST_BOW..FASTEST).contains(&speed))
        .then(|| [-1.0, 1.0].map(splash))
}
