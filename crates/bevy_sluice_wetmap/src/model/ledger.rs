//! The account of a canvas's liquid.

use serde::{Deserialize, Serialize};

/// Where a canvas's liquid has gone, in amounts: one fully covered texel is 255.
///
/// `painted` always equals [`accounted`](Self::accounted).
#[derive(Serialize, Deserialize, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Ledger {
    /// All that was ever painted on the surface.
    pub painted: u64,
    /// Still wet.
    pub wet: u64,
    /// What is in the dry layer.
    pub dried: u64,
    /// Taken by the surface.
    pub soaked: u64,
    /// Gone without trace at the end of its drying.
    pub evaporated: u64,
    /// Taken out of the dry layer by a liquid that washes.
    pub washed: u64,
    /// Fallen off an edge or a lowest point.
    pub dripped: u64,
    /// Removed by the game, or left with no surface under it by a change of mesh.
    pub cleared: u64,
    /// Painted on a texel that had no room for it.
    pub refused: u64,
}

impl Ledger {
    /// The sum of everything but `painted`.
    pub fn accounted(&self) -> u64 {
        [
            self.wet,
            self.dried,
            self.soaked,
            self.evaporated,
            self.washed,
            self.dripped,
            self.cleared,
            self.refused,
        ]
        .into_iter()
        .fold(0, u64::saturating_add)
    }

    pub(crate) fn is_clean(&self) -> bool {
        self.wet == 0 && self.dried == 0
    }

    /// The account once every stain is gone.
    pub(crate) fn after_clearing(self) -> Self {
        Self {
            wet: 0,
            dried: 0,
            cleared: self.cleared + self.wet + self.dried,
            ..self
        }
    }
}

impl std::ops::Add for Ledger {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        macro_rules! sums {
            ($($entry:ident),*) => { Self { $($entry: self.$entry.saturating_add(other.$entry)),* } };
        }
        sums!(
            painted, wet, dried, soaked, evaporated, washed, dripped, cleared, refused
        )
    }
}
