//! The `.surfaces.ron` format.

use std::{collections::BTreeMap, sync::LazyLock};

use bevy::asset::LoadContext;
use bevy_sluice_core::file::{Document, FileError, Problem, RonAsset};
use serde::Deserialize;

use super::{
    SurfaceLibrary,
    entry::{Entry, checked},
    resolve,
};
use crate::model::{MAX_VALUE, Pair};

const VERSION: u32 = 1;

const MAX_SURFACES: usize = 10_000;

pub(super) static BUILT_IN: LazyLock<SurfaceLibrary> = LazyLock::new(|| {
    let document = Document::new(
        "built_in.surfaces.ron",
        include_bytes!("built_in.surfaces.ron"),
    );
    document
        .and_then(|document| read(&document, &SurfaceLibrary::default()))
        .expect("the built-in surfaces are valid")
});

#[derive(Deserialize, Default)]
#[serde(rename = "SurfaceLibrary", default, deny_unknown_fields)]
struct File {
    #[serde(rename = "version")]
    _version: u32,
    surfaces: BTreeMap<String, Entry>,
    pairs: Vec<PairEntry>,
}

#[derive(Deserialize)]
#[serde(rename = "Pair", deny_unknown_fields)]
struct PairEntry {
    between: (String, String),
    friction: Option<f32>,
    static_friction: Option<f32>,
    restitution: Option<f32>,
    rolling_resistance: Option<f32>,
}

impl RonAsset for SurfaceLibrary {
    const EXTENSIONS: &'static [&'static str] = &["surfaces.ron"];

    fn read(document: Document) -> Result<Self, FileError> {
        read(&document, &BUILT_IN)
    }

    fn add_labelled(&self, context: &mut LoadContext<'_>) {
        self.named()
            .for_each(|(name, surface)| _ = context.add_labeled_asset(name, surface));
    }

    fn written_out(&self) -> Option<String> {
        let entry = |(name, definition)| (name, Entry::of(definition));
        let surfaces: BTreeMap<_, _> = self.surfaces.iter().map(entry).collect();
        Some(format!("(surfaces: {})", ron::to_string(&surfaces).ok()?))
    }
}

fn read(document: &Document, built_in: &SurfaceLibrary) -> Result<SurfaceLibrary, FileError> {
    document.version(VERSION)?;
    document
        .parse::<File>()?
        .into_library(built_in)
        .map_err(|problem| document.error(problem))
}

impl File {
    fn into_library(self, built_in: &SurfaceLibrary) -> Result<SurfaceLibrary, Problem> {
        if self.surfaces.len() > MAX_SURFACES {
            return Err(Problem::new(format!(
                "there are {} surfaces, and the limit is {MAX_SURFACES}",
                self.surfaces.len()
            ))
            .on_key()
            .within("surfaces"));
        }
        let surfaces = resolve::definitions(&self.surfaces, &built_in.surfaces)
            .map_err(|problem| problem.within("surfaces"))?;
        let mut library = SurfaceLibrary {
            surfaces,
            pairs: BTreeMap::new(),
        };
        for (index, entry) in self.pairs.into_iter().enumerate() {
            entry
                .add_to(&mut library, built_in)
                .map_err(|problem| problem.within(index).within("pairs"))?;
        }
        Ok(library)
    }
}

impl PairEntry {
    fn add_to(
        self,
        library: &mut SurfaceLibrary,
        built_in: &SurfaceLibrary,
    ) -> Result<(), Problem> {
        let mut names = <[String; 2]>::from(self.between);
        for (side, name) in names
            .iter()
            .enumerate()
            .filter(|(_, name)| !library.surfaces.contains_key(*name))
        {
            if !built_in.surfaces.contains_key(name) {
                let known = library.surfaces.keys().chain(built_in.surfaces.keys());
                return Err(Problem::unknown("surface", name, known.map(String::as_str))
                    .within(side)
                    .within("between"));
            }
        }
        let pair = Pair {
            friction: checked("friction", self.friction, MAX_VALUE)?,
            static_friction: checked("static_friction", self.static_friction, MAX_VALUE)?,
            restitution: checked("restitution", self.restitution, 1.0)?,
            rolling_resistance: checked("rolling_resistance", self.rolling_resistance, MAX_VALUE)?,
        };
        names.sort_unstable();
        if library.pairs.contains_key(&names) {
            return Err(Problem::new(format!(
                "the pair of `{}` and `{}` is given twice",
                names[0], names[1]
            ))
            .within("between"));
        }
        library.pairs.insert(names, pair);
        Ok(())
    }
}
