//! The account of a canvas's liquid.

/// Where a canvas's liquid has gone, in amounts: one fully covered texel is 255.
///
/// `painted` always equals [`accounted`](Self::accounted).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Ledger {
    /// All that was ever painted on the surface.
    pub painted: u64,
    /// Still wet.
    pub wet: u64,
    /// In the dry layer.
    pub dried: u64,
    /// Taken by the surface.
    pub soaked: u64,
    /// Run off an open edge.
    pub dripped: u64,
    /// Removed by the game, or left with no surface under it by a change of mesh.
    pub cleared: u64,
    /// Painted on a texel that had no room for it.
    pub refused: u64,
}

impl Ledger {
    /// The sum of everything but `painted`.
    pub fn accounted(&self) -> u64 {
        self.wet + self.dried + self.soaked + self.dripped + self.cleared + self.refused
    }
}
