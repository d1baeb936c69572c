//! Painting through `Commands`.

use bevy::prelude::*;
use bevy_sluice_core::WarnOnce;

use crate::{Paint, WetCanvas};

/// Paints an entity without a query for its canvas.
pub trait PaintCommands {
    /// Paints the [`WetCanvas`] on this entity, or on its nearest ancestor that has one. So the entity may be
    /// whatever mesh or collider a ray has hit.
    fn paint(&mut self, paint: Paint) -> &mut Self;
}

impl PaintCommands for EntityCommands<'_> {
    fn paint(&mut self, paint: Paint) -> &mut Self {
        let target = self.id();
        self.commands().queue(move |world: &mut World| {
            let mut lineage = std::iter::successors(Some(target), |&member| {
                world.get::<ChildOf>(member).map(ChildOf::parent)
            });
            match lineage
                .find(|&member| world.get::<WetCanvas>(member).is_some())
                .and_then(|owner| world.get_mut::<WetCanvas>(owner))
            {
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
