//! One number for all simulated state, to tell whether two runs agree.

use std::collections::BTreeMap;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{SluiceTick, physics::with_true_poses};

#[derive(Resource, Default)]
pub(crate) struct Contributors(pub BTreeMap<&'static str, fn(&mut World, &mut Digest)>);

/// A hash of the tick and of every plugin's simulated state.
///
/// Entities count by the path of their `Name`s, so spawn order does not matter. Compare digests
/// between runs of one version of this crate only.
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice_core::*};
/// let [mut host, mut client] = [App::new(), App::new()];
/// host.add_plugins(SluiceCorePlugin);
/// client.add_plugins(SluiceCorePlugin);
/// assert_eq!(state_digest(host.world_mut()), state_digest(client.world_mut()));
/// ```
pub fn state_digest(world: &mut World) -> u64 {
    let mut digest = Digest::new();
    digest.integer(world.resource::<SluiceTick>().0);
    with_true_poses(world, |world| {
        for (name, write) in world.resource::<Contributors>().0.clone() {
            digest.bytes(name.as_bytes());
            write(world, &mut digest);
        }
    });
    digest.hash
}

/// What [`state_digest`] covers, part by part and entity by entity. Where two digests differ, send one of these to
/// the other side to find the cause.
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice_core::*};
/// # let [mut host, mut client] = [App::new(), App::new()];
/// # host.add_plugins(SluiceCorePlugin);
/// # client.add_plugins(SluiceCorePlugin).insert_resource(SluiceTick(1));
/// let [ours, theirs] = [&mut host, &mut client].map(|app| DigestDetails::of(app.world_mut()));
/// assert_eq!(ours.first_difference(&theirs).unwrap().part, "tick");
/// ```
#[derive(Serialize, Deserialize, Clone, Debug, PartialEq, Eq)]
pub struct DigestDetails {
    tick: u64,
    parts: BTreeMap<String, PartDetails>,
}

#[derive(Serialize, Deserialize, Clone, Debug, Default, PartialEq, Eq)]
struct PartDetails {
    hash: u64,
    /// Each entity's path and digest, sorted.
    entities: Vec<(String, u64)>,
}

/// Where two states differ.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Difference {
    /// The part's name, such as `bodies`, or `tick` if they are from different ticks.
    pub part: String,
    /// The path of the entity's `Name`s. It is `None` if the difference is in no entity, as the wind is.
    pub entity: Option<String>,
}

impl DigestDetails {
    /// Takes the digests of a world.
    pub fn of(world: &mut World) -> Self {
        with_true_poses(world, Self::of_true_poses)
    }

    fn of_true_poses(world: &mut World) -> Self {
        let mut parts = BTreeMap::new();
        for (name, write) in world.resource::<Contributors>().0.clone() {
            let mut digest = Digest {
                entities: Some(Vec::new()),
                ..Digest::new()
            };
            write(world, &mut digest);
            let mut entities = digest.entities.unwrap_or_default();
            entities.sort_unstable();
            parts.insert(
                name.to_owned(),
                PartDetails {
                    hash: digest.hash,
                    entities,
                },
            );
        }
        Self {
            tick: world.resource::<SluiceTick>().0,
            parts,
        }
    }

    /// The first part that differs, and the first entity in it, both by name.
    pub fn first_difference(&self, other: &Self) -> Option<Difference> {
        if self.tick != other.tick {
            return Some(Difference {
                part: "tick".to_owned(),
                entity: None,
            });
        }
        let names = self.parts.keys().chain(other.parts.keys());
        let part = names
            .filter(|&name| self.parts.get(name) != other.parts.get(name))
            .min()?;
        let [ours, theirs] =
            [self, other].map(|side| side.parts.get(part).map_or(&[][..], |part| &part.entities));
        let same = ours
            .iter()
            .zip(theirs)
            .take_while(|(one, other)| one == other)
            .count();
        let entity = [ours.get(same), theirs.get(same)]
            .into_iter()
            .flatten()
            .min();
        Some(Difference {
            part: part.clone(),
            entity: entity.map(|(path, _)| path.clone()),
        })
    }
}

/// 64-bit FNV-1a, which unlike `std`'s hashers is the same on every platform.
pub struct Digest {
    hash: u64,
    /// Each entity's own digest, if details are wanted.
    entities: Option<Vec<(String, u64)>>,
}

impl Digest {
    fn new() -> Self {
        Self {
            hash: 0xcbf2_9ce4_8422_2325,
            entities: None,
        }
    }

    /// The digest of some bytes alone. It is the same in every release, so a file may hold it.
    pub fn of(bytes: &[u8]) -> u64 {
        let mut digest = Self::new();
        digest.bytes(bytes);
        digest.hash
    }

    /// Adds raw bytes.
    pub fn bytes(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            self.hash = (self.hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        }
    }

    /// Adds a whole number.
    pub fn integer(&mut self, value: u64) {
        self.bytes(&value.to_le_bytes());
    }

    /// Adds the exact bits of some floats.
    pub fn floats(&mut self, values: &[f32]) {
        for value in values {
            self.bytes(&value.to_le_bytes());
        }
    }

    /// Adds one entity's state. A run of these calls gives the same digest in any order.
    pub fn entity(&mut self, world: &World, entity: Entity, write: impl FnOnce(&mut Digest)) {
        let mut part = Digest::new();
        for name in crate::lineage(world, entity).filter_map(|member| world.get::<Name>(member)) {
            part.bytes(name.as_bytes());
            part.bytes(b"/");
        }
        write(&mut part);
        if let Some(entities) = &mut self.entities {
            let names =
                crate::lineage(world, entity).filter_map(|member| world.get::<Name>(member));
            let mut path: Vec<_> = names.map(Name::as_str).collect();
            path.reverse();
            entities.push((path.join("/"), part.hash));
        }

        // Mixed before the sum, or small differences in two entities could cancel.
        let mixed = (part.hash ^ (part.hash >> 32)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        self.hash = self.hash.wrapping_add(mixed);
    }
}
