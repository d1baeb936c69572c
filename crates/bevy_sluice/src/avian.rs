//! Avian, as a member of the group.

use bevy::prelude::*;
use bevy_sluice_core::physics::avian::Avian;

/// The member of [`SluicePlugins`](crate::SluicePlugins) that brings Avian on the tick, if Avian is the app's engine.
///
/// It gives way to `PhysicsPlugins` that the app adds itself, before or after. Disabled, it leaves the app without any:
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice::prelude::*};
/// let plugins = SluicePlugins::default().with_avian().build().disable::<SluiceAvianPlugin>();
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SluiceAvianPlugin;

impl Plugin for SluiceAvianPlugin {
    fn build(&self, app: &mut App) {
        Avian::bring(app);
    }
}
