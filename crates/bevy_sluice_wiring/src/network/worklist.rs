//! A set of indices that is cheap to fill and to drain.

#[derive(Default, Clone)]
pub(super) struct Worklist {
    listed: Vec<u32>,
    is_listed: Vec<bool>,
}

impl Worklist {
    #[inline]
    pub fn add(&mut self, index: u32) {
        if self.is_listed.len() <= index as usize {
            self.is_listed.resize(index as usize + 1, false);
            // Room for all, so that the busiest tick allocates no more than the first.
            self.listed
                .reserve(self.is_listed.len() - self.listed.len());
        }
        if !std::mem::replace(&mut self.is_listed[index as usize], true) {
            self.listed.push(index);
        }
    }

    pub fn pop(&mut self) -> Option<u32> {
        self.listed
            .pop()
            .inspect(|&index| self.is_listed[index as usize] = false)
    }

    pub fn iter(&self) -> impl Iterator<Item = u32> {
        self.listed.iter().copied()
    }

    /// Visits each index once. It stays listed if `visit` returns true.
    #[inline]
    pub fn retain(&mut self, mut visit: impl FnMut(u32) -> bool) {
        self.listed.retain(|&index| {
            let stays = visit(index);
            self.is_listed[index as usize] = stays;
            stays
        });
    }
}
