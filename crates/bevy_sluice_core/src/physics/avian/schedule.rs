//! Puts the plugins' stages round Avian's step, in whichever schedule that is.

use std::time::Duration;

use avian3d::{physics_transform::PhysicsTransformSystems, prelude::*};
use bevy::{ecs::schedule::ScheduleLabel, prelude::*};

use super::{movers, origin, restart, retirement, shots, sleep};
use crate::{
    InterpolationSystems, SluiceSystems, Timeline,
    hierarchy::propagate,
    physics::{
        PhysicsEditSystems, PhysicsStage, PhysicsStep, RequestsIgnored,
        stages::{
            FindEngine, check_schedule, is_fixed_schedule, note_intake, place_stage_systems,
            schedule_with,
        },
    },
    tick,
};

/// Our own systems, between Avian's sets and the plugins' stages.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Gap {
    Start,
    Prepared,
    BeforeStep,
    AfterStep,
    WrittenBack,
}

/// The app's clock, while Avian has one that has advanced by a tick.
#[derive(Resource, Default)]
struct OwnClock(Option<Time>);

pub(super) fn build(app: &mut App) {
    app.init_resource::<OwnClock>()
        .init_resource::<movers::Moves>()
        .add_systems(FindEngine, place_stages);
}

fn place_stages(world: &mut World) {
    let Some(label) = schedule_with(world, PhysicsSystems::StepSimulation) else {
        if world.contains_resource::<RequestsIgnored>() {
            warn!(
                "there is no physics engine, so nothing falls, floats or is touched: add `PhysicsPlugins`, or do not disable `SluiceAvianPlugin`"
            );
        }
        return;
    };
    let is_in_tick = label == tick::schedule(world);
    let is_fixed = is_in_tick || is_fixed_schedule(world, label);
    check_schedule(world, "Avian", label, is_fixed, "PhysicsPlugins::new");
    let follows_tick =
        label == FixedPostUpdate.intern() && tick::schedule(world) == FixedUpdate.intern();
    retirement::observe(world);
    sleep::install(world);
    let mut schedules = world.resource_mut::<Schedules>();
    let schedule = schedules.entry(label);
    let stages = || {
        use {Gap::*, PhysicsStage::*, PhysicsSystems::*};
        let before = (
            Start,
            PhysicsEditSystems,
            First,
            Prepare,
            Prepared,
            Materials,
            Sensors,
            Forces,
            BeforeStep,
        );
        let after = (
            AfterStep,
            Writeback,
            WrittenBack,
            Last,
            Results,
            SpatialQuerySystems,
        );
        (before.chain(), StepSimulation, after.chain()).chain()
    };
    match is_in_tick {
        true => schedule.configure_sets(stages().in_set(SluiceSystems::Physics)),
        false => schedule.configure_sets((
            stages(),
            PhysicsStage::Results
                .before(InterpolationSystems)
                .before(TransformSystems::Propagate),
        )),
    };
    // A run condition that holds the tick holds Avian's default schedule too.
    if follows_tick {
        schedule.configure_sets(stages().run_if(|timeline: Res<Timeline>| timeline.is_ticking));
    }
    let measure =
        move |mut step: ResMut<PhysicsStep>,
              clocks: (Res<Time>, Res<Time<Fixed>>, Res<Time<Physics>>)| {
            let delta = if is_fixed {
                clocks.1.timestep()
            } else {
                clocks.0.delta()
            };
            step.seconds = step_length(delta, &clocks.2);
        };
    // A rollback schedule refuses systems that have no order, and some of Avian's have none.
    schedule
        .configure_sets((
            PhysicsSystems::Prepare.ambiguous_with(PhysicsSystems::Prepare),
            movers::StartMoves
                .after(PhysicsTransformSystems::Propagate)
                .before(PhysicsTransformSystems::TransformToPosition)
                .in_set(PhysicsSystems::Prepare),
        ))
        .add_systems((
            (measure, origin::hide_shift).chain().in_set(Gap::Start),
            sleep::wake_sleepers.in_set(Gap::BeforeStep),
            (
                origin::show_shift,
                restart::restart.run_if(resource_exists::<restart::Restart>),
                shots::sweep_first_step,
                note_intake,
            )
                .chain()
                .in_set(Gap::Prepared),
            (movers::end_moves, propagate())
                .chain()
                .in_set(Gap::WrittenBack),
        ));
    if is_fixed {
        schedule.add_systems((
            lend_clock.in_set(Gap::BeforeStep),
            take_back_clock.in_set(Gap::AfterStep),
        ));
    }
    place_stage_systems(world, label);
}

fn step_length(delta: Duration, clock: &Time<Physics>) -> f32 {
    match clock.is_paused() {
        true => 0.0,
        false => delta.mul_f64(clock.relative_speed_f64()).as_secs_f32(),
    }
}

/// Avian steps by the delta of `Time`, which is a frame's when a game replays ticks by hand.
fn lend_clock(mut time: ResMut<Time>, fixed: Res<Time<Fixed>>, mut own: ResMut<OwnClock>) {
    if time.delta() != fixed.timestep() {
        own.0 = Some(*time);
        time.advance_by(fixed.timestep());
    }
}

fn take_back_clock(mut time: ResMut<Time>, mut own: ResMut<OwnClock>) {
    if let Some(own) = own.0.take() {
        *time = own;
    }
}
