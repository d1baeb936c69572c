//! Every surface that is in force.

use std::collections::BTreeMap;

use bevy_sluice_core::file::Problem;

use super::{SurfaceLibrary, file::BUILT_IN};
use crate::model::LibrarySurface;

pub(crate) struct Catalogue(BTreeMap<String, LibrarySurface>);

impl Default for Catalogue {
    fn default() -> Self {
        Self::new(std::iter::empty())
    }
}

impl Catalogue {
    /// The built-in surfaces, and then these in rising rank.
    pub fn new<'a>(libraries: impl Iterator<Item = &'a SurfaceLibrary>) -> Self {
        let mut all = BUILT_IN.clone();
        for library in libraries {
            all.surfaces.extend(library.surfaces.clone());
            all.pairs.extend(library.pairs.clone());
        }
        Self(all.named().collect())
    }

    pub fn get(&self, name: &str) -> Option<&LibrarySurface> {
        self.0.get(name)
    }

    pub fn surfaces(&self) -> impl Iterator<Item = &LibrarySurface> {
        self.0.values()
    }

    pub fn unknown(&self, name: &str) -> Problem {
        Problem::unknown("surface", name, self.0.keys().map(String::as_str))
    }
}
