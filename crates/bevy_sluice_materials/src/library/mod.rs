//! Named surfaces, from RON files.

mod catalogue;
mod file;
mod resolve;

use std::{collections::BTreeMap, sync::Arc};

use bevy::prelude::*;

pub(crate) use catalogue::Catalogue;

use crate::model::{Layer, Pair};

/// The surfaces and pairs of a `.surfaces.ron` file. A [`SurfaceSource`] puts them in force.
#[derive(Asset, TypePath, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_sluice_materials::library"]
pub struct SurfaceLibrary {
    surfaces: BTreeMap<String, Definition>,
    /// By two names, the lesser first.
    pairs: BTreeMap<[String; 2], Pair>,
}

/// While this is on any entity, its file's surfaces can be named, and replace built-in ones of the same name.
///
/// Of two files that name one surface or pair, the one whose path sorts last wins.
#[derive(Component, Reflect, Clone, Debug, Default, PartialEq)]
#[reflect(Component, Default, Clone)]
#[type_path = "bevy_sluice_materials"]
pub struct SurfaceSource(pub Handle<SurfaceLibrary>);

#[derive(Clone, Debug, Default, PartialEq)]
struct Definition {
    layer: Layer,
    porosity: Option<f32>,
    /// Sorted. A surface that adds none shares its parent's.
    tags: Arc<[Arc<str>]>,
}

/// One surface of the library. Its clones are cheap.
///
/// As an asset it is `game.surfaces.ron#name`, and its handle makes a [`Surface`](crate::Surface).
#[derive(Asset, TypePath, Clone, PartialEq)]
#[type_path = "bevy_sluice_materials::library"]
pub struct LibrarySurface(Arc<Named>);

#[derive(PartialEq)]
struct Named {
    name: String,
    /// A digest of the name, which is quicker to compare.
    key: u64,
    definition: Definition,
    /// By the other surface's key, sorted.
    pairs: Vec<(u64, Pair)>,
}

impl LibrarySurface {
    /// Its name in its file.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// Its own tags and those of the surfaces that it extends, sorted.
    pub fn tags(&self) -> impl Iterator<Item = &str> {
        self.0.definition.tags.iter().map(|tag| &**tag)
    }

    /// Whether it has this tag.
    pub fn has_tag(&self, tag: &str) -> bool {
        self.tags().any(|own| own == tag)
    }

    /// How much liquid it soaks up, from 0 to 1, if its file says. A wetmap on it takes this as its absorbency.
    pub fn porosity(&self) -> Option<f32> {
        self.0.definition.porosity
    }

    pub(crate) fn layer(&self) -> &Layer {
        &self.0.definition.layer
    }

    pub(crate) fn pairs(&self) -> impl Iterator<Item = &Pair> {
        self.0.pairs.iter().map(|(_, pair)| pair)
    }

    pub(crate) fn pair_with(&self, other: &Self) -> Option<&Pair> {
        let index = self
            .0
            .pairs
            .binary_search_by_key(&other.0.key, |&(key, _)| key)
            .ok()?;
        Some(&self.0.pairs[index].1)
    }
}

impl std::fmt::Debug for LibrarySurface {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "LibrarySurface({:?})", self.name())
    }
}
