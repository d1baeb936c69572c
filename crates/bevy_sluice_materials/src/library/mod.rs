//! Named surfaces, from RON files.

mod catalogue;
mod entry;
mod file;
mod resolve;

use std::collections::BTreeMap;

use bevy::prelude::*;

pub(crate) use catalogue::Catalogue;

use crate::model::{Definition, LibrarySurface, Pair};

/// The surfaces and pairs of a `.surfaces.ron` file. A [`SurfaceSource`] puts them in force.
#[derive(Asset, TypePath, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_sluice_materials::library"]
pub struct SurfaceLibrary {
    surfaces: BTreeMap<String, Definition>,
    /// The pairs, by two names, the lesser first.
    pairs: BTreeMap<[String; 2], Pair>,
}

/// While this is on any entity, its file's surfaces can be named, and replace built-in ones of the same name.
///
/// Of two files that name one surface or pair, the one whose path sorts last wins.
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice_materials::*};
/// fn load(mut commands: Commands, assets: Res<AssetServer>) {
///     commands.spawn(SurfaceSource(assets.load("game.surfaces.ron")));
/// }
/// ```
#[derive(Component, Reflect, Clone, Debug, Default, PartialEq)]
#[reflect(Component, Default, Clone)]
#[type_path = "bevy_sluice_materials"]
pub struct SurfaceSource(pub Handle<SurfaceLibrary>);

/// A [`SurfaceSource`] for a level editor: the path of a `.surfaces.ron` file, from the folder of the level's own file.
#[derive(Component, Reflect, Clone, Debug, Default, PartialEq, Eq)]
#[reflect(Component, Default, Clone)]
#[type_path = "bevy_sluice_materials"]
pub struct SurfacesPath(pub String);

impl bevy_sluice_core::FileByPath for SurfacesPath {
    type Asset = SurfaceLibrary;

    fn path(&self) -> &str {
        &self.0
    }

    fn apply(mut entity: EntityWorldMut, file: Handle<SurfaceLibrary>) {
        entity.insert(SurfaceSource(file));
    }
}

impl SurfaceLibrary {
    /// Each surface by its name, with the pairs that it is in.
    fn named(&self) -> impl Iterator<Item = (String, LibrarySurface)> {
        let mut pairs: BTreeMap<&str, Vec<_>> = BTreeMap::new();
        for ([one, other], &pair) in &self.pairs {
            pairs.entry(one).or_default().push((other.as_str(), pair));
            pairs.entry(other).or_default().push((one.as_str(), pair));
        }
        self.surfaces.iter().map(move |(name, definition)| {
            let pairs = pairs.remove(name.as_str()).unwrap_or_default();
            (
                name.clone(),
                LibrarySurface::new(name, definition.clone(), &pairs),
            )
        })
    }
}
