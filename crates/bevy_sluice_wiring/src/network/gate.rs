//! Decides on which ticks an action fires.

use bevy_sluice_core::Digest;

use crate::{Action, FireMode};

#[derive(Clone, Copy, Default)]
pub(super) struct Gate {
    threshold: f32,
    mode: FireMode,
    cooldown: u32,
    pub was_high: bool,
    /// Ticks until it may fire again.
    pub wait: u32,
}

impl Gate {
    pub fn new(action: &Action) -> Self {
        Self {
            threshold: action.threshold,
            mode: action.fire,
            cooldown: action.cooldown,
            ..Self::default()
        }
    }

    pub fn resume(&mut self, was_high: bool, wait: u32) {
        (self.was_high, self.wait) = (was_high, wait.min(self.cooldown));
    }

    /// Returns whether it fires, and whether it must be asked next tick even if the value stays.
    #[inline]
    pub fn step(&mut self, value: f32) -> (bool, bool) {
        let is_high = value >= self.threshold;
        let was_high = std::mem::replace(&mut self.was_high, is_high);
        let is_due = match self.mode {
            FireMode::While => is_high,
            FireMode::Rising => is_high && !was_high,
            FireMode::Falling => was_high && !is_high,
        };
        let fires = is_due && self.wait <= 1;
        self.wait = if fires {
            self.cooldown
        } else {
            self.wait.saturating_sub(1)
        };
        (fires, is_due || self.wait > 0)
    }
}

/// Tells an action from its neighbours when the list is edited. If it fails to, their order decides.
pub(super) fn fingerprint(action: &Action) -> u64 {
    // Saves hold it, and unlike `Debug` this text is a format that cannot change.
    let options = ron::Options::default().without_recursion_limit();
    Digest::of(
        options
            .to_string(&(&action.when, action.threshold))
            .unwrap_or_default()
            .as_bytes(),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The ticks on which an action fires, for a value of 1 at each `#`.
    fn firings(action: &Action, values: &str) -> String {
        let mut gate = Gate::new(action);
        let fires = values
            .chars()
            .map(|value| gate.step(f32::from(value == '#')).0);
        fires.map(|fires| if fires { '#' } else { '.' }).collect()
    }

    #[test]
    fn each_mode_and_a_cooldown_fire_on_their_ticks() {
        const VALUES: &str = ".#####.#..";
        let action = |mode| Action::when(0.0).with_fire(mode);
        assert_eq!(firings(&action(FireMode::While), VALUES), VALUES);
        assert_eq!(firings(&action(FireMode::Rising), VALUES), ".#.....#..");
        assert_eq!(firings(&action(FireMode::Falling), VALUES), "......#.#.");
        assert_eq!(
            firings(&action(FireMode::While).with_cooldown(3), VALUES),
            ".#..#..#.."
        );
        assert_eq!(
            firings(&action(FireMode::Rising).with_cooldown(7), VALUES),
            ".#........"
        );
    }
}
