//! Edits of elements and circuits that wait for the next tick.

use bevy::{
    ecs::{entity::EntityHashMap, entity_disabling::Disabled, query::Allow},
    platform::collections::HashSet,
    prelude::*,
};

use crate::{
    Circuit, Wire, Wiring,
    network::{ElementState, Network},
};

/// What change detection does not tell.
#[derive(Resource, Clone, Default)]
pub(crate) struct Edits {
    /// These have lost a component, or gained `Disabled`. `RemovedComponents` would miss a frame with no tick.
    pub touched: Vec<Entity>,
    /// The states from a save or an original, for elements whose `Wiring` is marked as changed.
    pub states: EntityHashMap<ElementState>,
    /// When the network last took in the edits.
    pub compiled: bevy::ecs::change_detection::Tick,
}

impl Edits {
    /// An element's state, counting one that it is to have from the next tick.
    pub fn state(world: &World, element: Entity) -> Option<ElementState> {
        let waiting = world.get_resource::<Self>()?.states.get(&element).cloned();
        waiting.or_else(|| world.resource::<Network>().state(element))
    }

    pub fn carry_state(world: &mut World, from: Entity, to: Entity) {
        if let Some(state) = Self::state(world, from) {
            Self::restore(world, to, state);
        }
    }

    /// Gives a wire's value to its new input, where only the input's name has changed, as when an expression comes to imply it.
    ///
    /// A new input would hold 0 for one tick, which is a false edge.
    pub fn carry_renamed_inputs(world: &mut World, old: &[Wire], new: &[Wire]) {
        let was_fed: HashSet<_> = old.iter().map(|wire| (wire.to, &wire.input)).collect();
        let fresh: Vec<_> = new
            .iter()
            .filter(|wire| !was_fed.contains(&(wire.to, &wire.input)))
            .collect();
        if fresh.is_empty() {
            return;
        }
        let is_fed: HashSet<_> = new.iter().map(|wire| (wire.to, &wire.input)).collect();
        let gone = old
            .iter()
            .filter(|wire| !is_fed.contains(&(wire.to, &wire.input)));
        let gone: HashSet<_> = gone
            .map(|wire| (wire.from, &wire.output, wire.to))
            .collect();
        for wire in fresh
            .into_iter()
            .filter(|wire| gone.contains(&(wire.from, &wire.output, wire.to)))
        {
            let value =
                Self::state(world, wire.from).and_then(|source| source.output(&wire.output));
            if let Some((value, mut state)) = value.zip(Self::state(world, wire.to)) {
                state.deliver(&wire.input, value);
                Self::restore(world, wire.to, state);
            }
        }
    }

    pub fn restore(world: &mut World, element: Entity, state: ElementState) {
        world.resource_mut::<Self>().states.insert(element, state);
        if let Some(mut wiring) = world.get_mut::<Wiring>(element) {
            wiring.set_changed();
        }
    }
}

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Edits>()
        .add_observer(note_removal)
        .add_observer(note_disabling::<Add>)
        .add_observer(note_disabling::<Remove>);
}

fn note_removal(removal: On<Remove, (Wiring, Circuit)>, mut edits: ResMut<Edits>) {
    edits.touched.push(removal.entity);
}

fn note_disabling<E: EntityEvent>(
    change: On<E, Disabled>,
    elements: Query<(), (With<Wiring>, Allow<Disabled>)>,
    mut edits: ResMut<Edits>,
) {
    edits
        .touched
        .extend(Some(change.event_target()).filter(|&entity| elements.contains(entity)));
}
