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

    /// Measures now, and gives a line for each figure.
    pub fn lines(world: &mut World) -> String {
        let figures = world.try_resource_scope(|world, report: Mut<Self>| {
            let lines = report.0.iter();
            lines
                .map(|(name, measure)| format!("{name}={}\n", measure(world)))
                .collect()
        });
        let figures: String = figures.unwrap_or_default();
        format!("{figures}digest={:016x}", state_digest(world))
    }

    pub(crate) fn print(world: &mut World) {
        println!("{}", Self::lines(world));
    }
}
