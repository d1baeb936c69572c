//! The built-in sensors.

mod events;
pub(crate) mod touch;

use bevy::prelude::*;

pub use events::{Death, Interact};
pub use touch::Touched;

pub(crate) fn plugin(app: &mut App) {
    app.register_type::<Touched>().add_plugins(events::plugin);
}
