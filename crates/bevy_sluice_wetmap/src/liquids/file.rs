//! The `.liquids.ron` format.

use std::collections::BTreeMap;

use bevy::math::Vec3;
use bevy_sluice_core::file::{Document, FileError, Problem, RonAsset};
use serde::{Deserialize, Serialize};

use super::{BUILT_IN, Kinds, Liquid, LiquidKind, LiquidLibrary};

const VERSION: u32 = 1;

/// A texel keeps its liquid in a byte, and the built-in ones take some of that.
const MAX_LIQUIDS: usize = 200;

#[derive(Serialize, Deserialize, Default)]
#[serde(rename = "LiquidLibrary", default, deny_unknown_fields)]
struct File {
    #[serde(rename = "version")]
    _version: u32,
    liquids: BTreeMap<String, Entry>,
}

#[derive(Serialize, Deserialize, Default)]
#[serde(rename = "Liquid", default, deny_unknown_fields)]
struct Entry {
    like: Option<String>,
    colour: Option<(f32, f32, f32)>,
    dry_colour: Option<(f32, f32, f32)>,
    opacity: Option<f32>,
    translucency: Option<f32>,
    darkening: Option<f32>,
    roughness: Option<f32>,
    dry_roughness: Option<f32>,
    clots: Option<bool>,
    speed: Option<f32>,
    cling: Option<f32>,
    drying: Option<f32>,
    evaporates: Option<bool>,
    washes: Option<f32>,
    depth: Option<f32>,
}

impl RonAsset for LiquidLibrary {
    const EXTENSIONS: &'static [&'static str] = &["liquids.ron"];

    fn read(document: Document) -> Result<Self, FileError> {
        read(&document, &BUILT_IN.0).map(Self)
    }

    fn written_out(&self) -> Option<String> {
        let entry = |(liquid, kind): (&Liquid, &LiquidKind)| {
            macro_rules! entry {
                ($($field:ident),*) => {
                    Entry { like: None, $($field: Some(kind.$field.into())),* }
                };
            }
            let entry = entry!(
                colour,
                dry_colour,
                opacity,
                translucency,
                darkening,
                roughness,
                dry_roughness,
                clots,
                speed,
                cling,
                drying,
                evaporates,
                washes,
                depth
            );
            (liquid.name().to_owned(), entry)
        };
        let liquids = self.0.iter().map(entry).collect();
        ron::to_string(&File {
            _version: VERSION,
            liquids,
        })
        .ok()
    }
}

pub(super) fn read(document: &Document, built_in: &Kinds) -> Result<Kinds, FileError> {
    document.version(VERSION)?;
    let File { liquids, .. } = document.parse()?;
    let kinds = match liquids.len() {
        count if count > MAX_LIQUIDS => Err(Problem::new(format!(
            "there are {count} liquids, and the limit is {MAX_LIQUIDS}"
        ))
        .on_key()),
        _ => liquids
            .iter()
            .map(|(name, entry)| {
                entry
                    .named(name, built_in)
                    .map_err(|problem| problem.within(name.as_str()))
            })
            .collect(),
    };
    kinds.map_err(|problem| document.error(problem.within("liquids")))
}

impl Entry {
    fn named(&self, name: &str, built_in: &Kinds) -> Result<(Liquid, LiquidKind), Problem> {
        let liquid: Liquid = name.parse().map_err(Problem::on_key)?;
        let base = match &self.like {
            None => built_in.get(&liquid).unwrap_or(&LiquidKind::PLAIN),
            Some(like) => {
                let found = like.parse().ok().and_then(|like| built_in.get(&like));
                found.ok_or_else(|| {
                    Problem::unknown("built-in liquid", like, built_in.keys().map(Liquid::name))
                        .within("like")
                })?
            }
        };
        let within = |field, value: Option<f32>, otherwise, range| {
            let value = value.unwrap_or(otherwise);
            Problem::check_range(field, value, range).map(|()| value)
        };
        let share = |field, value, otherwise| within(field, value, otherwise, 0.0..=1.0);
        let colour = |field, value: Option<(f32, f32, f32)>, otherwise| {
            let colour = value.map_or(otherwise, Vec3::from);
            colour
                .to_array()
                .into_iter()
                .try_for_each(|channel| Problem::check_range(field, channel, 0.0..=1.0))
                .map(|()| colour)
        };
        let kind = LiquidKind {
            colour: colour("colour", self.colour, base.colour)?,
            // A liquid that is only given a colour does not dry to the colour of the one it is like.
            dry_colour: colour(
                "dry_colour",
                self.dry_colour.or(self.colour),
                base.dry_colour,
            )?,
            opacity: share("opacity", self.opacity, base.opacity)?,
            translucency: share("translucency", self.translucency, base.translucency)?,
            darkening: share("darkening", self.darkening, base.darkening)?,
            roughness: share("roughness", self.roughness, base.roughness)?,
            dry_roughness: share("dry_roughness", self.dry_roughness, base.dry_roughness)?,
            clots: self.clots.unwrap_or(base.clots),
            speed: share("speed", self.speed, base.speed)?,
            cling: within("cling", self.cling, base.cling, 0.0..=255.0)?,
            drying: within("drying", self.drying, base.drying, 0.001..=1000.0)?,
            evaporates: self.evaporates.unwrap_or(base.evaporates),
            washes: share("washes", self.washes, base.washes)?,
            depth: within("depth", self.depth, base.depth, 0.25..=100.0)?,
        };
        Ok((liquid, kind))
    }
}
