//! Rapier, as a member of the group.

use bevy::prelude::*;
use bevy_sluice_core::{
    RapierTickPlugin,
    physics::{EngineKind, chosen_engine, rapier::has_rapier},
};

/// The member of [`SluicePlugins`](crate::SluicePlugins) that brings Rapier, set up for the tick and for materials.
///
/// It gives way to a Rapier that the app adds itself, before or after. Disabled, it leaves the app without one:
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice::prelude::*};
/// let plugins = SluicePlugins::default().build().disable::<SluiceRapierPlugin>();
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SluiceRapierPlugin;

impl Plugin for SluiceRapierPlugin {
    fn build(&self, app: &mut App) {
        #[cfg(feature = "_materials")]
        let rapier = RapierTickPlugin::<crate::materials::MaterialHooks>::default();
        #[cfg(not(feature = "_materials"))]
        let rapier: RapierTickPlugin = default();
        if !has_rapier(app) && chosen_engine(app) != Some(EngineKind::Avian) {
            app.add_plugins(rapier);
        }
    }
}
