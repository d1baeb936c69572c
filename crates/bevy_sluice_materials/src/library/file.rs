//! The `.surfaces.ron` format.

use std::collections::BTreeMap;

use bevy::{asset::LoadContext, prelude::*};
use bevy_sluice_core::file::{Document, FileError, Problem, RonAsset};
use serde::Deserialize;

use super::{Definition, SurfaceLibrary, catalogue::BUILT_IN, resolve};
use crate::{
    CombineMode,
    model::{Layer, MAX_VALUE, Pair},
};

const VERSION: u32 = 1;

const MAX_SURFACES: usize = 10_000;

/// For one surface, with those that it inherits.
const MAX_TAGS: usize = 64;

#[derive(Deserialize, Default)]
#[serde(rename = "SurfaceLibrary", default, deny_unknown_fields)]
struct File {
    #[serde(rename = "version")]
    _version: u32,
    surfaces: BTreeMap<String, Entry>,
    pairs: Vec<PairEntry>,
}

#[derive(Deserialize, Default)]
#[serde(rename = "Surface", default, deny_unknown_fields)]
pub(super) struct Entry {
    pub extends: Option<String>,
    friction: Option<f32>,
    static_friction: Option<f32>,
    restitution: Option<f32>,
    friction_combine: Option<CombineMode>,
    restitution_combine: Option<CombineMode>,
    rolling_resistance: Option<f32>,
    surface_velocity: Option<(f32, f32, f32)>,
    bounce_threshold: Option<f32>,
    porosity: Option<f32>,
    tags: Vec<String>,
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
}

pub(super) fn read(
    document: &Document,
    built_in: &SurfaceLibrary,
) -> Result<SurfaceLibrary, FileError> {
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

fn checked(field: &str, value: Option<f32>, most: f32) -> Result<Option<f32>, Problem> {
    value
        .map(|value| Problem::check_range(field, value, 0.0..=most).map(|()| value))
        .transpose()
}

impl Entry {
    pub(super) fn over(&self, base: &Definition) -> Result<Definition, Problem> {
        let (under, mut material) = (&base.layer, base.layer.material.unwrap_or_default());
        material.friction =
            checked("friction", self.friction, MAX_VALUE)?.unwrap_or(material.friction);
        material.restitution =
            checked("restitution", self.restitution, 1.0)?.unwrap_or(material.restitution);
        material.friction_combine = self.friction_combine.unwrap_or(material.friction_combine);
        material.restitution_combine = self
            .restitution_combine
            .unwrap_or(material.restitution_combine);
        let velocity = self.surface_velocity.map(Vec3::from);
        checked(
            "surface_velocity",
            velocity.map(|velocity| velocity.abs().max_element()),
            MAX_VALUE,
        )?;
        let layer = Layer {
            material: Some(material),
            // A new sliding friction drops the old static one, or wet wood would hold as dry wood does.
            static_friction: checked("static_friction", self.static_friction, MAX_VALUE)?
                .or(under.static_friction.filter(|_| self.friction.is_none())),
            rolling_resistance: checked("rolling_resistance", self.rolling_resistance, MAX_VALUE)?
                .or(under.rolling_resistance),
            velocity: velocity.or(under.velocity),
            bounce_threshold: checked("bounce_threshold", self.bounce_threshold, MAX_VALUE)?
                .or(under.bounce_threshold),
        };

        let mut tags: Vec<_> = base
            .tags
            .iter()
            .cloned()
            .chain(self.tags.iter().map(|tag| tag.as_str().into()))
            .collect();
        tags.sort_unstable();
        tags.dedup();
        if tags.len() > MAX_TAGS {
            return Err(Problem::new(format!(
                "it has {} tags with those that it inherits, and the limit is {MAX_TAGS}",
                tags.len()
            ))
            .within("tags"));
        }
        Ok(Definition {
            porosity: checked("porosity", self.porosity, 1.0)?.or(base.porosity),
            layer,
            tags: if self.tags.is_empty() {
                base.tags.clone()
            } else {
                tags.into()
            },
        })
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
