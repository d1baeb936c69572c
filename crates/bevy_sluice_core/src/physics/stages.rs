//! Puts the plugins' systems in the schedule that the engine steps in, which is known only at start-up.

#![cfg_attr(not(any(feature = "avian", feature = "rapier")), allow(dead_code))]

use bevy::{
    app::{FixedMainScheduleOrder, MainScheduleOrder},
    ecs::{
        schedule::{InternedScheduleLabel, NodeId, ScheduleLabel, graph::Direction},
        system::SystemChangeTick,
    },
    prelude::*,
};

use super::PhysicsStep;
use crate::tick;

/// Runs before every other start-up schedule, when all plugins have been added.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct FindEngine;

#[derive(Resource, Default)]
struct StageSystems(Vec<fn(&mut Schedule)>);

pub(super) fn build(app: &mut App) {
    let mut order = app.world_mut().get_resource_or_init::<MainScheduleOrder>();
    order.startup_labels.insert(0, FindEngine.intern());
}

/// Has `add` put systems in the schedule that the engine steps in.
pub fn add_stage_systems(app: &mut App, add: fn(&mut Schedule)) {
    app.world_mut()
        .get_resource_or_init::<StageSystems>()
        .0
        .push(add);
}

pub(super) fn place_stage_systems(world: &mut World, label: InternedScheduleLabel) {
    world.resource_mut::<PhysicsStep>().schedule = Some(label);
    let StageSystems(adders) = world.remove_resource().unwrap_or_default();
    let mut schedules = world.resource_mut::<Schedules>();
    adders
        .into_iter()
        .for_each(|add| add(schedules.entry(label)));
}

/// The schedule that has systems in this set. A system may be ordered against it in one where it is empty.
pub(super) fn schedule_with(world: &World, set: impl SystemSet) -> Option<InternedScheduleLabel> {
    let is_filled = |schedule: &&Schedule| {
        let graph = schedule.graph();
        graph.system_sets.get_key(set.intern()).is_some_and(|set| {
            let mut members = graph
                .hierarchy()
                .graph()
                .neighbors_directed(NodeId::Set(set), Direction::Outgoing);
            members.next().is_some()
        })
    };
    let schedules = world.resource::<Schedules>().iter();
    schedules
        .map(|(_, schedule)| schedule)
        .find(is_filled)
        .map(Schedule::label)
}

pub(super) fn is_fixed_schedule(world: &World, label: InternedScheduleLabel) -> bool {
    world
        .get_resource::<FixedMainScheduleOrder>()
        .is_some_and(|order| order.labels.contains(&label))
}

/// Says what is lost where the engine does not step with the tick. `call` is what takes the engine's schedule.
pub(super) fn check_schedule(
    world: &World,
    engine: &str,
    label: InternedScheduleLabel,
    repeats: bool,
    call: &str,
) {
    let tick = tick::schedule(world);
    if label != tick && !is_fixed_schedule(world, tick) {
        error!(
            "{engine} steps in {label:?} and the tick runs in {tick:?}, so a rollback leaves its bodies behind: write `{call}({tick:?})`"
        );
    } else if !repeats {
        info!(
            "{engine} steps in {label:?} and not on the tick, so runs with rigid bodies do not repeat exactly"
        );
    }
}

pub(super) fn note_intake(mut step: ResMut<PhysicsStep>, ticks: SystemChangeTick) {
    step.taken_in = ticks.this_run();
}
