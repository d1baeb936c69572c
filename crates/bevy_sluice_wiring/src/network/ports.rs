//! Inputs or outputs by entity and name, each kept while something refers to it.

use std::{
    hash::BuildHasher,
    ops::{Index, IndexMut},
    sync::Arc,
};

use bevy::{
    platform::{collections::HashTable, hash::FixedHasher},
    prelude::*,
};

use super::slab::{Slab, put};

pub(super) type PortId = u32;

#[derive(Clone)]
struct Key {
    entity: Entity,
    name: Arc<str>,
    /// How many refer to the port.
    uses: u32,
}

#[derive(Default, Clone)]
pub(super) struct Ports<Port> {
    ports: Slab<Port>,
    keys: Vec<Key>,
    /// Each port with its hash, so that the table grows without reading a key. Its order does not matter.
    ids: HashTable<(u32, PortId)>,
    /// Names that were used lately, by their hash. A few names serve most ports, which then share them.
    recent: [Option<Arc<str>>; 32],
}

impl<Port: Default> Ports<Port> {
    /// Pair each call with a `release`. It calls `new` if there is no such port yet.
    pub fn acquire(&mut self, entity: Entity, name: &str, new: impl FnOnce() -> Port) -> PortId {
        let of_name = hash_name(name);
        let hash = hash(entity, of_name);
        if let Some(id) = self.find_hashed(hash, entity, name) {
            self.keys[id as usize].uses += 1;
            return id;
        }
        let recent = &mut self.recent[of_name as usize % self.recent.len()];
        let name = match recent {
            Some(known) if **known == *name => known.clone(),
            _ => recent.insert(name.into()).clone(),
        };
        let id = self.ports.add(new());
        put(
            &mut self.keys,
            id,
            Key {
                entity,
                name,
                uses: 1,
            },
        );
        self.ids
            .insert_unique(widen(hash), (hash, id), |&(hash, _)| widen(hash));
        id
    }

    /// Returns the port if that was the last reference.
    pub fn release(&mut self, id: PortId) -> Option<Port> {
        let key = &mut self.keys[id as usize];
        key.uses -= 1;
        (key.uses == 0).then(|| {
            let hash = widen(hash(key.entity, hash_name(&key.name)));
            if let Ok(entry) = self.ids.find_entry(hash, |&(_, other)| other == id) {
                entry.remove();
            }
            self.ports.remove(id)
        })
    }

    pub fn find(&self, entity: Entity, name: &str) -> Option<PortId> {
        self.find_hashed(hash(entity, hash_name(name)), entity, name)
    }

    #[inline]
    fn find_hashed(&self, hash: u32, entity: Entity, name: &str) -> Option<PortId> {
        let is_it = |&(other, id): &(u32, PortId)| other == hash && self.name(id) == (entity, name);
        self.ids.find(widen(hash), is_it).map(|&(_, id)| id)
    }

    pub fn name(&self, id: PortId) -> (Entity, &str) {
        let key = &self.keys[id as usize];
        (key.entity, &key.name)
    }
}

#[inline]
fn hash_name(name: &str) -> u32 {
    FixedHasher.hash_one(name) as u32
}

/// Neighbouring entities lie near each other, so that a level is compiled in a few sweeps over the table.
#[inline]
fn hash(entity: Entity, of_name: u32) -> u32 {
    // The gap leaves room for other names, whose sweeps may cross this one.
    const STRIDE: u32 = 13;
    of_name.wrapping_add(entity.index_u32().wrapping_mul(STRIDE))
}

/// The table finds a place by the low bits, and tells neighbours apart by the high ones.
#[inline]
fn widen(hash: u32) -> u64 {
    u64::from(hash.wrapping_mul(0x9e37_79b9)) << 32 | u64::from(hash)
}

impl<Port> Index<PortId> for Ports<Port> {
    type Output = Port;

    fn index(&self, id: PortId) -> &Port {
        &self.ports[id]
    }
}

impl<Port> IndexMut<PortId> for Ports<Port> {
    fn index_mut(&mut self, id: PortId) -> &mut Port {
        &mut self.ports[id]
    }
}
