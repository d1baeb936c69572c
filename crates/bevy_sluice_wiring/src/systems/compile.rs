//! Keeps the network in step with `Wiring` and `Circuit` components.

use bevy::prelude::*;
use bevy_sluice_core::WarnOnce;

use super::{events::SensesDeaths, touch::SensesTouch};
use crate::{
    Circuit, Wiring,
    network::{Network, Sensor},
};

/// `RemovedComponents` would miss removals in a frame that holds no tick.
#[derive(Resource, Default)]
pub(super) struct Removed(Vec<Entity>);

pub(super) fn note_removal(removal: On<Remove, (Wiring, Circuit)>, mut removed: ResMut<Removed>) {
    removed.0.push(removal.entity);
}

pub(super) fn compile_edits(
    mut commands: Commands,
    mut network: ResMut<Network>,
    mut removed: ResMut<Removed>,
    present: Query<(Option<&Wiring>, Has<Circuit>)>,
    elements: Query<(Entity, &Wiring), Changed<Wiring>>,
    circuits: Query<(Entity, &Circuit), Changed<Circuit>>,
) {
    for entity in removed.0.drain(..) {
        let (wiring, has_circuit) = present.get(entity).unwrap_or_default();
        if wiring.is_none() {
            network.remove_element(entity);
        }
        if !has_circuit {
            network.remove_circuit(entity);
        }
    }
    for (entity, wiring) in &elements {
        if let Err(problem) = wiring.check() {
            commands.warn_once(entity, format!("its Wiring is ignored: {problem}"));
            network.remove_element(entity);
            continue;
        }
        if !wiring.is_finite() {
            commands.warn_once(
                entity,
                "its Wiring holds a number that is not finite, which counts as 0",
            );
        }
        network.set_element(entity, wiring);
        for sensor in network.sensors(entity) {
            match sensor {
                Sensor::Touch => commands.entity(entity).try_insert_if_new(SensesTouch),
                Sensor::Deaths { .. } => commands.entity(entity).try_insert_if_new(SensesDeaths),
                Sensor::Interaction => continue,
            };
        }
    }
    // Conflicts are looked for once every edited circuit has let go of its old wires.
    for (entity, circuit) in &circuits {
        network.set_circuit(entity, circuit);
        for wire in &circuit.wires {
            // An entity with no `Wiring` may still be getting one.
            let fault = match present.get_many([wire.from, wire.to]) {
                Err(_) => "one of its ends has been despawned",
                Ok([(Some(source), _), _]) if !source.outputs.contains_key(&wire.output) => {
                    "its source has no such output"
                }
                Ok(_) => continue,
            };
            commands.warn_once(
                entity,
                format!(
                    "its wire from `{}` to `{}` carries 0: {fault}",
                    wire.output, wire.input
                ),
            );
            // One is enough to go and look, and a circuit may have thousands.
            break;
        }
    }
    for (entity, _) in &circuits {
        for (element, input) in network.contested_inputs(entity) {
            let cause = format!(
                "two circuits of equal priority write its input `{input}`: the larger value wins"
            );
            commands.warn_once(element, cause);
        }
    }
}
