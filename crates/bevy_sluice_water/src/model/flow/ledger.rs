//! Where a body's water has come from, and where it has gone.

use super::Field;

/// In steps of depth on one cell.
#[derive(Clone, Copy, Default)]
pub(super) struct Ledger {
    pub initial: i64,
    pub poured: i64,
    pub drained: i64,
    pub rained: i64,
    pub soaked: i64,
    pub entered: i64,
    pub left: i64,
    pub reshaped: i64,
}

impl Ledger {
    pub fn entries(&mut self) -> [&mut i64; 8] {
        let Self {
            initial,
            poured,
            drained,
            rained,
            soaked,
            entered,
            left,
            reshaped,
        } = self;
        [
            initial, poured, drained, rained, soaked, entered, left, reshaped,
        ]
    }
}

/// The account of one body of [`FlowingWater`](crate::FlowingWater) since it started, in m³.
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice_water::*};
/// fn audit(water: WaterQuery, river: Single<Entity, With<FlowingWater>>) {
///     if let Some(ledger) = water.ledger(*river) {
///         assert_eq!(ledger.came, ledger.accounted);
///     }
/// }
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct FlowLedger {
    /// What is there now, added up from the cells.
    pub stored: f64,
    /// What it started with.
    pub initial: f64,
    /// What sources, pumps and code have added.
    pub poured: f64,
    /// What drains, pumps and code have taken.
    pub drained: f64,
    /// The rain that did not soak in at once.
    pub rained: f64,
    /// What has soaked away from the cells.
    pub soaked: f64,
    /// What has come in over its edges.
    pub entered: f64,
    /// What has gone out over its edges.
    pub left: f64,
    /// What was added where terrain arrived under water that had none. It is negative if that terrain was higher.
    pub reshaped: f64,
    /// The sum of `initial`, `poured`, `rained`, `entered` and `reshaped`.
    pub came: f64,
    /// The sum of `stored`, `drained`, `soaked` and `left`. It equals `came` to the last bit.
    pub accounted: f64,
}

impl Field {
    pub(super) fn stored(&self) -> i64 {
        let depths = self.tiles.iter().flatten().map(|tile| &tile.water.depth);
        depths
            .map(|depths| depths.iter().copied().map(i64::from).sum::<i64>())
            .sum()
    }

    pub fn ledger(&self) -> FlowLedger {
        let stored = self.stored();
        let Ledger {
            initial,
            poured,
            drained,
            rained,
            soaked,
            entered,
            left,
            reshaped,
        } = self.ledger;
        let volume = |entries: &[i64]| {
            entries.iter().copied().map(i128::from).sum::<i128>() as f64 / self.steps_per_m3()
        };
        FlowLedger {
            stored: volume(&[stored]),
            initial: volume(&[initial]),
            poured: volume(&[poured]),
            drained: volume(&[drained]),
            rained: volume(&[rained]),
            soaked: volume(&[soaked]),
            entered: volume(&[entered]),
            left: volume(&[left]),
            reshaped: volume(&[reshaped]),
            came: volume(&[initial, poured, rained, entered, reshaped]),
            accounted: volume(&[stored, drained, soaked, left]),
        }
    }
}
