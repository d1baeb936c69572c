//! What a sensor's system is given, and the running of those systems.

use std::marker::PhantomData;

use bevy::prelude::*;

use super::runners::{self, TypedInput};
use crate::network::{Catalog, Listeners, Network, Reading};

/// The first parameter of a sensor's system: every use of that sensor, each with its parameters `T`.
///
/// Uses come in no particular order. A value that is not finite counts as 0.
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice_wiring::*};
/// fn is_hidden(mut sensors: Sensors<()>, shown: Query<&Visibility>) {
///     sensors.read(|element, ()| f32::from(shown.get(element) == Ok(&Visibility::Hidden)));
/// }
/// ```
pub struct Sensors<'a, T> {
    listeners: &'a Listeners,
    readings: &'a mut Vec<Reading>,
    parameters: PhantomData<fn(&T)>,
}

impl<T: 'static> Sensors<'_, T> {
    /// Gives every use its value, for a sensor that measures something. Call it on every tick.
    pub fn read(&mut self, mut measure: impl FnMut(Entity, &T) -> f32) {
        for (&element, uses) in self.listeners {
            let read = uses.iter().filter_map(|(cell, parameters)| {
                Some(Reading::Level(
                    *cell,
                    measure(element, parameters.downcast_ref()?),
                ))
            });
            self.readings.extend(read);
        }
    }

    /// Adds to the value of one element's uses for this tick alone, for a sensor that counts events.
    pub fn pulse(&mut self, element: Entity, mut amount: impl FnMut(&T) -> f32) {
        for (cell, parameters) in self.listeners.get(&element).into_iter().flatten() {
            let amount = parameters.downcast_ref().map_or(0.0, &mut amount);
            if amount != 0.0 {
                self.readings.push(Reading::Pulse(element, *cell, amount));
            }
        }
    }

    /// The same for every element.
    pub fn pulse_each(&mut self, mut amount: impl FnMut(Entity, &T) -> f32) {
        for &element in self.listeners.keys() {
            self.pulse(element, |parameters| amount(element, parameters));
        }
    }
}

impl<T: 'static> SystemInput for Sensors<'_, T> {
    type Param<'i> = Sensors<'i, T>;
    type Inner<'i> = Sensors<'i, T>;

    fn wrap(this: Self::Inner<'_>) -> Self::Param<'_> {
        this
    }
}

impl<T: 'static> TypedInput for Sensors<'static, T> {
    type Untyped = Sensors<'static, ()>;

    fn from_untyped<'a>(input: <Self::Untyped as SystemInput>::Inner<'a>) -> Self::Inner<'a> {
        Sensors {
            listeners: input.listeners,
            readings: input.readings,
            parameters: PhantomData,
        }
    }
}

pub(crate) fn read_sensors(world: &mut World, mut readings: Local<Vec<Reading>>) -> Result {
    let mut outcome = Ok(());
    for kind in 0..world.resource::<Catalog>().sensors.len() {
        let mut network = world.resource_mut::<Network>();
        if network.listeners(kind).is_empty() {
            continue;
        }
        // Only these leave the world, so that the system can use `Signals`.
        let listeners = std::mem::take(network.listeners(kind));
        let sensors = Sensors {
            listeners: &listeners,
            readings: &mut readings,
            parameters: PhantomData,
        };
        outcome = outcome.and(runners::run::<Sensors<()>>(world, kind, sensors));
        let mut network = world.resource_mut::<Network>();
        *network.listeners(kind) = listeners;
        readings
            .drain(..)
            .for_each(|reading| network.sense(reading));
    }
    outcome
}
