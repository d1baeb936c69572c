//! The `materials` section of the settings file.

use bevy::prelude::*;
use bevy_sluice_core::{SettingsSection, file::Problem};
use serde::Deserialize;

use crate::{CombineMode, CombinePriority};

#[derive(Deserialize, Default, PartialEq)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct MaterialSettings {
    priority: Option<Vec<CombineMode>>,
}

impl MaterialSettings {
    fn priority(&self) -> Result<CombinePriority, Problem> {
        self.priority
            .as_deref()
            .map_or(Ok(default()), CombinePriority::new)
    }
}

impl SettingsSection for MaterialSettings {
    const NAME: &'static str = "materials";

    fn check(&self) -> Result<(), Problem> {
        self.priority()
            .map(drop)
            .map_err(|problem| problem.within("priority"))
    }

    fn apply(&self, previous: Option<&Self>, world: &mut World) {
        // A file that has never given a ranking keeps the one that code has set.
        if self != previous.unwrap_or(&default())
            && let Ok(priority) = self.priority()
        {
            world.resource_mut::<CombinePriority>().set_if_neq(priority);
        }
    }
}
