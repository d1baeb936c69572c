//! The `materials` section of the settings file.

use bevy::prelude::*;
use bevy_sluice_core::{SettingsSection, file::Problem};
use serde::Deserialize;

use crate::{CombineMode, CombinePriority};

#[derive(Deserialize, PartialEq)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct MaterialSettings {
    priority: Vec<CombineMode>,
}

impl Default for MaterialSettings {
    fn default() -> Self {
        Self {
            priority: CombinePriority::DEFAULT.into(),
        }
    }
}

impl SettingsSection for MaterialSettings {
    const NAME: &'static str = "materials";

    fn check(&self) -> Result<(), Problem> {
        match CombinePriority::new(&self.priority) {
            Ok(_) => Ok(()),
            Err(problem) => Err(problem.within("priority")),
        }
    }

    fn apply(&self, _: Option<&Self>, world: &mut World) {
        if let Ok(priority) = CombinePriority::new(&self.priority) {
            world.resource_mut::<CombinePriority>().set_if_neq(priority);
        }
    }
}
