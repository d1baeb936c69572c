//! Named values in a flat array, each kept while something refers to it.

use bevy::{platform::collections::HashMap, prelude::*};

pub(super) type SlotId = u32;

type Key = (Entity, Box<str>);

#[derive(Default)]
pub(super) struct Slots<Links> {
    pub values: Vec<f32>,
    pub links: Vec<Links>,
    /// Each slot's name, and how many refer to it.
    uses: Vec<(Key, u32)>,
    /// Only ever looked up, so its order does not matter.
    ids: HashMap<Key, SlotId>,
    free: Vec<SlotId>,
}

impl<Links: Default> Slots<Links> {
    /// Pair each call with a `release`.
    pub fn acquire(&mut self, entity: Entity, name: &str) -> SlotId {
        let key = (entity, Box::from(name));
        if let Some(&id) = self.ids.get(&key) {
            self.uses[id as usize].1 += 1;
            return id;
        }
        let id = if let Some(id) = self.free.pop() {
            self.uses[id as usize] = (key.clone(), 1);
            id
        } else {
            self.values.push(0.0);
            self.links.push(Links::default());
            self.uses.push((key.clone(), 1));
            (self.values.len() - 1) as SlotId
        };
        self.ids.insert(key, id);
        id
    }

    pub fn release(&mut self, id: SlotId) {
        let (key, count) = &mut self.uses[id as usize];
        *count -= 1;
        if *count == 0 {
            self.ids.remove(key);
            self.values[id as usize] = 0.0;
            self.links[id as usize] = Links::default();
            self.free.push(id);
        }
    }

    pub fn name(&self, id: SlotId) -> (Entity, &str) {
        let ((entity, name), _) = &self.uses[id as usize];
        (*entity, name)
    }

    pub fn value_named(&self, entity: Entity, name: &str) -> f32 {
        let id = self.ids.get(&(entity, Box::from(name)));
        id.map_or(0.0, |&id| self.values[id as usize])
    }

    /// Returns whether the value changed.
    pub fn set(&mut self, id: SlotId, value: f32) -> bool {
        std::mem::replace(&mut self.values[id as usize], value) != value
    }
}
