//! Wakes bodies where Avian would not, and has them fall asleep in an order that repeats.

use avian3d::{
    dynamics::solver::islands::{BodyIslandNode, PhysicsIslands},
    prelude::*,
};
use bevy::{ecs::system::SystemParam, prelude::*};

use crate::checkpoint::Retired;

/// Wakes bodies for the coming step, and keeps them awake for a while.
#[derive(SystemParam)]
pub struct Waker<'w, 's> {
    sleepers: ResMut<'w, Sleepers>,
    timers: Query<'w, 's, (&'static mut SleepTimer, Has<Sleeping>)>,
}

impl Waker<'_, '_> {
    /// It does nothing to a static body.
    pub fn wake(&mut self, body: Entity) {
        match self.timers.get_mut(body) {
            Ok((_, true)) => self.sleepers.0.push(body),
            Ok((mut timer, false)) => _ = timer.set_if_neq(SleepTimer(0.0)),
            Err(_) => {}
        }
    }

    /// Leaves a body that is awake to fall asleep when it would have.
    pub fn wake_sleeper(&mut self, body: Entity) {
        if self.timers.get(body).is_ok_and(|(_, is_asleep)| is_asleep) {
            self.wake(body);
        }
    }

    /// Wakes both bodies of each pair that a collider pushes on.
    pub fn wake_touching(&mut self, graph: &ContactGraph, collider: Entity) {
        let pairs = graph
            .contact_pairs_with(collider)
            .filter(|pair| pair.is_touching() && pair.generates_constraints());
        pairs
            .flat_map(|pair| [pair.body1, pair.body2])
            .flatten()
            .for_each(|body| self.wake(body));
    }
}

/// The bodies that are to be woken. Avian's results depend on the order of that, and a query's order does not repeat.
#[derive(Resource, Clone, Default)]
pub struct Sleepers(Vec<Entity>);

pub(super) fn wake_sleepers(
    mut commands: Commands,
    mut sleepers: ResMut<Sleepers>,
    nodes: Query<&BodyIslandNode>,
) {
    if !sleepers.0.is_empty() {
        let mut islands: Vec<_> = nodes
            .iter_many(sleepers.0.drain(..))
            .map(|node| node.island_id())
            .collect();
        islands.sort_unstable();
        commands.queue(WakeIslands(islands));
    }
}

pub(super) fn install(world: &mut World) {
    world.add_observer(wake_those_on::<Discard, Collider>);
    world.add_observer(wake_those_on::<Discard, RigidBody>);
    world.add_observer(wake_those_on::<Add, Retired>);
    let settle = settle_split
        .after(PhysicsStepSystems::Sleeping)
        .before(PhysicsStepSystems::Finalize);
    world
        .resource_mut::<Schedules>()
        .add_systems(PhysicsSchedule, settle.ambiguous_with_all());
}

/// Avian leaves bodies asleep in the air when the static collider under them goes.
fn wake_those_on<E: EntityEvent, C: Component>(
    going: On<E, C>,
    (owners, bodies, parts): (
        Query<&ColliderOf>,
        Query<&RigidBody>,
        Query<&RigidBodyColliders>,
    ),
    graph: Res<ContactGraph>,
    mut waker: Waker,
) {
    let entity = going.event_target();
    for collider in parts.get(entity).into_iter().flatten().chain([entity]) {
        if owners
            .get(collider)
            .is_ok_and(|owner| bodies.get(owner.body).is_ok_and(RigidBody::is_static))
        {
            waker.wake_touching(&graph, collider);
        }
    }
}

/// Avian splits one island a step, that of the body which has been still for longest. It breaks a tie by the order of a
/// query, which a rollback changes.
fn settle_split(
    islands: Option<ResMut<PhysicsIslands>>,
    bodies: Query<(&SleepTimer, &BodyIslandNode), (Without<Sleeping>, Without<SleepingDisabled>)>,
) {
    let Some(mut islands) = islands.filter(|islands| islands.split_candidate_sleep_timer > 0.0)
    else {
        return;
    };
    let tied = bodies
        .iter()
        .filter(|(timer, _)| timer.0 == islands.split_candidate_sleep_timer);
    let can_split = |&id: &_| {
        islands
            .get(id)
            .is_some_and(|island| island.constraints_removed() > 0)
    };
    let first = tied
        .map(|(_, node)| node.island_id())
        .filter(can_split)
        .min();
    islands.split_candidate = first.or(islands.split_candidate);
}
