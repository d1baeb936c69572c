//! Touches, from the game and from Rapier's last step.

use bevy::prelude::*;

use crate::{Sensors, WiringAppExt, network::built_in};

/// While this is on an element, it counts as touched. It is how a game without Rapier supplies touches.
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Default)]
#[type_path = "bevy_sluice_wiring"]
pub struct Touched;

#[cfg(feature = "rapier")]
pub(crate) use rapier::{has_contact, restore_contact};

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
    use bevy::{
        ecs::{entity::EntityHashMap, system::SystemParam},
        prelude::*,
    };
    use bevy_rapier3d::{prelude::*, rapier::prelude::ActiveCollisionTypes as Pairs};

    use crate::{Wiring, parts::Parts};

    /// The elements that have been asked about on this tick.
    #[derive(Resource, Default)]
    struct Feelers(Vec<Entity>);

    /// What a save says of contacts, for the one tick before Rapier has stepped the restored world.
    #[derive(Resource, Default)]
    struct Restored(EntityHashMap<bool>);

    pub fn restore_contact(world: &mut World, element: Entity, has_contact: bool) {
        world
            .resource_mut::<Restored>()
            .0
            .insert(element, has_contact);
    }

    /// What the next tick will find.
    pub fn has_contact(world: &World, element: Entity) -> bool {
        let own = || {
            let context = world.get::<RapierContextEntityLink>(element)?;
            Some(is_touched(world.get(context.0)?, world.get(element)?))
        };
        let children = world.get::<Children>(element).into_iter().flatten();
        own() == Some(true)
            || children
                .filter(|&&child| world.get::<Wiring>(child).is_none())
                .any(|&part| has_contact(world, part))
    }

    fn is_touched(simulation: &RapierContextSimulation, collider: &RapierColliderHandle) -> bool {
        let pairs = &simulation.narrow_phase;
        pairs
            .contact_pairs_with(collider.0)
            .any(|pair| pair.has_any_active_contact())
            || pairs
                .intersection_pairs_with(collider.0)
                .any(|(_, _, is_inside)| is_inside)
    }

    pub fn add_systems(app: &mut App) {
        app.init_resource::<Feelers>()
            .init_resource::<Restored>()
            .add_systems(
                FixedUpdate,
                feel_kinematic_bodies.in_set(bevy_sluice_core::RapierSystems::Sensors),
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
        restored: Res<'w, Restored>,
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
            if let Some(&restored) = self.restored.0.get(&element) {
                return restored;
            }
            let mut is_any = false;
            self.parts.visit(element, &mut |part| {
                if let Ok((handle, context)) = self.handles.get(part)
                    && let Ok(simulation) = self.simulations.get(context.0)
                {
                    is_any |= is_touched(simulation, handle);
                }
            });
            is_any
        }
    }

    /// By default Rapier looks only at pairs with a dynamic body, and a character is usually kinematic.
    fn feel_kinematic_bodies(
        (mut feelers, mut restored): (ResMut<Feelers>, ResMut<Restored>),
        parts: Parts,
        handles: Handles,
        mut contexts: Query<&mut RapierContextColliders>,
    ) {
        restored.0.clear();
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
