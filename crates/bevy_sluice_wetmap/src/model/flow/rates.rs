//! The settings and liquids as the integers that the simulation uses.

use crate::{WetSettings, liquids::LiquidKind};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Rates {
    /// The amount that a texel holds without running: 1 or more.
    threshold: u8,
    /// The share of a difference that one edge carries, in 65536ths.
    pub(super) edge_share: u16,
    /// Ticks from fresh to dry: 1 or more.
    span: u16,
    /// The amount that the surface takes over the span.
    soak: u8,
}

impl Rates {
    pub fn new(settings: &WetSettings) -> Self {
        let settings = settings.clamped();
        let byte = |share: f32| (255.0 * share).round() as u8;
        Self {
            threshold: byte(settings.drip_rate).max(1),
            edge_share: (settings.spread_rate * 65536.0 / 4.0).round() as u16,
            span: settings.dry_ticks as u16,
            soak: byte(settings.absorbency),
        }
    }

    /// The greatest difference across an edge that moves nothing. `None` if none does.
    pub fn still(self) -> Option<u8> {
        u16::MAX.checked_div(self.edge_share)?.try_into().ok()
    }

    /// What spreads across an edge with this difference.
    #[inline]
    pub fn carried(self, difference: u8) -> u8 {
        ((u32::from(difference) * u32::from(self.edge_share)) >> 16) as u8
    }

    /// The same, on a surface that may have an absorbency of its own.
    pub fn with_absorbency(self, absorbency: Option<f32>) -> Self {
        let soak = absorbency.map_or(self.soak, |share| (255.0 * share).round() as u8);
        Self { soak, ..self }
    }

    pub fn span_of(self, kind: &LiquidKind) -> u16 {
        ((f32::from(self.span) * kind.drying).round() as u16).max(1)
    }
}

/// One liquid's rates on one tick.
#[derive(Clone, Copy)]
pub(super) struct LiquidRates {
    pub threshold: u8,
    /// A texel runs on this tick if its speed is greater.
    pub hurdle: u8,
    pub span: u16,
    /// What the surface takes on every tick.
    pub soak_whole: u8,
    /// The rest, in parts of 2³² and rounded up. One more is due whenever age times this wraps round.
    pub soak_fraction: u32,
    pub evaporates: bool,
    /// What one unit of it washes out on each tick, in 65536ths.
    pub washes: u32,
    /// Rounds the washing up on the right share of ticks.
    pub wash_dither: u32,
}

impl LiquidRates {
    pub fn new(rates: Rates, kind: &LiquidKind, clock: u32) -> Self {
        // The bits of a counter in reverse fall evenly over their range, however few are taken.
        let dither = clock.reverse_bits();
        let span = rates.span_of(kind);
        let (soak, ticks) = (u64::from(rates.soak), u64::from(span));
        Self {
            threshold: ((f32::from(rates.threshold) * kind.cling).round() as u8).max(1),
            hurdle: if kind.speed > 0.0 {
                ((dither >> 24).min(254) as f32 / kind.speed) as u8
            } else {
                u8::MAX
            },
            span,
            soak_whole: (soak / ticks) as u8,
            soak_fraction: ((soak % ticks) << 32).div_ceil(ticks) as u32,
            evaporates: kind.evaporates,
            washes: (kind.washes * 65536.0).round() as u32,
            wash_dither: dither >> 16,
        }
    }
}
