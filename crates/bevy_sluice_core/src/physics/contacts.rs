//! What touched what in the last step.

use bevy::prelude::*;

/// Reads the contacts of the last step. An entity that is no collider touches nothing.
pub trait Contacts {
    /// Whether any collider touches this one, or overlaps it as or in a sensor.
    fn is_touched(&self, collider: Entity) -> bool;

    /// A collider that has pushed on this one. A near miss has a contact too, but no impulse.
    fn pressed_by(&self, collider: Entity) -> Option<Entity>;

    /// Visits each contact point of a collider, with the other collider and the point in the world.
    fn for_each_point(&self, collider: Entity, visit: impl FnMut(Entity, Vec3));

    /// Visits each collider that overlaps this one as or in a sensor, with its origin in the world.
    fn for_each_overlap(&self, collider: Entity, visit: impl FnMut(Entity, Vec3));
}

/// Chooses which pairs of colliders get contacts.
pub trait ContactFilters {
    /// Has a collider feel kinematic bodies from the next step, also where neither side is dynamic.
    fn feel_kinematic_bodies(&mut self, collider: Entity);
}
