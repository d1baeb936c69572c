//! Tells an app that has added Rapier without our hooks.

use bevy::prelude::*;
use bevy_sluice_core::physics::PhysicsStep;

#[derive(Resource)]
struct HooksInstalled;

/// A local of the hooks. It is made when the system that steps Rapier is, and only if that has our hooks.
pub(crate) struct HooksMarker;

impl FromWorld for HooksMarker {
    fn from_world(world: &mut World) -> Self {
        world.insert_resource(HooksInstalled);
        Self
    }
}

pub(super) fn check_hooks(world: &mut World) {
    let Some(schedule) = world.resource::<PhysicsStep>().schedule else {
        return;
    };
    // No tick has run yet. A schedule that cannot be built says so itself when one does.
    let built = world.try_schedule_scope(schedule, |world, schedule| {
        schedule.initialize(world).is_ok()
    });
    if matches!(built, Ok(true)) && !world.contains_resource::<HooksInstalled>() {
        error!(
            "Rapier was added without bevy_sluice's hooks, so pairs, static friction, conveyors, surface maps, modifiers, impacts and the ranking of modes do nothing to rigid bodies. \
             In place of your `RapierPhysicsPlugin`, add `RapierTickPlugin::<MaterialHooks>::default()`, or with hooks of your own as `RapierTickPlugin::<MaterialHooks<MyHooks>>::default()`."
        );
    }
}
