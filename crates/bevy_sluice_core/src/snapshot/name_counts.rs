//! How many entities shared each name when a snapshot was taken.
//!
//! Entities of one name are told apart by their order, which holds only while their number does. A part may save
//! just some of them, so [`StableIds`](super::StableIds) counts them here for every part.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::{Mutex, PoisonError},
};

use bevy::prelude::*;

/// The name of the snapshot's part that holds the counts.
pub(super) const PART: &str = "sluice-name-counts";

/// The counts other than 1, by path. A part that takes several sets of ids may have several for a path.
pub(super) type Counts = BTreeMap<String, BTreeSet<usize>>;

/// The part that is being captured or restored, if any.
#[derive(Resource, Default)]
pub(crate) enum NameCounts {
    #[default]
    Idle,
    Capturing(Mutex<Counts>),
    Restoring(Counts),
}

impl NameCounts {
    /// Runs one part's capture, and gives what it counted.
    pub(super) fn during_capture<T>(
        world: &mut World,
        capture: impl FnOnce(&mut World) -> T,
    ) -> (T, Counts) {
        *world.resource_mut() = Self::Capturing(default());
        let outcome = capture(world);
        let mut counts = match std::mem::take(&mut *world.resource_mut()) {
            Self::Capturing(counts) => counts.into_inner().unwrap_or_else(PoisonError::into_inner),
            _ => default(),
        };
        counts.retain(|_, counts| counts.last() > Some(&1));
        (outcome, counts)
    }

    /// Runs one part's restore. A snapshot from before there were counts has none.
    pub(super) fn during_restore(
        world: &mut World,
        counts: Option<Counts>,
        restore: impl FnOnce(&mut World),
    ) {
        *world.resource_mut() = counts.map_or(Self::Idle, Self::Restoring);
        restore(world);
        *world.resource_mut() = Self::Idle;
    }

    /// Takes note of how many entities have a path, and says whether that differs from the snapshot being restored.
    pub(super) fn has_changed(&self, path: &str, count: usize) -> bool {
        match self {
            Self::Idle => false,
            Self::Capturing(counts) => {
                let mut counts = counts.lock().unwrap_or_else(PoisonError::into_inner);
                counts.entry(path.to_owned()).or_default().insert(count);
                false
            }
            Self::Restoring(counts) => counts
                .get(path)
                .map_or(count != 1, |saved| !saved.contains(&count)),
        }
    }
}
