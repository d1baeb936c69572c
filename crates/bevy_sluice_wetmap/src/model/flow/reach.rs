//! The strips that a pass changes.

use crate::model::{
    frame::{Frame, STRIP},
    strips::{Group, StripSet},
};

/// The first lane of each strip in a vector.
const FIRST_LANES: u64 = 1 | (1 << STRIP);

/// The strips of one group in which liquid moves, and those that send it to the next strip on each side.
#[derive(Default)]
pub(super) struct Reach {
    own: u64,
    senders: [u64; 4],
}

impl Reach {
    /// Takes the lanes of a vector whose liquid moves, and those that send it to each side.
    #[inline(always)]
    pub fn add(&mut self, first: usize, moving: u64, [right, left, down, up]: [u64; 4]) {
        let firsts = FIRST_LANES >> (first % STRIP);
        let lasts = (FIRST_LANES << (STRIP - 1)) >> (first % STRIP);
        self.own |= Group::strips_with(first, moving);
        self.senders[0] |= Group::strips_with(first, right & lasts);
        self.senders[1] |= Group::strips_with(first, left & firsts);
        self.senders[2] |= Group::strips_with(first, down);
        self.senders[3] |= Group::strips_with(first, up);
    }

    #[inline(always)]
    pub fn mark(self, group: Group, frame: Frame, touched: &mut StripSet) {
        if self.own == 0 {
            return;
        }
        touched.insert_group(group.with(self.own));
        let row = (frame.stride / STRIP) as isize;
        for (strips, step) in self.senders.into_iter().zip([1, -1, row, -row]) {
            touched.insert_moved(group.with(strips), step);
        }
    }
}
