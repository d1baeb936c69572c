//! One number for all simulated state, to tell whether two runs agree.

use std::collections::BTreeMap;

use bevy::prelude::*;

use crate::SluiceTick;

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
    for (name, write) in world.resource::<Contributors>().0.clone() {
        digest.bytes(name.as_bytes());
        write(world, &mut digest);
    }
    digest.0
}

/// 64-bit FNV-1a, which unlike `std`'s hashers is the same on every platform.
pub struct Digest(u64);

impl Digest {
    fn new() -> Self {
        Self(0xcbf2_9ce4_8422_2325)
    }

    /// The digest of some bytes alone. It is the same in every release, so a file may hold it.
    pub fn of(bytes: &[u8]) -> u64 {
        let mut digest = Self::new();
        digest.bytes(bytes);
        digest.0
    }

    /// Adds raw bytes.
    pub fn bytes(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            self.0 = (self.0 ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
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
        // Mixed before the sum, or small differences in two entities could cancel.
        let mixed = (part.0 ^ (part.0 >> 32)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        self.0 = self.0.wrapping_add(mixed);
    }
}
