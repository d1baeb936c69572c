//! The built-in effects.

pub(crate) mod light;
mod messages;
pub(crate) mod motion;

use bevy::prelude::*;
use bevy_sluice_core::SluiceAppExt;

use crate::{Firings, WiringAppExt, WiringSystems, extension::dispatch, network::built_in};
pub use messages::{CircuitEvent, ProjectileFired, SetBlockCollidability};

pub(crate) fn plugin(app: &mut App) {
    let schedule = app.tick_schedule();
    app.add_tick_message::<CircuitEvent>()
        .add_tick_message::<ProjectileFired>()
        .add_plugins(bevy_sluice_core::interpolate_with::<motion::Motion>)
        .add_message::<SetBlockCollidability>()
        .add_effect(built_in::SET_LIGHT, ["r", "g", "b"], light::set_lights)
        .add_effect(built_in::SET_VISIBLE, ["value"], set_visible)
        .add_effect(built_in::MOVE_TO, [], motion::start_moves)
        .add_effect(built_in::TURN_TO, [], motion::start_turns)
        .add_effect(built_in::SET_BLOCK, [], messages::request_blocks)
        .add_effect(built_in::SPAWN_PROJECTILE, [], messages::fire)
        .add_effect(built_in::SEND, ["value"], messages::send)
        .add_observer(light::release_light)
        .add_observer(motion::stop)
        .add_observer(motion::shift)
        .add_systems(
            schedule,
            (dispatch, motion::advance)
                .chain()
                .in_set(WiringSystems::Dispatch)
                .in_set(crate::schedule::WhileWired),
        );
}

fn set_visible(firings: Firings<(), 1>, mut commands: Commands, mut shown: Query<&mut Visibility>) {
    for firing in firings.iter() {
        let wanted = if firing.values[0] > 0.0 {
            Visibility::Inherited
        } else {
            Visibility::Hidden
        };
        match shown.get_mut(firing.element) {
            Ok(mut visibility) => drop(visibility.set_if_neq(wanted)),
            Err(_) => drop(commands.entity(firing.element).try_insert(wanted)),
        }
    }
}
