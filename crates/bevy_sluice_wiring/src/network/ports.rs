//! Inputs or outputs by entity and name, each kept while something refers to it.

use std::{
    ops::{Index, IndexMut},
    sync::Arc,
};

use bevy::{
    platform::collections::{Equivalent, HashMap},
    prelude::*,
};

pub(super) type PortId = u32;

type Key = (Entity, Arc<str>);

/// Hashes as a `Key` does, so that a lookup allocates nothing.
#[derive(Hash)]
struct Borrowed<'a>(Entity, &'a str);

impl Equivalent<Key> for Borrowed<'_> {
    fn equivalent(&self, (entity, name): &Key) -> bool {
        self.0 == *entity && self.1 == &**name
    }
}

#[derive(Default, Clone)]
pub(super) struct Ports<Port> {
    ports: Vec<Port>,
    /// Each port's name, and how many refer to it.
    uses: Vec<(Key, u32)>,
    /// Only ever looked up, so its order does not matter.
    ids: HashMap<Key, PortId>,
    free: Vec<PortId>,
}

impl<Port: Default> Ports<Port> {
    /// Pair each call with a `release`.
    pub fn acquire(&mut self, entity: Entity, name: &str) -> PortId {
        if let Some(id) = self.find(entity, name) {
            self.uses[id as usize].1 += 1;
            return id;
        }
        let key = (entity, Arc::from(name));
        let id = if let Some(id) = self.free.pop() {
            self.uses[id as usize] = (key.clone(), 1);
            id
        } else {
            self.ports.push(Port::default());
            self.uses.push((key.clone(), 1));
            (self.ports.len() - 1) as PortId
        };
        self.ids.insert(key, id);
        id
    }

    /// Returns the port if that was the last reference.
    pub fn release(&mut self, id: PortId) -> Option<Port> {
        let (key, count) = &mut self.uses[id as usize];
        *count -= 1;
        (*count == 0).then(|| {
            self.ids.remove(key);
            self.free.push(id);
            std::mem::take(&mut self.ports[id as usize])
        })
    }

    pub fn find(&self, entity: Entity, name: &str) -> Option<PortId> {
        self.ids.get(&Borrowed(entity, name)).copied()
    }

    pub fn name(&self, id: PortId) -> (Entity, &str) {
        let ((entity, name), _) = &self.uses[id as usize];
        (*entity, name)
    }
}

impl<Port> Index<PortId> for Ports<Port> {
    type Output = Port;

    fn index(&self, id: PortId) -> &Port {
        &self.ports[id as usize]
    }
}

impl<Port> IndexMut<PortId> for Ports<Port> {
    fn index_mut(&mut self, id: PortId) -> &mut Port {
        &mut self.ports[id as usize]
    }
}
