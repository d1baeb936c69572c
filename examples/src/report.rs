//! The figures that `--report` prints.

use std::fmt::Display;

use bevy::{ecs::system::SystemState, prelude::*};
use bevy_sluice::{core::state_digest, prelude::WaterQuery};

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

    pub(crate) fn print(world: &mut World) {
        for (name, measure) in world.remove_resource::<Self>().unwrap_or_default().0 {
            println!("{name}={}", measure(world));
        }
        println!("digest={:016x}", state_digest(world));
    }
}
