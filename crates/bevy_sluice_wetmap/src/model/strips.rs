//! Sets of strips, and lists kept by strip.

use super::frame::STRIP;

/// The positions of the ones in a number, lowest first.
#[inline]
pub(super) fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let position = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(position)
    })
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
        self.insert_if(true, texel);
    }

    /// It has no branch that is hard to predict.
    #[inline(always)]
    pub fn insert_if(&mut self, is_wanted: bool, texel: usize) {
        let (word, bit) = (texel / STRIP / 64, texel / STRIP % 64);
        if self.words[word] == 0 {
            self.summary[word / 64] |= u64::from(is_wanted) << (word % 64);
        }
        self.words[word] |= u64::from(is_wanted) << bit;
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

    #[inline(always)]
    pub fn retain(&mut self, mut keep: impl FnMut(usize) -> bool) {
        for (group, summary) in self.summary.iter_mut().enumerate() {
            for word in ones(*summary).map(|bit| group * 64 + bit) {
                let mut kept = 0;
                for bit in ones(self.words[word]) {
                    kept |= u64::from(keep((word * 64 + bit) * STRIP)) << bit;
                }
                self.words[word] = kept;
                *summary &= !(u64::from(kept == 0) << (word % 64));
            }
        }
    }

    pub fn drain(&mut self, visit: impl FnMut(usize)) {
        self.iter().for_each(visit);
        self.clear();
    }

    pub fn clear(&mut self) {
        for (group, summary) in self.summary.iter_mut().enumerate() {
            ones(std::mem::take(summary)).for_each(|bit| self.words[group * 64 + bit] = 0);
        }
    }

    fn filled_words(&self) -> impl Iterator<Item = usize> {
        self.summary
            .iter()
            .enumerate()
            .flat_map(|(group, &bits)| ones(bits).map(move |bit| group * 64 + bit))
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

    #[inline]
    pub fn of(&self, strip: usize) -> impl Iterator<Item = [usize; 2]> {
        let range = match self.starts.get(strip / STRIP..strip / STRIP + 2) {
            Some(&[start, end]) => start as usize..end as usize,
            _ => 0..0,
        };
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
        set.retain(|strip| !strip.is_multiple_of(3));
        plain.retain(|strip| !strip.is_multiple_of(3));
        assert!(set.iter().eq(plain.iter().copied()) && set.count() == plain.len());
        set.clear();
        assert!(set.is_empty() && !plain.iter().any(|&strip| set.contains(strip)));
    }
}
