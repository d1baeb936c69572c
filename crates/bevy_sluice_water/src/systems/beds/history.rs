//! What makes a replay exact over a bed, although the work on a bed is never undone.

use std::collections::VecDeque;

use bevy_sluice_core::Timeline;

use crate::model::{BedMap, Site};

/// Drops the changes that no replay can go back to, but for the last of them.
fn forget_old<T>(changes: &mut VecDeque<(u64, T)>, tick: u64) {
    while (changes.get(1)).is_some_and(|(since, _)| since + Timeline::LONGEST_REPLAY < tick) {
        changes.pop_front();
    }
}

/// Each step of a body's level, by its first tick.
#[derive(Default)]
pub(super) struct Tide(VecDeque<(u64, f64)>);

impl Tide {
    /// A replay writes over what was guessed wrong.
    pub fn note(&mut self, tick: u64, level: f64) {
        while self.0.len() > 1 && self.0.back().is_some_and(|&(since, _)| since >= tick) {
            self.0.pop_back();
        }
        let step = Site::step_of(level);
        if self.0.back().is_none_or(|&(_, last)| last != step) {
            self.0.push_back((tick, step));
        }
        forget_old(&mut self.0, tick);
    }

    /// The level as it was too long ago for any rollback to change it.
    pub fn confirmed(&self) -> Option<f64> {
        self.0.front().map(|&(_, level)| level)
    }
}

/// Each of a body's latest beds, by its first tick.
#[derive(Default)]
pub(super) struct Versions(VecDeque<(u64, BedMap)>);

impl Versions {
    pub fn note(&mut self, tick: u64, old: &BedMap, new: &BedMap) {
        if self.0.is_empty() {
            self.0.push_back((0, old.clone()));
        }
        self.0.push_back((tick, new.clone()));
    }

    pub fn forget_old(&mut self, tick: u64) {
        forget_old(&mut self.0, tick);
        if self.0.len() == 1 {
            self.0.clear();
        }
    }

    /// The bed with which this tick began, unless it has long been the same.
    pub fn before(&self, tick: u64) -> Option<&BedMap> {
        let earlier = self.0.iter().rfind(|(since, _)| *since < tick);
        earlier.or(self.0.front()).map(|(_, bed)| bed)
    }
}
