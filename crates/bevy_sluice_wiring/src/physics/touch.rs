//! Touches, from the game and from the last physics step.

use bevy::{ecs::entity::EntityHashMap, prelude::*};
use bevy_sluice_core::physics::{
    ContactFilters, ContactFiltersOf, Contacts, ContactsOf, Engine, PhysicsStage, add_stage_systems,
};

use super::parts::Parts;
use crate::{Sensors, Touched, Wiring, WiringAppExt, network::built_in};

#[derive(Resource)]
struct Touches {
    /// The elements that have been asked about on this tick.
    asked: Vec<Entity>,
    /// What a save says of contacts, for the one tick before the engine has stepped the restored world.
    restored: EntityHashMap<bool>,
    /// The engine's test, for a save, which does not know the engine.
    is_touched: fn(&World, Entity) -> bool,
}

pub(super) fn plugin<E: Engine>(app: &mut App) {
    app.insert_resource(Touches {
        asked: Vec::new(),
        restored: default(),
        is_touched: E::is_touched,
    })
    .add_sensor(built_in::ON_COLLIDE, sense_touches::<E>);
    add_stage_systems(app, |schedule| {
        _ = schedule.add_systems(feel_kinematic_bodies::<E>.in_set(PhysicsStage::Sensors))
    });
}

pub(crate) fn restore_contact(world: &mut World, element: Entity, has_contact: bool) {
    world
        .resource_mut::<Touches>()
        .restored
        .insert(element, has_contact);
}

/// Whether the next tick will find an element touched.
pub(crate) fn has_contact(world: &World, element: Entity) -> bool {
    let children = world.get::<Children>(element).into_iter().flatten();
    world
        .get_resource::<Touches>()
        .is_some_and(|touches| (touches.is_touched)(world, element))
        || children
            .filter(|&&child| world.get::<Wiring>(child).is_none())
            .any(|&part| has_contact(world, part))
}

fn sense_touches<E: Engine>(
    mut sensors: Sensors<()>,
    touched: Query<(), With<Touched>>,
    mut touches: ResMut<Touches>,
    parts: Parts,
    contacts: ContactsOf<E>,
) {
    touches.asked.clear();
    sensors.read(|element, ()| {
        touches.asked.push(element);
        let mut is_touched = touched.contains(element);
        match touches.restored.get(&element) {
            Some(restored) => is_touched |= restored,
            None => parts.visit(element, &mut |part| is_touched |= contacts.is_touched(part)),
        }
        is_touched.into()
    });
}

/// An engine may look only at pairs with a dynamic body, and a character is usually kinematic.
fn feel_kinematic_bodies<E: Engine>(
    mut touches: ResMut<Touches>,
    parts: Parts,
    mut filters: ContactFiltersOf<E>,
) {
    touches.restored.clear();
    for element in touches.asked.drain(..) {
        parts.visit(element, &mut |part| filters.feel_kinematic_bodies(part));
    }
}
