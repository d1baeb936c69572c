//! Every surface that is in force.

use std::{
    collections::BTreeMap,
    sync::{Arc, LazyLock},
};

use bevy_sluice_core::{
    Digest,
    file::{Document, Problem},
};

use super::{LibrarySurface, Named, SurfaceLibrary, file};

pub(super) static BUILT_IN: LazyLock<SurfaceLibrary> = LazyLock::new(|| {
    let document = Document::new(
        "built_in.surfaces.ron",
        include_bytes!("built_in.surfaces.ron"),
    );
    document
        .and_then(|document| file::read(&document, &SurfaceLibrary::default()))
        .expect("the built-in surfaces are valid")
});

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

impl SurfaceLibrary {
    pub(super) fn named(&self) -> impl Iterator<Item = (String, LibrarySurface)> {
        let key = |name: &str| Digest::of(name.as_bytes());
        let mut pairs: BTreeMap<&str, BTreeMap<_, _>> = BTreeMap::new();
        for ([one, other], &pair) in &self.pairs {
            pairs.entry(one).or_default().insert(key(other), pair);
            pairs.entry(other).or_default().insert(key(one), pair);
        }
        self.surfaces.iter().map(move |(name, definition)| {
            let pairs = pairs.remove(name.as_str()).into_iter().flatten().collect();
            (
                name.clone(),
                LibrarySurface(Arc::new(Named {
                    name: name.clone(),
                    key: key(name),
                    definition: definition.clone(),
                    pairs,
                })),
            )
        })
    }
}
