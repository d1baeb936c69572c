//! A set of the seats in one batch.

use std::{
    array,
    ops::{BitAnd, Sub},
};

/// More would make longer runs of each operation, and a plan whose values no longer fit the nearest cache.
pub(super) const SEATS: usize = 512;

const WORDS: usize = SEATS / 64;

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Seats([u64; WORDS]);

impl Seats {
    #[inline]
    pub fn contains(&self, seat: usize) -> bool {
        self.0[seat / 64 % WORDS] >> (seat % 64) & 1 != 0
    }

    /// It takes a condition, so that a caller needs no branch on one that is hard to predict.
    #[inline]
    pub fn insert_if(&mut self, seat: usize, condition: bool) {
        self.0[seat / 64 % WORDS] |= u64::from(condition) << (seat % 64);
    }

    #[inline]
    pub fn set(&mut self, seat: usize, is_in: bool) {
        self.0[seat / 64 % WORDS] &= !(1 << (seat % 64));
        self.insert_if(seat, is_in);
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |all, word| all | word) == 0
    }

    pub fn first_absent(&self) -> Option<usize> {
        let word = self.0.iter().position(|&word| word != u64::MAX)?;
        Some(word * 64 + self.0[word].trailing_ones() as usize)
    }

    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = usize> {
        let (mut index, mut word) = (0, self.0[0]);
        std::iter::from_fn(move || {
            while word == 0 {
                index += 1;
                word = *self.0.get(index)?;
            }
            let bit = word.trailing_zeros() as usize;
            word &= word - 1;
            Some(index * 64 + bit)
        })
    }
}

impl BitAnd for Seats {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self(array::from_fn(|word| self.0[word] & other.0[word]))
    }
}

impl Sub for Seats {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self(array::from_fn(|word| self.0[word] & !other.0[word]))
    }
}
