//! Circuits in a checkpoint: the network, what it was compiled from, and what its effects have done that lasts.

use bevy::{
    ecs::{change_detection::Tick, entity::EntityHashMap},
    prelude::*,
};
use bevy_sluice_core::{
    SluiceAppExt,
    checkpoint::{CheckpointPart, Components, Since},
};

use crate::{
    Circuit, Probe, SavedCircuit, Touched, Wiring,
    edits::Edits,
    effects::{light, motion::Motion},
    file::{FileCircuit, FileWiring},
    network::{Network, NetworkCopy},
};

pub(crate) const PART: &str = "wiring";

pub(crate) fn plugin(app: &mut App) {
    app.add_checkpoint_part(
        PART,
        Components::<Wiring>::default()
            .taken_in_at(compiled)
            .sparing(is_read_anew::<FileWiring>),
    )
    .add_checkpoint_part(
        PART,
        Components::<Circuit>::default()
            .taken_in_at(compiled)
            .sparing(is_read_anew::<FileCircuit>),
    )
    .add_checkpoint_component_on::<Transform, With<Wiring>>(PART)
    .add_checkpoint_component_on::<Visibility, With<Wiring>>(PART)
    .add_checkpoint_component::<Motion>(PART)
    .add_checkpoint_component::<Touched>(PART)
    .add_checkpoint_component::<SavedCircuit>(PART)
    .add_checkpoint_part(PART, Components::<Probe>::default().never_removed())
    .add_checkpoint_part(PART, Circuits);
}

fn compiled(world: &World) -> Tick {
    world.resource::<Edits>().compiled
}

/// Files are read between ticks, so no replay would read one again. What it gave stays.
fn is_read_anew<Record: Component>(entity: EntityRef, since: Since) -> bool {
    entity
        .get_ref::<Record>()
        .is_some_and(|record| since.holds(record.last_changed()))
}

struct Circuits;

impl CheckpointPart for Circuits {
    type Saved = (NetworkCopy, Edits, EntityHashMap<Vec3>);

    fn capture(&mut self, world: &mut World) -> Self::Saved {
        let network = world.resource_mut::<Network>().copy();
        (
            network,
            world.resource::<Edits>().clone(),
            light::all_channels(world),
        )
    }

    fn restore(&mut self, world: &mut World, (network, edits, lights): &Self::Saved, _: Since) {
        let mut edits = edits.clone();
        let mut present = world.resource_mut::<Network>();
        present.restore(network);
        // The network has those again that the game has despawned or disabled for good.
        let is_away = |entity: &Entity| {
            world.get_entity(*entity).map_or(true, |entity| {
                entity.contains::<bevy::ecs::entity_disabling::Disabled>()
            })
        };
        edits
            .touched
            .extend(world.resource::<Network>().members().filter(is_away));
        world.insert_resource(edits);

        let now = light::all_channels(world);
        for &entity in now
            .keys()
            .chain(lights.keys().filter(|entity| !now.contains_key(*entity)))
        {
            if now.get(&entity) != lights.get(&entity) {
                _ = world
                    .run_system_cached_with(light::restore, (entity, lights.get(&entity).copied()));
            }
        }
    }
}
