//! Liquid that falls off a canvas.

use bevy::prelude::*;

use crate::{Liquid, Paint, model::Fall, paint::Shape};

/// Sent on the tick when liquid leaves an open edge, a lowest point or a ceiling.
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice_wetmap::*};
/// fn plink(mut drips: MessageReader<Drip>) {
///     for drip in drips.read().filter(|drip| drip.liquid == Liquid::WATER) {
///         info!("a drop leaves {}", drip.position);
///     }
/// }
/// ```
#[derive(Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Drip {
    /// The entity with the [`WetCanvas`](crate::WetCanvas) or the [`WetLevel`](crate::WetLevel).
    pub canvas: Entity,
    /// The entity with the mesh that it left.
    pub mesh: Entity,
    /// Where it left, in the world.
    pub position: Vec3,
    /// What it is.
    pub liquid: Liquid,
    /// The liquid's age, in ticks.
    pub age: u16,
    /// What it added to the [`Ledger`](crate::Ledger)'s `dripped`. One full texel is 255.
    pub amount: u32,
    /// The square metres that it would cover fully.
    pub area: f32,
}

impl bevy_sluice_core::TickMessage for Drip {
    fn subject(&self) -> impl std::hash::Hash {
        self.mesh
    }
}

impl Drip {
    /// A fall is followed from this far above its start, in metres, for the floor that its mesh stands on.
    pub(crate) const HEADROOM: f32 = 0.02;

    pub(crate) fn new(
        canvas: Entity,
        mesh: Entity,
        Fall {
            position,
            liquid,
            age,
            amount,
            area,
            ..
        }: Fall,
    ) -> Self {
        Self {
            canvas,
            mesh,
            position,
            liquid,
            age,
            amount,
            area,
        }
    }

    /// The stain that it makes on another canvas, falling straight along `down`.
    pub fn paint(&self, down: Dir3) -> Paint {
        self.paint_from(self.position - down * Self::HEADROOM, down)
    }

    pub(crate) fn paint_from(&self, origin: Vec3, down: Dir3) -> Paint {
        Paint::new(Shape::Drop {
            origin,
            direction: *down,
            area: self.area,
        })
        .with_liquid(self.liquid)
        .with_age(self.age)
    }
}

/// Beside a [`WetCanvas`](crate::WetCanvas): every [`Drip`] from above stains it on the next tick.
///
/// A drip stops at the first canvas with this or the first [`WetLevel`](crate::WetLevel), and falls through anything else.
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice_wetmap::*};
/// let floor = (WetCanvas::from_density(64.0), CatchesDrips);
/// ```
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Default, Clone)]
#[type_path = "bevy_sluice_wetmap"]
pub struct CatchesDrips;
