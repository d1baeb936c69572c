//! Where colliders touched in the last step, with characters counted as touching what they stand on.

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_sluice_core::physics::{Contacts, ContactsOf, Engine};
use bevy_sluice_materials::Footing;

/// Adds the bridges that read contacts.
pub(crate) fn join_materials<E: Engine>(app: &mut App) {
    #[cfg(feature = "wetmap")]
    if app.is_plugin_added::<bevy_sluice_wetmap::WetmapPlugin>() {
        crate::wetmap_materials::plugin::<E>(app);
    }
    #[cfg(feature = "wiring")]
    if app.is_plugin_added::<bevy_sluice_wiring::WiringPlugin>() {
        crate::wiring_materials::plugin::<E>(app);
    }
}

#[derive(SystemParam)]
pub(crate) struct TouchPoints<'w, 's, E: Engine> {
    pub contacts: ContactsOf<'w, 's, E>,
    colliders: Query<'w, 's, (), With<<E as Engine>::Collider>>,
    characters: Query<'w, 's, (Entity, &'static Footing)>,
    /// The ground, the character on it and the point, sorted by the ground.
    standing: Local<'s, Vec<(Entity, Entity, Vec3)>>,
}

impl<E: Engine> TouchPoints<'_, '_, E> {
    /// Notes who stands on what. Call it once before a run of visits.
    pub fn gather(&mut self) {
        let standing = self.characters.iter().filter_map(|(character, footing)| {
            footing
                .ground()
                .map(|ground| (ground.collider, character, ground.point))
        });
        self.standing.clear();
        self.standing.extend(standing);
        self.standing
            .sort_unstable_by_key(|&(ground, character, _)| (ground, character));
    }

    /// Visits each collider that touches this one, once for each point.
    pub fn visit(&self, collider: Entity, mut visit: impl FnMut(Entity, Vec3)) {
        let first = self
            .standing
            .partition_point(|&(ground, ..)| ground < collider);
        for &(_, character, point) in self.standing[first..]
            .iter()
            .take_while(|&&(ground, ..)| ground == collider)
        {
            visit(character, point);
        }
        if self.colliders.contains(collider)
            && let Some(ground) = self
                .characters
                .get(collider)
                .ok()
                .and_then(|(_, footing)| footing.ground())
        {
            visit(ground.collider, ground.point);
        }
        self.contacts.for_each_point(collider, visit);
    }
}
