//! Interactions and deaths. Each counts once, in the first tick that starts after it was sent.

use bevy::{prelude::*, transform::helper::TransformHelper};

use crate::network::{Network, Sensor};

/// Trigger this when a player uses an element: `commands.trigger(Interact::with(lever))`.
#[derive(EntityEvent, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Interact {
    /// The element.
    pub entity: Entity,
}

impl Interact {
    /// An interaction with `entity`.
    pub fn with(entity: Entity) -> Self {
        Self { entity }
    }
}

/// Trigger this when something dies: `commands.trigger(Death::at(position))`.
#[derive(Event, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Death {
    /// Where, in the world.
    pub position: Vec3,
}

impl Death {
    /// A death at `position`.
    pub fn at(position: Vec3) -> Self {
        Self { position }
    }
}

#[derive(Component)]
pub(super) struct SensesDeaths;

#[derive(Resource, Default)]
pub(super) struct Inbox {
    interactions: Vec<Entity>,
    deaths: Vec<Vec3>,
}

pub(super) fn take_interaction(interaction: On<Interact>, mut inbox: ResMut<Inbox>) {
    inbox.interactions.push(interaction.entity);
}

pub(super) fn take_death(death: On<Death>, mut inbox: ResMut<Inbox>) {
    inbox.deaths.push(death.position);
}

pub(super) fn sense_interactions(
    mut network: ResMut<Network>,
    mut inbox: ResMut<Inbox>,
    mut last_tick: Local<Vec<Entity>>,
) {
    let mut set = |entity, value| {
        network.sense(entity, |sensor| {
            (sensor == Sensor::Interaction).then_some(value)
        })
    };
    last_tick.drain(..).for_each(|entity| set(entity, 0.0));
    std::mem::swap(&mut *last_tick, &mut inbox.interactions);
    last_tick.iter().for_each(|&entity| set(entity, 1.0));
}

pub(super) fn sense_deaths(
    mut network: ResMut<Network>,
    mut inbox: ResMut<Inbox>,
    listeners: Query<Entity, With<SensesDeaths>>,
    transforms: TransformHelper,
    mut last_tick_had_deaths: Local<bool>,
) {
    let has_deaths = !inbox.deaths.is_empty();
    if !std::mem::replace(&mut *last_tick_had_deaths, has_deaths) && !has_deaths {
        return;
    }
    for entity in &listeners {
        let centre = transforms
            .compute_global_transform(entity)
            .map(|placed| placed.translation());
        network.sense(entity, |sensor| {
            let Sensor::Deaths { radius } = sensor else {
                return None;
            };
            let is_near = |death: &&Vec3| {
                centre
                    .as_ref()
                    .is_ok_and(|centre| centre.distance(**death) <= radius)
            };
            Some(inbox.deaths.iter().filter(is_near).count() as f32)
        });
    }
    inbox.deaths.clear();
}
