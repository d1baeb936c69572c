//! When circuits run.

use bevy::prelude::*;
use bevy_sluice_core::{SluiceTick, Timeline, tick_rate};

use crate::network::Clock;

/// The stages of a circuit's tick, chained inside [`SluiceSystems::Logic`](bevy_sluice_core::SluiceSystems::Logic).
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum WiringSystems {
    /// Works out every output from its element's inputs as they stand.
    Compute,
    /// Carries the outputs along every wire.
    Transport,
    /// Fires each action whose formula, on the inputs just delivered, reaches its threshold.
    Dispatch,
}

/// The systems that are skipped while the world has no circuit.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct WhileWired;

pub(crate) fn clock(tick: &SluiceTick, time: &Time<Fixed>, timeline: &Timeline) -> Clock {
    Clock {
        offset: timeline.offset(),
        tick: tick.0,
        rate: tick_rate(time),
    }
}
