//! Sets of strips, and lists kept by strip.

use std::ops::Range;

use super::{
    frame::STRIP,
    simd::{Simd, prefetch},
};

/// The positions of the ones in a number, lowest first.
#[inline]
pub(super) fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let position = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(position)
    })
}

/// Some of 64 strips that follow each other.
#[derive(Clone, Copy)]
pub(super) struct Group {
    pub number: usize,
    /// A bit for each strip.
    pub strips: u64,
}

impl Group {
    /// The texels that one group spans.
    pub const TEXELS: usize = 64 * STRIP;

    /// The bits of the strips that hold some lanes of a vector.
    #[inline(always)]
    pub fn strips_with(first: usize, lanes: u64) -> u64 {
        (u64::from(lanes as u32 != 0) | (u64::from(lanes >> STRIP != 0) << 1))
            << (first / STRIP % 64)
    }

    #[inline(always)]
    pub fn with(self, strips: u64) -> Self {
        Self { strips, ..self }
    }

    /// Those of its strips that start within a range.
    #[inline(always)]
    pub fn within(self, texels: &Range<usize>) -> Self {
        let before = |texel: usize| {
            let count = (texel.saturating_sub(self.number * Self::TEXELS)).div_ceil(STRIP);
            ((1_u128 << count.min(64)) - 1) as u64
        };
        self.with(self.strips & before(texels.end) & !before(texels.start))
    }

    /// From the start of its first strip to the end of its last. It must have one.
    #[inline(always)]
    pub fn texels(self) -> Range<usize> {
        let at = |strip: u32| self.number * Self::TEXELS + strip as usize * STRIP;
        at(self.strips.trailing_zeros())..at(64 - self.strips.leading_zeros())
    }

    #[inline(always)]
    pub fn contains(self, texel: usize) -> bool {
        self.strips >> (texel / STRIP % 64) & 1 == 1
    }

    #[inline(always)]
    pub fn iter(self) -> impl Iterator<Item = usize> {
        self.vectors(STRIP)
    }

    /// Its parts that lie in one row each, with the first texel of that row.
    #[inline(always)]
    pub fn rows(mut self, stride: usize) -> impl Iterator<Item = (usize, Self)> {
        std::iter::from_fn(move || {
            let first = (self.strips != 0).then(|| self.texels().start / stride * stride)?;
            let part = self.within(&(first..first + stride));
            self.strips ^= part.strips;
            Some((first, part))
        })
    }

    /// The first texel of each vector that it takes to cover the strips. One of two strips may also cover one that
    /// is not in the group.
    #[inline(always)]
    pub fn vectors(self, lanes: usize) -> impl Iterator<Item = usize> {
        let (mut left, mut part) = (self.strips, 0);
        if lanes > STRIP {
            left = (left | (left >> 1)) & 0x5555_5555_5555_5555;
        }
        std::iter::from_fn(
            #[inline(always)]
            move || {
                if left == 0 {
                    return None;
                }
                let first =
                    self.number * Self::TEXELS + left.trailing_zeros() as usize * STRIP + part;
                part = (part + lanes) % STRIP;
                if part == 0 {
                    left &= left - 1;
                }
                Some(first)
            },
        )
    }
}

/// A set of strips that costs only as much as it holds, and is visited in rising order.
///
/// A strip is named by the index of any of its texels, and given back as that of its first.
#[derive(Clone, Default)]
pub(super) struct StripSet {
    words: Vec<u64>,
    /// A bit for each word that is not 0.
    summary: Vec<u64>,
}

impl StripSet {
    /// Makes room for at least `strips`.
    pub fn fit(&mut self, strips: usize) {
        if self.words.len() < strips.div_ceil(64) {
            self.words.resize(strips.div_ceil(64), 0);
            self.summary.resize(strips.div_ceil(64 * 64), 0);
        }
    }

    #[inline(always)]
    pub fn insert(&mut self, texel: usize) {
        self.insert_group(Group {
            number: texel / Group::TEXELS,
            strips: 1 << (texel / STRIP % 64),
        });
    }

    #[inline(always)]
    pub fn insert_group(&mut self, Group { number, strips }: Group) {
        if self.words[number] == 0 {
            self.summary[number / 64] |= u64::from(strips != 0) << (number % 64);
        }
        self.words[number] |= strips;
    }

    /// Inserts the strips that lie so many further on than those of a group.
    #[inline(always)]
    pub fn insert_moved(&mut self, group: Group, by: isize) {
        let moved = u128::from(group.strips) << by.rem_euclid(64);
        for (strips, step) in [(moved as u64, 0), ((moved >> 64) as u64, 1)] {
            if strips != 0 {
                let number = group.number.wrapping_add_signed(by.div_euclid(64) + step);
                self.insert_group(Group { number, strips });
            }
        }
    }

    #[inline(always)]
    pub fn group(&self, number: usize) -> Group {
        Group {
            number,
            strips: self.words[number],
        }
    }

    /// The groups that are not empty.
    #[inline(always)]
    pub fn groups(&self) -> impl Iterator<Item = Group> {
        self.filled_words().map(|number| self.group(number))
    }

    #[inline]
    pub fn contains(&self, texel: usize) -> bool {
        self.words[texel / STRIP / 64] >> (texel / STRIP % 64) & 1 == 1
    }

    pub fn is_empty(&self) -> bool {
        self.summary.iter().all(|&bits| bits == 0)
    }

    pub fn count(&self) -> usize {
        self.filled_words()
            .map(|word| self.words[word].count_ones() as usize)
            .sum()
    }

    pub fn insert_all(&mut self, other: &Self) {
        for word in other.filled_words() {
            self.words[word] |= other.words[word];
            self.summary[word / 64] |= 1 << (word % 64);
        }
    }

    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = usize> {
        let (mut words, mut first, mut left) = (self.filled_words(), 0, 0_u64);
        std::iter::from_fn(
            #[inline(always)]
            move || {
                if left == 0 {
                    let word = words.next()?;
                    (first, left) = (word * 64, self.words[word]);
                }
                let strip = (first + left.trailing_zeros() as usize) * STRIP;
                left &= left - 1;
                Some(strip)
            },
        )
    }

    /// `keep` gives the bits of the strips that stay.
    #[inline(always)]
    pub fn retain(&mut self, mut keep: impl FnMut(Group) -> u64) {
        for (block, summary) in self.summary.iter_mut().enumerate() {
            for number in ones(*summary).map(|bit| block * 64 + bit) {
                let strips = self.words[number];
                self.words[number] &= keep(Group { number, strips });
                *summary &= !(u64::from(self.words[number] == 0) << (number % 64));
            }
        }
    }

    pub fn drain(&mut self, visit: impl FnMut(usize)) {
        self.iter().for_each(visit);
        self.clear();
    }

    pub fn clear(&mut self) {
        for (block, summary) in self.summary.iter_mut().enumerate() {
            ones(std::mem::take(summary)).for_each(|bit| self.words[block * 64 + bit] = 0);
        }
    }

    fn filled_words(&self) -> impl Iterator<Item = usize> {
        self.summary
            .iter()
            .enumerate()
            .flat_map(|(block, &bits)| ones(bits).map(move |bit| block * 64 + bit))
    }
}

/// Pairs of a texel and a number, found by the strip of the texel.
#[derive(Default)]
pub(super) struct PairsByStrip {
    /// Where each strip's pairs start. It is empty if there are no pairs.
    starts: Vec<u32>,
    pairs: Vec<[u32; 2]>,
}

impl PairsByStrip {
    pub fn new(mut pairs: Vec<[u32; 2]>, strips: usize) -> Self {
        pairs.sort_unstable();
        pairs.shrink_to_fit();
        let mut starts = vec![0; if pairs.is_empty() { 0 } else { strips + 1 }];
        for [first, _] in &pairs {
            starts[*first as usize / STRIP + 1] += 1;
        }
        for strip in 1..starts.len() {
            starts[strip] += starts[strip - 1];
        }
        Self { starts, pairs }
    }

    /// Asks the cache for what finds the pairs of some strips, which go by their numbers.
    #[inline(always)]
    pub fn prefetch<S: Simd>(&self, simd: S, first: usize, count: usize) {
        prefetch(simd, &self.starts, first, count);
    }

    /// The pairs of some whole strips.
    #[inline]
    pub fn of(&self, texels: Range<usize>) -> impl Iterator<Item = [usize; 2]> {
        let start_of = |texel: usize| self.starts.get(texel / STRIP).map_or(0, |&at| at as usize);
        let range = start_of(texels.start)..start_of(texels.end);
        self.pairs[range]
            .iter()
            .map(|pair| pair.map(|texel| texel as usize))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn a_strip_set_holds_what_a_plain_set_does_in_rising_order() {
        let (mut set, mut plain) = (StripSet::default(), BTreeSet::new());
        set.fit(20_000);
        for texel in (0..500).map(|step| step * 7919 % (20_000 * STRIP)) {
            set.insert(texel);
            plain.insert(texel / STRIP * STRIP);
        }
        set.retain(|group| {
            let kept = group.iter().filter(|strip| !strip.is_multiple_of(3));
            kept.fold(0, |strips, strip| strips | Group::strips_with(strip, 1))
        });
        plain.retain(|strip| !strip.is_multiple_of(3));
        assert!(set.iter().eq(plain.iter().copied()) && set.count() == plain.len());
        set.clear();
        assert!(set.is_empty() && !plain.iter().any(|&strip| set.contains(strip)));
    }
}
