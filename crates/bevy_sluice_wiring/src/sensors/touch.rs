//! Touches, from the game and from Rapier's last step.

use bevy::prelude::*;

use crate::{Sensors, WiringAppExt, network::built_in};

/// While this is on an element, it counts as touched. It is how a game without Rapier supplies touches.
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Default)]
pub struct Touched;

pub(super) fn plugin(app: &mut App) {
    app.register_type::<Touched>()
        .add_sensor(built_in::ON_COLLIDE, sense_touches);
    #[cfg(feature = "rapier")]
    rapier::add_systems(app);
}

fn sense_touches(
    mut sensors: Sensors<()>,
    touched: Query<(), With<Touched>>,
    #[cfg(feature = "rapier")] mut contacts: rapier::Contacts,
) {
    #[cfg(feature = "rapier")]
    contacts.start_tick();
    sensors.read(|element, ()| {
        let is_touched = touched.contains(element);
        #[cfg(feature = "rapier")]
        let is_touched = is_touched | contacts.touch(element);
        f32::from(is_touched)
    });
}

#[cfg(feature = "rapier")]
mod rapier {
    use bevy::{ecs::system::SystemParam, prelude::*};
    use bevy_rapier3d::{prelude::*, rapier::prelude::ActiveCollisionTypes as Pairs};

    use crate::parts::Parts;

    /// The elements that have been asked about on this tick.
    #[derive(Resource, Default)]
    struct Feelers(Vec<Entity>);

    pub fn add_systems(app: &mut App) {
        let system = feel_kinematic_bodies
            .after(PhysicsSet::SyncBackend)
            .before(PhysicsSet::StepSimulation);
        app.init_resource::<Feelers>().add_systems(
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
        feelers: ResMut<'w, Feelers>,
        parts: Parts<'w, 's>,
        handles: Handles<'w, 's>,
        simulations: Query<'w, 's, &'static RapierContextSimulation>,
    }

    impl Contacts<'_, '_> {
        pub fn start_tick(&mut self) {
            self.feelers.0.clear();
        }

        pub fn touch(&mut self, element: Entity) -> bool {
            self.feelers.0.push(element);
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
        mut feelers: ResMut<Feelers>,
        parts: Parts,
        handles: Handles,
        mut contexts: Query<&mut RapierContextColliders>,
    ) {
        let wanted = Pairs::KINEMATIC_FIXED | Pairs::KINEMATIC_KINEMATIC;
        for element in feelers.0.drain(..) {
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
