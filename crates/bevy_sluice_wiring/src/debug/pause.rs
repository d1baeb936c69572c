//! Pausing and stepping one circuit.

use bevy::{
    ecs::{entity::EntityHashSet, entity_disabling::Disabled, query::Allow},
    prelude::*,
};

use crate::{members::Members, network::Network};

/// Holds the circuit on this entity still while the game goes on. Remove it to resume.
///
/// It covers the elements at and under the entity, and both ends of every wire there. They fire nothing and
/// their outputs hold. An interaction or a death waits for the next tick that they run.
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice_wiring::*};
/// let mut pause = CircuitPause::default();
/// pause.step(2);
/// assert_eq!(pause.steps_left(), 2);
/// ```
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[reflect(Component, Default, Clone)]
#[type_path = "bevy_sluice_wiring"]
pub struct CircuitPause {
    steps: u32,
}

impl CircuitPause {
    /// Lets the circuit run for so many more ticks.
    pub fn step(&mut self, ticks: u32) {
        self.steps = self.steps.saturating_add(ticks);
    }

    /// How many of those ticks it has yet to run.
    pub fn steps_left(&self) -> u32 {
        self.steps
    }
}

/// The elements that the network has as paused.
#[derive(Resource, Clone, Default)]
pub(super) struct Paused(EntityHashSet);

pub(crate) fn update_pauses(
    world: &mut World,
    pauses: &mut QueryState<(Entity, &mut CircuitPause), Allow<Disabled>>,
    (mut roots, mut members): (Local<Vec<Entity>>, Local<Members>),
    mut paused: Local<EntityHashSet>,
) {
    for (root, mut pause) in pauses.iter_mut(world) {
        match pause.steps {
            0 => roots.push(root),
            _ => pause.steps -= 1,
        }
    }
    let were_paused = std::mem::take(&mut world.resource_mut::<Paused>().0);
    paused.clear();
    for root in roots.drain(..) {
        members.gather(world, root);
        paused.extend(members.iter());
    }
    let mut network = world.resource_mut::<Network>();
    for &element in paused.iter().chain(were_paused.iter()) {
        network.set_paused(element, paused.contains(&element));
    }
    world.resource_mut::<Paused>().0 = std::mem::replace(&mut *paused, were_paused);
}
