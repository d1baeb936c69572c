//! Liquid that falls off a canvas.

use bevy::prelude::*;

use crate::{Liquid, Paint, model::Fall, paint::Shape};

/// Sent on the tick when liquid leaves an open edge, a lowest point or a ceiling.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Drip {
    /// The entity with the [`WetCanvas`](crate::WetCanvas).
    pub canvas: Entity,
    /// Where it left, in the world.
    pub position: Vec3,
    /// What it is.
    pub liquid: Liquid,
    /// What it added to the [`Ledger`](crate::Ledger)'s `dripped`.
    pub amount: u32,
    /// The square metres that it would cover fully.
    pub area: f32,
}

impl Drip {
    /// A drip starts its fall this far on, in metres, so as not to land where it left.
    pub(crate) const CLEARANCE: f32 = 0.005;

    pub(crate) fn new(
        canvas: Entity,
        Fall {
            position,
            liquid,
            amount,
            area,
        }: Fall,
    ) -> Self {
        Self {
            canvas,
            position,
            liquid,
            amount,
            area,
        }
    }

    /// The stain that it makes where it meets a canvas, falling straight along `down`.
    pub fn paint(&self, down: Dir3) -> Paint {
        Paint::new(Shape::Drop {
            origin: self.position + down * Self::CLEARANCE,
            direction: *down,
            area: self.area,
        })
        .with_liquid(self.liquid)
    }
}

/// Beside a [`WetCanvas`](crate::WetCanvas): every [`Drip`] from above stains it on the next tick.
///
/// A drip stops at the first canvas with this, and falls through anything else.
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Default, Clone)]
pub struct CatchesDrips;
