//! A set of indices that is cheap to fill and to drain.

#[derive(Default)]
pub(super) struct Worklist {
    listed: Vec<u32>,
    is_listed: Vec<bool>,
    /// Swapped with `listed`, so that a steady tick allocates nothing.
    spare: Vec<u32>,
}

impl Worklist {
    pub fn add(&mut self, index: u32) {
        if self.is_listed.len() <= index as usize {
            self.is_listed.resize(index as usize + 1, false);
        }
        if !std::mem::replace(&mut self.is_listed[index as usize], true) {
            self.listed.push(index);
        }
    }

    /// Visits each index once. It stays listed if `visit` returns true.
    pub fn retain(&mut self, mut visit: impl FnMut(u32) -> bool) {
        std::mem::swap(&mut self.listed, &mut self.spare);
        for index in self.spare.drain(..) {
            if visit(index) {
                self.listed.push(index);
            } else {
                self.is_listed[index as usize] = false;
            }
        }
    }

    pub fn sort_by_key<Key: Ord>(&mut self, key: impl Fn(u32) -> Key) {
        self.listed.sort_unstable_by_key(|&index| key(index));
    }
}
