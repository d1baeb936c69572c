//! What an effect's system is given, and the Dispatch stage that runs those systems.

use std::marker::PhantomData;

use bevy::prelude::*;

use super::runners::{self, TypedInput};
use crate::{
    network::{Fired, FiredEffects, Network},
    schedule::clock,
};

/// The first parameter of an effect's system: this tick's firings, with parameters `T` and `N` values.
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice_wiring::*};
/// fn say(firings: Firings<String>) {
///     for firing in firings.iter() {
///         info!("{} says {}", firing.element, firing.parameters);
///     }
/// }
/// ```
pub struct Firings<'a, T, const N: usize = 0> {
    fired: &'a [Fired],
    values: &'a [f32],
    parameters: PhantomData<fn(&T)>,
}

/// One firing of an effect.
#[derive(Debug)]
#[non_exhaustive]
pub struct Firing<'a, T, const N: usize = 0> {
    /// The element whose action fired.
    pub element: Entity,
    /// The parameters of that action's effect.
    pub parameters: &'a T,
    /// What its formulas gave, in the order that the effect was added with.
    pub values: [f32; N],
}

impl<'a, T: 'static, const N: usize> Firings<'a, T, N> {
    /// Element by element, in an order that depends on their `Name`s alone, and each element's as listed.
    pub fn iter(&self) -> impl Iterator<Item = Firing<'a, T, N>> {
        self.fired.iter().filter_map(|fired| {
            Some(Firing {
                element: fired.element,
                parameters: fired.parameters.downcast_ref()?,
                values: self.values[fired.values.clone()].try_into().ok()?,
            })
        })
    }
}

impl<T: 'static, const N: usize> SystemInput for Firings<'_, T, N> {
    type Param<'i> = Firings<'i, T, N>;
    type Inner<'i> = Firings<'i, T, N>;

    fn wrap(this: Self::Inner<'_>) -> Self::Param<'_> {
        this
    }
}

impl<T: 'static, const N: usize> TypedInput for Firings<'static, T, N> {
    type Untyped = Firings<'static, ()>;

    fn from_untyped<'a>(input: <Self::Untyped as SystemInput>::Inner<'a>) -> Self::Inner<'a> {
        Firings {
            fired: input.fired,
            values: input.values,
            parameters: PhantomData,
        }
    }
}

pub(crate) fn dispatch(world: &mut World, mut fired: Local<FiredEffects>) -> Result {
    let now = clock(world.resource(), world.resource(), world.resource());
    world.resource_mut::<Network>().dispatch(now, &mut fired);
    let mut outcome = Ok(());
    for (kind, of_kind) in fired.by_kind.iter().enumerate() {
        if !of_kind.is_empty() {
            let firings = Firings {
                fired: of_kind,
                values: &fired.values,
                parameters: PhantomData,
            };
            outcome = outcome.and(runners::run::<Firings<()>>(world, kind, firings));
        }
    }
    outcome
}
