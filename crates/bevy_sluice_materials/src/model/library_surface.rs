//! One named surface, with all that it inherits.

use std::sync::Arc;

use bevy::prelude::*;
use bevy_sluice_core::Digest;

use super::{Layer, Pair};

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Definition {
    pub layer: Layer,
    pub porosity: Option<f32>,
    /// The tags, sorted. A surface that adds none shares its parent's.
    pub tags: Arc<[Arc<str>]>,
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
    /// Its pairs, sorted by the other surface's key.
    pairs: Vec<(u64, Pair)>,
}

impl LibrarySurface {
    /// `pairs` has the name of the other surface of each.
    pub(crate) fn new(name: &str, definition: Definition, pairs: &[(&str, Pair)]) -> Self {
        let key = |name: &str| Digest::of(name.as_bytes());
        let mut pairs: Vec<_> = pairs
            .iter()
            .map(|&(other, pair)| (key(other), pair))
            .collect();
        pairs.sort_by_key(|&(key, _)| key);
        pairs.dedup_by_key(|&mut (key, _)| key);
        Self(Arc::new(Named {
            name: name.to_owned(),
            key: key(name),
            definition,
            pairs,
        }))
    }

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
