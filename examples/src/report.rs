//! The figures that `--report` prints.

use std::fmt::Display;

use bevy::{ecs::system::SystemState, prelude::*};
use bevy_rapier3d::prelude::RigidBody;
use bevy_sluice::{
    core::{Digest, state_digest},
    prelude::WaterQuery,
};

/// What a scene measures at its end.
#[derive(Resource, Default)]
pub struct Report(Vec<(String, Box<dyn Fn(&mut World) -> String + Send + Sync>)>);

impl Report {
    /// Adds the line `name=value`.
    pub fn add<T: Display>(
        world: &mut World,
        name: impl Into<String>,
        measure: impl Fn(&mut World) -> T + Send + Sync + 'static,
    ) {
        world.get_resource_or_init::<Self>().0.push((
            name.into(),
            Box::new(move |world| measure(world).to_string()),
        ));
    }

    /// Adds a figure from where an entity lies in its parent's frame, to the millimetre.
    pub fn add_place(world: &mut World, name: &str, entity: Entity, figure: fn(Vec3) -> f32) {
        Self::add(world, name, move |world| {
            let place = world.get::<Transform>(entity);
            format!(
                "{:.3}",
                place.map_or(f32::NAN, |place| figure(place.translation))
            )
        });
    }

    /// Adds a figure from the water, to three places.
    pub fn add_water(
        world: &mut World,
        name: &str,
        figure: impl Fn(&WaterQuery) -> Option<f64> + Send + Sync + 'static,
    ) {
        Self::add(world, name, move |world| {
            let mut state = SystemState::<WaterQuery>::new(world);
            format!(
                "{:.3}",
                state
                    .get(world)
                    .ok()
                    .and_then(|water| figure(&water))
                    .unwrap_or(f64::NAN)
            )
        });
    }

    /// Adds all that has come into a body of flowing water, and all that is accounted for, in m³.
    pub fn add_ledger(world: &mut World, body: Entity) {
        Self::add_water(world, "water_in", move |water| {
            Some(water.ledger(body)?.came)
        });
        Self::add_water(world, "water_accounted", move |water| {
            Some(water.ledger(body)?.accounted)
        });
    }

    /// Measures now, and gives a line for each figure.
    pub fn lines(world: &mut World) -> String {
        let figures = world.try_resource_scope(|world, report: Mut<Self>| {
            let lines = report.0.iter();
            lines
                .map(|(name, measure)| format!("{name}={}\n", measure(world)))
                .collect()
        });
        let figures: String = figures.unwrap_or_default();
        let mut bodies = world.query::<&RigidBody>();
        let bodies = bodies
            .iter(world)
            .filter(|body| **body == RigidBody::Dynamic)
            .count();
        let surface = world.run_system_cached(surface_digest).unwrap_or_default();
        let digest = state_digest(world);
        format!("{figures}rapier_bodies={bodies}\nsurface={surface:016x}\ndigest={digest:016x}")
    }

    pub(crate) fn print(world: &mut World) {
        println!("{}", Self::lines(world));
    }
}

/// Of the water's exact height and velocity on a grid round the origin. The state's digest has only what they are made from.
fn surface_digest(water: WaterQuery) -> u64 {
    let places =
        (0..32 * 32).map(|index| ivec3(index % 32 - 16, 0, index / 32 - 16).as_vec3() * 3.1);
    let samples = places.filter_map(|place| water.sample(place));
    let numbers = samples.flat_map(|sample| sample.velocity.extend(sample.height).to_array());
    Digest::of(&numbers.flat_map(f32::to_le_bytes).collect::<Vec<_>>())
}
