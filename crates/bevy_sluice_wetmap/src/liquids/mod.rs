//! Liquids as data.

mod file;
mod kind;
mod name;

use std::{
    collections::BTreeMap,
    sync::{Arc, LazyLock},
};

use bevy::prelude::*;
use bevy_sluice_core::file::{Document, Problem};

pub(crate) use kind::LiquidKind;
pub use name::Liquid;

type Kinds = BTreeMap<Liquid, LiquidKind>;

/// The liquids of a `.liquids.ron` file. A [`LiquidSource`] puts them in force.
#[derive(Asset, TypePath, Clone, Debug, PartialEq)]
#[type_path = "bevy_sluice_wetmap::liquids"]
pub struct LiquidLibrary(Kinds);

/// While this is on any entity, its file's liquids can be painted, and replace built-in ones of the same name.
///
/// Of two files that name one liquid, the one whose path sorts last wins.
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice_wetmap::*};
/// fn load(mut commands: Commands, assets: Res<AssetServer>) {
///     commands.spawn(LiquidSource(assets.load("game.liquids.ron")));
/// }
/// ```
#[derive(Component, Reflect, Clone, Debug, Default, PartialEq)]
#[reflect(Component, Default, Clone)]
#[type_path = "bevy_sluice_wetmap"]
pub struct LiquidSource(pub Handle<LiquidLibrary>);

/// A [`LiquidSource`] for a level editor: the path of a `.liquids.ron` file, from the folder of the level's own file.
#[derive(Component, Reflect, Clone, Debug, Default, PartialEq, Eq)]
#[reflect(Component, Default, Clone)]
#[type_path = "bevy_sluice_wetmap"]
pub struct LiquidsPath(pub String);

impl bevy_sluice_core::FileByPath for LiquidsPath {
    type Asset = LiquidLibrary;

    fn path(&self) -> &str {
        &self.0
    }

    fn apply(mut entity: EntityWorldMut, file: Handle<LiquidLibrary>) {
        entity.insert(LiquidSource(file));
    }
}

/// Every liquid that is in force.
#[derive(Clone)]
pub(crate) struct Catalogue(Arc<Kinds>);

static BUILT_IN: LazyLock<Catalogue> = LazyLock::new(|| {
    let kinds = Document::new(
        "built_in.liquids.ron",
        include_bytes!("built_in.liquids.ron"),
    )
    .and_then(|document| file::read(&document, &Kinds::new()));
    Catalogue(Arc::new(kinds.expect("the built-in liquids are valid")))
});

impl Default for Catalogue {
    fn default() -> Self {
        BUILT_IN.clone()
    }
}

/// Whether two are the very same, which is cheap to tell.
impl PartialEq for Catalogue {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Catalogue {
    /// The built-in liquids and these. It is a new catalogue only if any liquid differs from this one's.
    pub fn revised<'a>(&self, libraries: impl Iterator<Item = &'a LiquidLibrary>) -> Self {
        let mut kinds = Kinds::clone(&BUILT_IN.0);
        kinds.extend(libraries.flat_map(|library| library.0.clone()));
        if kinds == *self.0 {
            self.clone()
        } else {
            Self(Arc::new(kinds))
        }
    }

    /// A stain whose liquid has lost its file goes on as a plain one.
    pub fn kind(&self, liquid: Liquid) -> &LiquidKind {
        self.0.get(&liquid).unwrap_or(&LiquidKind::PLAIN)
    }

    pub fn contains(&self, liquid: Liquid) -> bool {
        self.0.contains_key(&liquid)
    }

    pub fn liquids(&self) -> impl Iterator<Item = Liquid> {
        self.0.keys().copied()
    }

    pub fn check(&self, liquid: Liquid) -> Result<(), Problem> {
        if self.contains(liquid) {
            Ok(())
        } else {
            Err(Problem::unknown(
                "liquid",
                liquid.name(),
                self.0.keys().map(Liquid::name),
            ))
        }
    }
}
