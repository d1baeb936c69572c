//! Carries the contact modifiers into the table.

use bevy::prelude::*;
use bevy_sluice_core::WarnOnce;

use super::Outdated;
use crate::{
    ContactModifier,
    model::{Patch, Table},
};

/// The patches that have come or gone on this tick. The back end wakes the bodies on them.
#[derive(Resource, Default)]
pub(crate) struct ChangedPatches(pub Vec<Patch>);

pub(super) fn gather(
    mut commands: Commands,
    modifiers: Query<(Entity, &ContactModifier, &GlobalTransform)>,
    (mut table, mut outdated, mut changed): (
        ResMut<Table>,
        ResMut<Outdated>,
        ResMut<ChangedPatches>,
    ),
    mut edits: Local<Vec<(Entity, Option<Patch>)>>,
) {
    for (entity, &modifier, place) in &modifiers {
        let patch = Patch::new(modifier, place.translation());
        if patch != table.patches.get(entity) {
            edits.push((entity, patch));
        }
        if patch.is_none() {
            commands.warn_once(entity, "its ContactModifier is left out: its radius and scales are 0 or more, and its scales and place are finite");
        }
    }
    let gone = table
        .patches
        .modifiers()
        .filter(|&entity| !modifiers.contains(entity));
    edits.extend(gone.map(|entity| (entity, None)));
    for (entity, new) in edits.drain(..) {
        let patches = [table.patches.get(entity), new];
        let hooked = |table: &Table| {
            patches.map(|patch| {
                patch
                    .map(|patch| patch.modifier.target)
                    .filter(|&target| table.patches.has_target(target))
            })
        };
        let before = hooked(&table);
        match new {
            Some(new) => table.patches.insert(entity, new),
            None => table.patches.remove(entity),
        }
        // Only a target's first modifier and its last change whether it needs a hook.
        let changes = before.into_iter().zip(hooked(&table));
        outdated
            .roots
            .extend(changes.filter_map(|(before, after)| before.xor(after)));
        changed.0.extend(patches.into_iter().flatten());
    }
}
