//! The fixed tick: its rate, its counter and its stages.

use std::time::Duration;

use bevy::prelude::*;

const DEFAULT_RATE_HZ: f64 = 60.0;

/// The stages of one tick, chained in this order in `FixedUpdate`.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SluiceSystems {
    /// Contacts, interactions, deaths, wetness and water levels become sensor values.
    Sense,
    /// Circuits compute, transport and dispatch.
    Logic,
    /// The sea advances.
    Forces,
    /// Rapier steps once, by exactly one tick.
    Physics,
    /// Wetmaps take paint, drip, spread and dry.
    Surfaces,
}

/// The number of the tick that is running, or between ticks of the one to come. The first is 0.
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

    use SluiceSystems::*;
    app.register_type::<SluiceTick>()
        .init_resource::<SluiceTick>()
        .configure_sets(
            FixedUpdate,
            (Sense, Logic, Forces, Physics, Surfaces).chain(),
        )
        .add_systems(FixedLast, |mut tick: ResMut<SluiceTick>| tick.0 += 1);
}
