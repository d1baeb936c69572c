//! Painting through `Commands`.

use bevy::prelude::*;
use bevy_sluice_core::{Sealed, WarnOnce, lineage};

use crate::{Paint, WetCanvas, WetLevel, systems::WorldPaints};

/// Paints an entity without a query for its canvas.
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice_wetmap::*};
/// fn wound(mut commands: Commands, struck: Entity, point: Vec3, normal: Vec3) {
///     commands.entity(struck).paint(Paint::hit(point, normal, 0.04));
/// }
/// ```
pub trait PaintCommands: Sealed {
    /// Paints the [`WetCanvas`] or [`WetLevel`] on this entity, or on its nearest ancestor that has one. So the entity may be
    /// whatever mesh or collider a ray has hit.
    fn paint(&mut self, paint: Paint) -> &mut Self;
}

impl PaintCommands for EntityCommands<'_> {
    fn paint(&mut self, paint: Paint) -> &mut Self {
        let target = self.id();
        self.commands().queue(move |world: &mut World| {
            let is_owner = |&member: &Entity| {
                world.get::<WetCanvas>(member).is_some() || world.get::<WetLevel>(member).is_some()
            };
            let Some(owner) = lineage(world, target).find(is_owner) else {
                let complaint =
                    "it was painted, but has no WetCanvas or WetLevel, and nor has any ancestor";
                return world.commands().warn_once(target, complaint);
            };
            if let Some(mut canvas) = world.get_mut::<WetCanvas>(owner) {
                canvas.paint(paint);
            } else if let Some(mut level) = world.get_mut::<WetLevel>(owner) {
                level.paint(paint);
            }
        });
        self
    }
}

/// Paints the world, with no need to know what is there.
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice_wetmap::*};
/// fn explode(mut commands: Commands, place: Vec3) {
///     commands.paint_world(Paint::sphere(place, 1.5));
/// }
/// ```
pub trait PaintWorld: Sealed {
    /// On the next tick, paints every [`WetLevel`] and [`WetCanvas`] that the paint reaches. A ray stops at the first of them.
    fn paint_world(&mut self, paint: Paint);
}

impl PaintWorld for Commands<'_, '_> {
    fn paint_world(&mut self, paint: Paint) {
        self.queue(move |world: &mut World| {
            let Some(mut paints) = world.get_resource_mut::<WorldPaints>() else {
                return warn_once!(
                    "a Paint of the world was skipped, because the app has no WetmapPlugin"
                );
            };
            match paint.fault_behind(paints.0.len()) {
                None => paints.0.push(paint),
                Some(fault) => warn_once!("a Paint of the world was skipped, because {fault}"),
            }
        });
    }
}
