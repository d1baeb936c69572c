//! Touches, from the game and from Rapier's last step.

use bevy::prelude::*;

use crate::network::{Network, Sensor};
#[cfg(feature = "rapier")]
pub(super) use rapier::add_systems as add_rapier_systems;

/// While this is on an element, it counts as touched. It is how a game without Rapier supplies touches.
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Default)]
pub struct Touched;

#[derive(Component)]
pub(super) struct SensesTouch;

pub(super) fn sense_touches(
    mut network: ResMut<Network>,
    listeners: Query<(Entity, Has<Touched>), With<SensesTouch>>,
    #[cfg(feature = "rapier")] contacts: rapier::Contacts,
) {
    for (entity, is_touched) in &listeners {
        #[cfg(feature = "rapier")]
        let is_touched = is_touched || contacts.touch(entity);
        network.sense(entity, |sensor| {
            (sensor == Sensor::Touch).then_some(f32::from(is_touched))
        });
    }
}

#[cfg(feature = "rapier")]
mod rapier {
    use bevy::{ecs::system::SystemParam, prelude::*};
    use bevy_rapier3d::{prelude::*, rapier::prelude::ActiveCollisionTypes as Pairs};

    use super::SensesTouch;
    use crate::parts::Parts;

    pub fn add_systems(app: &mut App) {
        let system = feel_kinematic_bodies
            .after(PhysicsSet::SyncBackend)
            .before(PhysicsSet::StepSimulation);
        app.add_systems(
            FixedUpdate,
            system.in_set(bevy_sluice_core::SluiceSystems::Physics),
        );
    }

    type Handles<'w, 's> = Query<
        'w,
        's,
        (
            &'static RapierColliderHandle,
            &'static RapierContextEntityLink,
        ),
    >;

    #[derive(SystemParam)]
    pub struct Contacts<'w, 's> {
        parts: Parts<'w, 's>,
        handles: Handles<'w, 's>,
        simulations: Query<'w, 's, &'static RapierContextSimulation>,
    }

    impl Contacts<'_, '_> {
        pub fn touch(&self, element: Entity) -> bool {
            let mut is_touched = false;
            self.parts.visit(element, &mut |part| {
                let Ok((handle, context)) = self.handles.get(part) else {
                    return;
                };
                let Ok(simulation) = self.simulations.get(context.0) else {
                    return;
                };
                let pairs = &simulation.narrow_phase;
                is_touched |= pairs
                    .contact_pairs_with(handle.0)
                    .any(|pair| pair.has_any_active_contact())
                    || pairs
                        .intersection_pairs_with(handle.0)
                        .any(|(_, _, is_inside)| is_inside);
            });
            is_touched
        }
    }

    /// By default Rapier looks only at pairs with a dynamic body, and a character is usually kinematic.
    fn feel_kinematic_bodies(
        listeners: Query<Entity, With<SensesTouch>>,
        parts: Parts,
        handles: Handles,
        mut contexts: Query<&mut RapierContextColliders>,
    ) {
        let wanted = Pairs::KINEMATIC_FIXED | Pairs::KINEMATIC_KINEMATIC;
        for element in &listeners {
            parts.visit(element, &mut |part| {
                if let Ok((handle, context)) = handles.get(part)
                    && let Ok(mut context) = contexts.get_mut(context.0)
                    && let Some(pairs) = context
                        .colliders
                        .get(handle.0)
                        .map(|collider| collider.active_collision_types())
                    && !pairs.contains(wanted)
                {
                    let collider = &mut context.colliders[handle.0];
                    collider.set_active_collision_types(pairs | wanted);
                    // Only a change of groups makes Rapier look again at pairs that it has passed over.
                    let groups = collider.collision_groups();
                    collider.set_collision_groups(groups.with_filter(!groups.filter));
                    collider.set_collision_groups(groups);
                }
            });
        }
    }
}
