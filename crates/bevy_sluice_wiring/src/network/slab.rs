//! A list whose items keep their places while others come and go.

use std::ops::{Index, IndexMut};

#[derive(Default, Clone)]
pub(super) struct Slab<T> {
    /// A free slot holds the default.
    pub items: Vec<T>,
    free: Vec<u32>,
}

impl<T: Default> Slab<T> {
    pub fn add(&mut self, item: T) -> u32 {
        if let Some(slot) = self.free.pop() {
            self[slot] = item;
            return slot;
        }
        self.items.push(item);
        self.items.len() as u32 - 1
    }

    pub fn remove(&mut self, slot: u32) -> T {
        self.free.push(slot);
        std::mem::take(&mut self[slot])
    }
}

impl<T> Index<u32> for Slab<T> {
    type Output = T;

    #[inline]
    fn index(&self, slot: u32) -> &T {
        &self.items[slot as usize]
    }
}

impl<T> IndexMut<u32> for Slab<T> {
    #[inline]
    fn index_mut(&mut self, slot: u32) -> &mut T {
        &mut self.items[slot as usize]
    }
}

/// Sets a slot of a list that runs beside a slab, which has just given that slot out.
pub(super) fn put<T>(list: &mut Vec<T>, slot: u32, item: T) {
    match list.get_mut(slot as usize) {
        Some(old) => *old = item,
        None => list.push(item),
    }
}
