//! Carries components and events into the network, and runs its stages.

mod compile;
mod events;
mod touch;

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_sluice_core::{Digest, SluiceAppExt, SluiceSystems, SluiceTick, tick_rate};

use crate::{
    Wiring, WiringSystems,
    network::{Clock, Network},
};
pub use events::{Death, Interact};
pub use touch::Touched;

/// Reads the live values of circuits. A name that does not exist gives 0.
#[derive(SystemParam)]
pub struct Signals<'w> {
    network: Res<'w, Network>,
}

impl Signals<'_> {
    /// An output, as the last Compute gave it.
    pub fn output(&self, element: Entity, name: &str) -> f32 {
        self.network.output(element, name)
    }

    /// An input, as the last Transport left it.
    pub fn input(&self, element: Entity, name: &str) -> f32 {
        self.network.input(element, name)
    }
}

#[derive(SystemParam)]
pub(crate) struct TickClock<'w> {
    tick: Res<'w, SluiceTick>,
    time: Res<'w, Time<Fixed>>,
}

impl TickClock<'_> {
    pub fn now(&self) -> Clock {
        Clock {
            tick: self.tick.0,
            rate: tick_rate(&self.time),
        }
    }
}

pub(crate) fn plugin(app: &mut App) {
    let compute = |mut network: ResMut<Network>, clock: TickClock| network.compute(clock.now());
    let transport = |mut network: ResMut<Network>| network.transport();
    app.init_resource::<Network>()
        .init_resource::<compile::Removed>()
        .init_resource::<events::Inbox>()
        .add_digest("wiring", digest_elements)
        .add_observer(compile::note_removal)
        .add_observer(events::take_interaction)
        .add_observer(events::take_death)
        .add_systems(
            FixedUpdate,
            (
                (
                    compile::compile_edits,
                    events::sense_interactions,
                    events::sense_deaths,
                    touch::sense_touches,
                )
                    .chain()
                    .in_set(SluiceSystems::Sense),
                compute.in_set(WiringSystems::Compute),
                transport.in_set(WiringSystems::Transport),
            ),
        );
    #[cfg(feature = "rapier")]
    touch::add_rapier_systems(app);
}

fn digest_elements(world: &mut World, digest: &mut Digest) {
    let mut elements = world.query_filtered::<Entity, With<Wiring>>();
    let network = world.resource::<Network>();
    for entity in elements.iter(world) {
        digest.entity(world, entity, |digest| {
            network
                .values(entity)
                .for_each(|value| digest.floats(&[value]));
        });
    }
}
