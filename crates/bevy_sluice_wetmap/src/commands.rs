//! Painting through `Commands`.

use bevy::prelude::*;
use bevy_sluice_core::{Sealed, WarnOnce, lineage};

use crate::{Paint, WetCanvas};

/// Paints an entity without a query for its canvas.
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice_wetmap::*};
/// fn wound(mut commands: Commands, struck: Entity, point: Vec3, normal: Vec3) {
///     commands.entity(struck).paint(Paint::hit(point, normal, 0.04));
/// }
/// ```
pub trait PaintCommands: Sealed {
    /// Paints the [`WetCanvas`] on this entity, or on its nearest ancestor that has one. So the entity may be
    /// whatever mesh or collider a ray has hit.
    fn paint(&mut self, paint: Paint) -> &mut Self;
}

impl PaintCommands for EntityCommands<'_> {
    fn paint(&mut self, paint: Paint) -> &mut Self {
        let target = self.id();
        self.commands().queue(move |world: &mut World| {
            let owner =
                lineage(world, target).find(|&member| world.get::<WetCanvas>(member).is_some());
            match owner.and_then(|owner| world.get_mut::<WetCanvas>(owner)) {
                Some(mut canvas) => canvas.paint(paint),
                None => world.commands().warn_once(
                    target,
                    "it was painted, but has no WetCanvas, and nor has any ancestor",
                ),
            }
        });
        self
    }
}
