//! The entities whose colliders count as an element's own.

use bevy::{ecs::system::SystemParam, prelude::*};

use crate::Wiring;

#[derive(SystemParam)]
pub(crate) struct Parts<'w, 's> {
    children: Query<'w, 's, &'static Children>,
    elements: Query<'w, 's, (), With<Wiring>>,
}

impl Parts<'_, '_> {
    /// Visits the element and its descendants, stopping at those that are elements themselves.
    pub fn visit(&self, element: Entity, visit: &mut impl FnMut(Entity)) {
        visit(element);
        for &child in self.children.get(element).into_iter().flatten() {
            if !self.elements.contains(child) {
                self.visit(child, visit);
            }
        }
    }
}
