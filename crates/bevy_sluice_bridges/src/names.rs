//! Warns of a sensor that waits for a name which nothing has.

use std::collections::BTreeSet;

use bevy::{ecs::system::SystemParam, platform::collections::HashSet, prelude::*};
use bevy_sluice_core::{Loading, WarnOnce, file::Problem};

#[derive(SystemParam)]
pub(crate) struct NameCheck<'w, 's> {
    pub commands: Commands<'w, 's>,
    loading: Loading<'w>,
    /// The names that were found, so that a sound sensor costs one look-up.
    found: Local<'s, HashSet<String>>,
}

impl NameCheck<'_, '_> {
    /// `kind` is what `name` should be the name of, and `all` lists every such name.
    pub fn check(
        &mut self,
        element: Entity,
        sensor: &str,
        kind: &str,
        name: &str,
        all: impl Iterator<Item = impl Into<String>>,
    ) {
        if !self.loading.is_done() || self.found.contains(name) {
            return;
        }
        let all: BTreeSet<String> = all.map(Into::into).collect();
        if all.contains(name) {
            self.found.insert(name.to_owned());
        } else {
            let problem = Problem::unknown(kind, name, all.iter().map(String::as_str));
            self.commands
                .warn_once(element, format!("its {sensor} sensor gives 0: {problem}"));
        }
    }
}
