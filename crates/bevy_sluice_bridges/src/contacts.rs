//! Where colliders touched in Rapier's last step.

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_rapier3d::prelude::*;
use bevy_sluice_materials::Footing;

#[derive(SystemParam)]
pub(crate) struct Contacts<'w, 's> {
    handles: Query<
        'w,
        's,
        (
            &'static RapierColliderHandle,
            &'static RapierContextEntityLink,
        ),
    >,
    contexts: Query<
        'w,
        's,
        (
            &'static RapierContextSimulation,
            &'static RapierContextColliders,
            &'static RapierRigidBodySet,
        ),
    >,
    characters: Query<'w, 's, (Entity, &'static Footing)>,
    /// The ground, the character on it and the point, sorted by the ground.
    standing: Local<'s, Vec<(Entity, Entity, Vec3)>>,
}

impl Contacts<'_, '_> {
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

    /// Visits each collider that touches this one, once for each point. A character touches what it stands on.
    pub fn visit(&self, collider: Entity, mut visit: impl FnMut(Entity, Vec3)) {
        let Ok((handle, link)) = self.handles.get(collider) else {
            return;
        };
        let first = self
            .standing
            .partition_point(|&(ground, ..)| ground < collider);
        for &(_, character, point) in self.standing[first..]
            .iter()
            .take_while(|&&(ground, ..)| ground == collider)
        {
            visit(character, point);
        }
        if let Some(ground) = self
            .characters
            .get(collider)
            .ok()
            .and_then(|(_, footing)| footing.ground())
        {
            visit(ground.collider, ground.point);
        }
        let Ok((simulation, colliders, bodies)) = self.contexts.get(link.0) else {
            return;
        };
        for pair in simulation.narrow_phase.contact_pairs_with(handle.0) {
            let Some(other) = colliders.collider_entity(if pair.collider1 == handle.0 {
                pair.collider2
            } else {
                pair.collider1
            }) else {
                continue;
            };
            for data in pair
                .solver_manifolds()
                .iter()
                .map(|manifold| &manifold.data)
            {
                for contact in &data.solver_contacts {
                    visit(
                        other,
                        data.solver_contact_world_points(contact, &bodies.bodies).0,
                    );
                }
            }
        }
    }

    /// Visits each collider that is inside this sensor, with its place.
    #[cfg(feature = "wiring")]
    pub fn visit_inside(&self, sensor: Entity, mut visit: impl FnMut(Entity, Vec3)) {
        if let Ok((handle, link)) = self.handles.get(sensor)
            && let Ok((simulation, colliders, _)) = self.contexts.get(link.0)
        {
            for (one, other, _) in simulation
                .narrow_phase
                .intersection_pairs_with(handle.0)
                .filter(|pair| pair.2)
            {
                let other = if one == handle.0 { other } else { one };
                if let Some((entity, collider)) = colliders
                    .collider_entity(other)
                    .zip(colliders.colliders.get(other))
                {
                    visit(entity, collider.translation());
                }
            }
        }
    }
}
