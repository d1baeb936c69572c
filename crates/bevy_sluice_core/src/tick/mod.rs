//! The fixed tick: its rate, its counter and its stages.

mod frame_lag;
mod messages;
mod timeline;

use std::time::Duration;

use bevy::{
    ecs::schedule::{InternedScheduleLabel, ScheduleLabel},
    prelude::*,
};

use crate::{
    SluiceAppExt, SluiceCorePlugin,
    physics::{EngineKind, chosen_engine},
};

pub use frame_lag::FrameLag;
pub(crate) use messages::MessageLog;
pub use messages::{TickMessage, TickMessages, TickWriter};
pub(crate) use timeline::Epoch;
pub use timeline::{Timeline, sluice_replaying};

const DEFAULT_RATE_HZ: f64 = 60.0;

/// Chooses the tick's rate, schedule and physics engine. Add it before any other plugin of the family.
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice_core::*};
/// let mut app = App::new();
/// app.add_plugins(TickPlugin::default().with_rate(64.0));
/// assert_eq!(tick_rate(app.world().resource()), 64.0);
/// ```
#[derive(Clone, Debug, Default)]
pub struct TickPlugin {
    rate: Option<f64>,
    schedule: Option<InternedScheduleLabel>,
    engine: Option<EngineKind>,
}

impl TickPlugin {
    /// Sets `Time<Fixed>` to this many ticks a second, from 1 to 10,000.
    pub fn with_rate(mut self, ticks_per_second: f64) -> Self {
        self.rate = Some(ticks_per_second);
        self
    }

    /// Runs the tick in this schedule, and not in `FixedUpdate`. Each run of the schedule is one tick.
    pub fn in_schedule(mut self, schedule: impl ScheduleLabel) -> Self {
        self.schedule = Some(schedule.intern());
        self
    }

    /// Runs the plugins on Avian, in a build that has Rapier too.
    #[cfg(feature = "avian")]
    pub fn with_avian(mut self) -> Self {
        self.engine = Some(EngineKind::Avian);
        self
    }
}

impl Plugin for TickPlugin {
    fn build(&self, app: &mut App) {
        match self.schedule {
            Some(schedule) if !app.world().contains_resource::<SluiceTick>() => {
                app.insert_resource(TickSchedule(schedule));
            }
            Some(schedule) if schedule != app.tick_schedule() => {
                error!(
                    "the tick does not run in {schedule:?}: choose its schedule before adding any other bevy_sluice plugin"
                );
            }
            _ => {}
        }
        match (self.engine, chosen_engine(app)) {
            (Some(engine), None) => _ = app.insert_resource(engine),
            (Some(engine), Some(chosen)) if engine != chosen => {
                error!(
                    "the plugins do not run on {engine:?}: choose it before adding any other bevy_sluice plugin"
                );
            }
            _ => {}
        }
        app.add_plugins(SluiceCorePlugin);
        match self.rate {
            Some(rate) if (1.0..=10_000.0).contains(&rate) => {
                app.world_mut()
                    .resource_mut::<Time<Fixed>>()
                    .set_timestep_hz(rate);
            }
            Some(rate) => error!("the tick rate of {rate} is ignored: it is from 1 to 10,000"),
            None => {}
        }
    }

    fn is_unique(&self) -> bool {
        false
    }
}

#[derive(Resource)]
struct TickSchedule(InternedScheduleLabel);

pub(crate) fn schedule(world: &World) -> InternedScheduleLabel {
    world
        .get_resource::<TickSchedule>()
        .map_or(FixedUpdate.intern(), |chosen| chosen.0)
}

/// The whole tick. A run condition on this set pauses all simulation, and [`SluiceTick`] with it.
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice_core::*};
/// #[derive(Resource)]
/// struct InMenu;
///
/// App::new().configure_sets(FixedUpdate, SluiceTickSystems.run_if(not(resource_exists::<InMenu>)));
/// ```
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SluiceTickSystems;

/// Where the family's own systems run before and after the public stages, in this order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TickStage {
    /// The physics engine forgets what has been despawned.
    Removals,
    /// What is derived from the game's edits is brought up to date.
    Before,
    /// What only the picture has follows the simulation.
    After,
    /// The tick is over. In `FixedUpdate` that is as late as `FixedLast`, so that a game's systems all see one number.
    End,
}

/// The schedule of [`TickStage::End`].
pub(crate) fn end_schedule(world: &World) -> InternedScheduleLabel {
    Some(schedule(world))
        .filter(|&chosen| chosen != FixedUpdate.intern())
        .unwrap_or(FixedLast.intern())
}

/// The stages of one tick, chained in this order within [`SluiceTickSystems`].
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice_core::*};
/// fn steer() {}
///
/// App::new().add_systems(FixedUpdate, steer.before(SluiceSystems::Physics));
/// ```
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SluiceSystems {
    /// Contacts, interactions, deaths, wetness and water levels become sensor values.
    Sense,
    /// Circuits compute, transport and dispatch.
    Logic,
    /// The sea advances.
    Forces,
    /// The physics engine steps once, by exactly one tick.
    Physics,
    /// Wetmaps take paint, drip, spread and dry.
    Surfaces,
}

/// The number of the tick that is running, or between ticks of the one to come. The first is 0.
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice_core::*};
/// fn every_sixtieth_tick(tick: Res<SluiceTick>) -> bool {
///     tick.0.is_multiple_of(60)
/// }
/// ```
#[derive(Resource, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[reflect(Resource, Default)]
#[type_path = "bevy_sluice_core"]
pub struct SluiceTick(pub u64);

/// The tick rate, in ticks per second.
///
/// Bevy stores the step in whole nanoseconds, which at 60 Hz would lose 50 ms a month. This gives
/// back the round rate that the step was made from.
pub fn tick_rate(time: &Time<Fixed>) -> f64 {
    let step = time.timestep();
    let measured = step.as_secs_f64().recip();
    let round = (measured * 1000.0).round() / 1000.0;
    let is_same_step = round > 0.0 && Duration::from_secs_f64(round.recip()) == step;
    if is_same_step { round } else { measured }
}

pub(crate) fn build(app: &mut App) {
    let mut clock = app.world_mut().get_resource_or_init::<Time<Fixed>>();
    if clock.timestep() == Time::<Fixed>::default().timestep() {
        clock.set_timestep_hz(DEFAULT_RATE_HZ);
    }

    use {SluiceSystems::*, TickStage::*};
    let (tick, end) = (schedule(app.world()), end_schedule(app.world()));
    let stages = (
        Removals, Before, Sense, Logic, Forces, Physics, Surfaces, After, End,
    );
    app.register_type::<SluiceTick>()
        .init_resource::<SluiceTick>()
        .init_resource::<Timeline>()
        .init_resource::<FrameLag>()
        .add_snapshot_part::<Epoch>()
        .configure_sets(tick, stages.chain().in_set(SluiceTickSystems))
        .add_systems(
            tick,
            timeline::begin_tick
                .before(Removals)
                .in_set(SluiceTickSystems),
        );

    if tick == FixedUpdate.intern() {
        app.add_systems(
            end,
            (frame_lag::note_pause, timeline::end_tick)
                .chain()
                .in_set(End),
        )
        .add_systems(
            RunFixedMainLoop,
            frame_lag::follow_fixed_time.in_set(RunFixedMainLoopSystems::AfterFixedMainLoop),
        );
    } else {
        app.add_systems(
            end,
            (frame_lag::note_tick, timeline::end_tick)
                .chain()
                .in_set(End),
        )
        .add_systems(First, frame_lag::note_frame.after(bevy::time::TimeSystems));
    }
}
