//! Touches that the game reports.

use bevy::prelude::*;

use crate::{Sensors, WiringAppExt, network::built_in};

/// While this is on an element, it counts as touched. It is how a game with no physics engine supplies touches.
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice_wiring::*};
/// fn step_on(mut commands: Commands, plate: Entity) {
///     commands.entity(plate).insert(Touched);
/// }
/// ```
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Default)]
#[type_path = "bevy_sluice_wiring"]
pub struct Touched;

pub(crate) fn plugin_without_physics(app: &mut App) {
    fn sense_touches(mut sensors: Sensors<()>, touched: Query<(), With<Touched>>) {
        sensors.read(|element, ()| touched.contains(element).into());
    }
    app.add_sensor(built_in::ON_COLLIDE, sense_touches);
}
