//! What formulas remember from one tick to the next. Saves hold these types as they are named here.

use std::{collections::VecDeque, mem::replace};

use serde::{Deserialize, Serialize};

use super::{op::finite_or_zero, slab::Slab};

/// A `bool` that is named after an operand is whether that was true on the last tick.
#[derive(Serialize, Deserialize, Clone, Debug, PartialEq)]
#[serde(deny_unknown_fields)]
pub(super) enum Memory {
    Rising(bool),
    Falling(bool),
    Latch(bool),
    Toggle {
        on: bool,
        flip: bool,
    },
    Counter {
        count: i64,
        up: bool,
        down: bool,
    },
    Total(f32),
    Hold(f32),
    Random {
        rolls: u64,
        value: f32,
    },
    Delay(Box<DelayLine>),
    /// The ticks that are left after this one.
    Timer(u32),
}

/// What a free slot holds.
impl Default for Memory {
    fn default() -> Self {
        Self::Latch(false)
    }
}

impl Memory {
    pub const KINDS: usize = 10;

    /// A number for its variant, below [`KINDS`](Self::KINDS).
    pub fn kind(&self) -> u8 {
        match self {
            Self::Rising(_) => 0,
            Self::Falling(_) => 1,
            Self::Latch(_) => 2,
            Self::Toggle { .. } => 3,
            Self::Counter { .. } => 4,
            Self::Total(_) => 5,
            Self::Hold(_) => 6,
            Self::Random { .. } => 7,
            Self::Delay(_) => 8,
            Self::Timer(_) => 9,
        }
    }

    /// Takes a tick's operands in the order of the formula's fields, with `ticks` last.
    ///
    /// Returns the value, and whether the same operands could give or leave anything else next tick.
    #[inline(always)]
    pub fn step(&mut self, [first, second, third]: [f32; 3]) -> (f32, bool) {
        let rises = |was: &mut bool, value: f32| !replace(was, value > 0.0) & (value > 0.0);
        match self {
            Self::Rising(was) => {
                let is_edge = rises(was, first);
                (is_edge.into(), is_edge)
            }
            Self::Falling(was) => {
                let is_edge = replace(was, first > 0.0) & (first <= 0.0);
                (is_edge.into(), is_edge)
            }
            Self::Latch(on) => {
                *on = (*on | (first > 0.0)) & (second <= 0.0);
                ((*on).into(), false)
            }
            Self::Toggle { on, flip } => {
                *on = (*on ^ rises(flip, first)) & (second <= 0.0);
                ((*on).into(), false)
            }
            Self::Counter { count, up, down } => {
                let change = i64::from(rises(up, first)) - i64::from(rises(down, second));
                *count = if third > 0.0 {
                    0
                } else {
                    count.saturating_add(change)
                };
                (*count as f32, false)
            }
            Self::Total(total) => {
                let sum = if second > 0.0 {
                    0.0
                } else {
                    finite_or_zero(*total + first)
                };
                (sum, replace(total, sum) != sum)
            }
            Self::Hold(held) => {
                let written = if second > 0.0 { first } else { *held };
                *held = if third > 0.0 { 0.0 } else { written };
                (*held, false)
            }
            Self::Random { rolls, value } => {
                if second > 0.0 {
                    *rolls = rolls.wrapping_add(1);
                    *value = roll(first, *rolls);
                }
                (*value, second > 0.0)
            }
            Self::Delay(line) => line.step(first, second as u32),
            Self::Timer(left) => {
                let ticks = if first > 0.0 { third as u32 } else { *left };
                let ticks = if second > 0.0 { 0 } else { ticks };
                *left = ticks.saturating_sub(1);
                ((ticks > 0).into(), ticks > 0 && first <= 0.0)
            }
        }
    }

    /// Gives the first of each kind in `fresh` what the first of that kind in `old` remembered, and so on.
    pub fn carry_over(old: Vec<Self>, fresh: impl Iterator<Item = u32>, slots: &mut Slab<Self>) {
        let mut by_kind: [VecDeque<Self>; Self::KINDS] = Default::default();
        for memory in old {
            by_kind[usize::from(memory.kind())].push_back(memory);
        }
        for slot in fresh {
            if let Some(old) = by_kind[usize::from(slots[slot].kind())].pop_front() {
                slots[slot] = old;
            }
        }
    }
}

/// The top 24 bits of SplitMix64's `rolls`th number, from the seed's bits. Saved games rely on it.
fn roll(seed: f32, rolls: u64) -> f32 {
    let mut bits =
        u64::from(seed.to_bits()).wrapping_add(rolls.wrapping_mul(0x9e37_79b9_7f4a_7c15));
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    ((bits ^ (bits >> 31)) >> 40) as f32 / (1 << 24) as f32
}

/// Holds changes and not ticks, so a long delay costs no more than what is in it.
#[derive(Serialize, Deserialize, Clone, Debug, Default, PartialEq)]
#[serde(from = "SavedLine", into = "SavedLine")]
pub(super) struct DelayLine {
    value: f32,
    /// Counts the line's own steps, which a pause does not add to.
    now: u32,
    /// The delay in force. It follows an edit only between pulses, so that each keeps its width.
    length: Option<u32>,
    /// When each went in, oldest first.
    changes: VecDeque<(u32, f32)>,
}

impl DelayLine {
    fn step(&mut self, value: f32, ticks: u32) -> (f32, bool) {
        self.now = self.now.wrapping_add(1);
        if value
            != self
                .changes
                .back()
                .map_or(self.value, |&(_, newest)| newest)
        {
            self.changes.push_back((self.now, value));
        }
        let age = |&(since, _): &(u32, f32)| self.now.wrapping_sub(since);
        let length = match self.length {
            Some(length) if self.value != 0.0 => length,
            // An idle tick has just come out, so any more can be added or dropped, up to the next pulse.
            _ => self.changes.front().map_or(ticks, age).max(ticks),
        };
        self.length = Some(length);
        while let Some((_, due)) = self.changes.pop_front_if(|change| age(change) >= length) {
            self.value = due;
        }
        (self.value, !self.changes.is_empty())
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedLine {
    value: f32,
    /// It matters only while a pulse is coming out. Version 1 lacks it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    length: Option<u32>,
    /// The changes, each with its age in ticks.
    changes: Vec<(u32, f32)>,
}

impl From<DelayLine> for SavedLine {
    fn from(line: DelayLine) -> Self {
        let changes = line
            .changes
            .iter()
            .map(|&(since, value)| (line.now.wrapping_sub(since), value));
        Self {
            value: line.value,
            length: line.length.filter(|_| line.value != 0.0),
            changes: changes.collect(),
        }
    }
}

impl From<SavedLine> for DelayLine {
    fn from(saved: SavedLine) -> Self {
        let changes = saved
            .changes
            .iter()
            .map(|&(age, value)| (age.wrapping_neg(), value));
        Self {
            value: saved.value,
            length: saved.length,
            now: 0,
            changes: changes.collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_delay_gives_the_value_of_so_many_ticks_ago_also_through_a_save() {
        let values: Vec<f32> = (0..60_u8).map(|tick| f32::from(tick / 3 * 7 % 4)).collect();
        let mut line = DelayLine::default();
        for (tick, &value) in values.iter().enumerate() {
            line = SavedLine::from(line).into();
            assert_eq!(
                line.step(value, 5).0,
                tick.checked_sub(5).map_or(0.0, |then| values[then])
            );
        }
    }

    #[test]
    fn a_roll_is_the_top_of_splitmix64() {
        // This is the generator's published first number for a seed of 0.
        assert_eq!(
            roll(0.0, 1),
            (0xe220_a839_7b1d_cdaf_u64 >> 40) as f32 / 16_777_216.0
        );
    }
}
