//! Rapier, as a member of the group.

use bevy::prelude::*;
use bevy_sluice_core::RapierTickPlugin;

/// The member of [`SluicePlugins`](crate::SluicePlugins) that brings Rapier, set up for the tick and for materials.
///
/// An app that adds Rapier itself disables it:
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
        #[cfg(feature = "materials")]
        let rapier = RapierTickPlugin::<crate::materials::MaterialHooks>::default();
        #[cfg(not(feature = "materials"))]
        let rapier: RapierTickPlugin = default();
        app.add_plugins(rapier);
    }
}
