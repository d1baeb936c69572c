//! Builds Rapier's worlds anew after a snapshot, so that nothing of an app's past decides its future.

use bevy::{ecs::entity::EntityHashMap, prelude::*};
use bevy_rapier3d::{
    plugin::systems::apply_scale,
    prelude::*,
    rapier::prelude::{ActiveEvents as Events, CollisionEventFlags},
};

use super::{
    ContactGraph,
    arrivals::admit_now,
    context::{Context, Handles, HasHandle},
};
use crate::hierarchy::propagate_now;

/// It is `Some` until the step after a snapshot, and says which bodies the snapshot has asleep or awake.
///
/// It waits so long because circuits put back what they move only on the tick.
#[derive(Resource, Clone, Default)]
pub(super) struct Restart(pub Option<EntityHashMap<bool>>);

pub(super) fn restart(world: &mut World) {
    let sleep = world.resource_mut::<Restart>().0.take().unwrap_or_default();
    propagate_now(world);
    // An app that has not ticked yet has shapes that are still to be scaled.
    admit_now(world);
    _ = world.run_system_cached(apply_scale);

    let mut old = EntityHashMap::new();
    for context in world
        .query_filtered::<Entity, With<RapierContextSimulation>>()
        .iter(world)
        .collect::<Vec<_>>()
    {
        let ended = end_collisions(world.entity(context));
        world.write_message_batch(ended);
        old.extend(
            world
                .entity_mut(context)
                .get_mut::<RapierRigidBodySet>()
                .map(|mut set| (context, std::mem::take(&mut *set))),
        );
        Context::default().put_in(world.entity_mut(context));
    }
    for entity in world
        .query_filtered::<Entity, HasHandle>()
        .iter(world)
        .collect::<Vec<_>>()
    {
        _ = world
            .get_entity_mut(entity)
            .map(|mut entity| _ = entity.remove::<Handles>());
    }
    admit_now(world);
    _ = world.run_system_cached_with(carry_over, (old, sleep));
}

/// The next step starts them all again, and a game that counts them must stay in step.
fn end_collisions(context: EntityRef) -> Vec<CollisionEvent> {
    let Some((simulation, set)) = context
        .get::<RapierContextSimulation>()
        .zip(context.get::<RapierContextColliders>())
    else {
        return Vec::new();
    };
    let ended = ContactGraph::of(simulation)
        .touching()
        .filter_map(|[one, other]| {
            let pair = [set.colliders.get(one)?, set.colliders.get(other)?];
            let mut flags = CollisionEventFlags::empty();
            flags.set(
                CollisionEventFlags::SENSOR,
                pair.iter().any(|collider| collider.is_sensor()),
            );
            let event = CollisionEvent::Stopped(
                set.collider_entity(one)?,
                set.collider_entity(other)?,
                flags,
            );
            pair.iter()
                .any(|collider| collider.active_events().contains(Events::COLLISION_EVENTS))
                .then_some(event)
        });
    ended.collect()
}

/// Gives bodies what only the old world knew, and shows colliders to the characters, which move before the step.
fn carry_over(
    In((old, sleep)): In<(EntityHashMap<RapierRigidBodySet>, EntityHashMap<bool>)>,
    mut contexts: Query<(
        Entity,
        &mut RapierContextSimulation,
        &mut RapierRigidBodySet,
        &RapierContextColliders,
    )>,
    mut components: Query<(Has<Velocity>, Option<&mut Sleeping>)>,
) {
    for (context, simulation, mut set, colliders) in &mut contexts {
        for (_, body) in set.bodies.iter_mut() {
            let entity = Entity::from_bits(body.user_data as u64);
            let before = old
                .get(&context)
                .and_then(|old| old.bodies.get(*old.entity2body().get(&entity)?));
            let (Some(before), Ok((has_velocity, sleeping))) = (before, components.get_mut(entity))
            else {
                continue;
            };
            if !has_velocity {
                body.set_linvel(before.linvel(), false);
                body.set_angvel(before.angvel(), false);
            }
            let is_still = || {
                before.is_sleeping() && before.translation().abs_diff_eq(body.translation(), 1e-4)
            };
            let is_asleep = sleep.get(&entity).copied().unwrap_or_else(is_still);
            match is_asleep {
                true => body.sleep(),
                false => body.wake_up(true),
            }
            sleeping
                .into_iter()
                .for_each(|mut sleeping| sleeping.sleeping = is_asleep);
        }

        let simulation = simulation.into_inner();
        let parameters = simulation.integration_parameters;
        for (handle, collider) in colliders.colliders.iter_enabled() {
            simulation
                .broad_phase
                .set_aabb(&parameters, handle, collider.compute_aabb());
        }
    }
}
