//! Carries components into the network, and runs its stages.

mod compile;

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_sluice_core::{Digest, SluiceAppExt, SluiceSystems, SluiceTick, Timeline, while_any};

use crate::{
    Effect, Wiring, WiringSystems,
    debug::update_pauses,
    effects::motion::Motion,
    extension::read_sensors,
    network::{Network, UnknownNames},
    save::restore_saves,
    schedule::{WhileWired, clock},
};

/// Reads the live values of circuits. A name that does not exist gives 0.
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice_wiring::*};
/// fn is_open(signals: &Signals, door: Entity) -> bool {
///     signals.input(door, "open") > 0.0
/// }
/// ```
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

pub(crate) fn plugin(app: &mut App) {
    let schedule = app.tick_schedule();
    let compute =
        |mut network: ResMut<Network>,
         tick: Res<SluiceTick>,
         time: Res<Time<Fixed>>,
         timeline: Res<Timeline>| { network.compute(clock(&tick, &time, &timeline)) };
    let transport = |mut network: ResMut<Network>| network.transport();
    let has_edits = |edits: Res<crate::edits::Edits>| !edits.touched.is_empty();
    let is_wired = while_any::<
        Or<(
            With<Wiring>,
            With<crate::Circuit>,
            With<crate::SavedCircuit>,
            With<crate::CircuitPause>,
        )>,
    >;
    app.configure_sets(schedule, WhileWired.run_if(is_wired.or_eager(has_edits)))
        .init_resource::<Network>()
        .init_resource::<UnknownNames>()
        .add_digest("wiring", digest_elements)
        .add_systems(
            schedule,
            (
                (
                    restore_saves,
                    compile::compile_edits,
                    update_pauses,
                    read_sensors,
                )
                    .chain()
                    .in_set(SluiceSystems::Sense),
                compute.in_set(WiringSystems::Compute),
                transport.in_set(WiringSystems::Transport),
            )
                .in_set(WhileWired),
        );
}

fn digest_elements(world: &mut World, digest: &mut Digest) {
    let mut elements = world.query::<(Entity, &Wiring, &Transform, Option<&Motion>)>();
    let network = world.resource::<Network>();
    for (entity, wiring, transform, motion) in elements.iter(world) {
        let mover = wiring
            .effects()
            .any(Effect::moves)
            .then(|| (transform, motion.copied().unwrap_or_default()));
        digest.entity(world, entity, |digest| {
            network
                .inputs_of(entity)
                .for_each(|(_, value)| digest.floats(&[value]));
            // As text, since that is the one form in which equal states are alike.
            let state = ron::to_string(&(network.state(entity), mover));
            digest.bytes(state.unwrap_or_default().as_bytes());
        });
    }
}
