//! What one texel holds.

use crate::Liquid;

/// One texel: a wet layer over a dry one. An amount of 255 is full coverage.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Texel {
    /// The amount in the wet layer.
    pub wet: u8,
    /// What the wet layer is, if there is one.
    pub liquid: Option<Liquid>,
    /// The wet layer's age in ticks.
    pub age: u16,
    /// The amount in the dry layer, where coats add up.
    pub dry: u16,
    /// What shows on top of the dry layer, if there is one.
    pub dry_liquid: Option<Liquid>,
}
