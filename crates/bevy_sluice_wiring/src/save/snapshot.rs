//! Every circuit, in the family's snapshot.

use bevy::{
    ecs::{entity_disabling::Disabled, query::Allow},
    prelude::*,
};
use bevy_sluice_core::{
    file::Problem,
    snapshot::{SnapshotPart, StableIds, pack, unpack_each},
};

use super::{SavedCircuit, lookup::WorldLookup};
use crate::{Circuit, CircuitSource, Wiring};

pub(crate) struct Circuits(Vec<(String, SavedCircuit)>);

/// The elements and circuits that lie under no other.
fn roots(world: &mut World) -> StableIds {
    type Wired = (
        Or<(With<Wiring>, With<Circuit>, With<CircuitSource>)>,
        Allow<Disabled>,
    );
    let mut wired = world.query_filtered::<Entity, Wired>();
    let wired = wired.query(world);
    let is_root = |entity: &Entity| {
        !bevy_sluice_core::lineage(world, *entity)
            .skip(1)
            .any(|above| wired.contains(above))
    };
    StableIds::new(world, wired.iter().filter(is_root))
}

impl SnapshotPart for Circuits {
    const NAME: &'static str = "wiring";

    fn capture(world: &mut World) -> Result<Vec<u8>, Problem> {
        let (roots, lookup) = (roots(world), WorldLookup::default());
        let text = |(id, root)| {
            // One that a restore has left for the next tick is the true state.
            let saved = world
                .get(root)
                .cloned()
                .unwrap_or_else(|| SavedCircuit::capture_with(world, root, &lookup));
            Ok((
                id,
                saved
                    .to_text()
                    .map_err(|error| Problem::new(format!("for `{id}`, {error}")))?,
            ))
        };
        roots
            .iter()
            .map(text)
            .collect::<Result<Vec<_>, _>>()
            .map(pack)
    }

    fn read(bytes: &[u8]) -> Result<Self, Problem> {
        unpack_each(bytes, |_, bytes| {
            SavedCircuit::from_text(bytes).map_err(|problem| problem.to_string())
        })
        .map(Self)
    }

    fn restore(self, world: &mut World) {
        // Those of a future that is now undone would be fired a second time.
        #[cfg(feature = "_physics")]
        for shot in world
            .query_filtered::<Entity, With<crate::Projectile>>()
            .iter(world)
            .collect::<Vec<_>>()
        {
            _ = world.try_despawn(shot);
        }
        for (root, saved) in roots(world).pair(self.0) {
            world.entity_mut(root).insert(saved);
        }
    }
}
