//! The sensors and effects that a tool can offer.

use bevy::prelude::*;

use crate::{
    OutputFormula,
    expression::FUNCTIONS,
    network::{Catalog, Kind, built_in},
};

/// A sensor or an effect that a game or a bridge has added.
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice_wiring::*};
/// let mut app = App::new();
/// app.add_effect("Grow", ["by"], |_: Firings<(), 1>| {});
/// assert_eq!(Extension::effects(app.world())[0].values, ["by"]);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Extension {
    /// The name that it was added with.
    pub name: &'static str,
    /// The fields of its parameters, if those are a struct.
    pub fields: &'static [&'static str],
    /// Whether it cannot be used without parameters.
    pub needs_parameters: bool,
    /// The names of an effect's formulas.
    pub values: Vec<&'static str>,
}

impl Extension {
    /// The sensors that are not built in, by name.
    pub fn sensors(world: &World) -> Vec<Self> {
        Self::list(
            world
                .get_resource::<Catalog>()
                .map_or(&[], |catalog| &catalog.sensors),
        )
    }

    /// The effects that are not built in, by name.
    pub fn effects(world: &World) -> Vec<Self> {
        Self::list(
            world
                .get_resource::<Catalog>()
                .map_or(&[], |catalog| &catalog.effects),
        )
    }

    fn list(kinds: &[Kind]) -> Vec<Self> {
        let describe = |kind: &Kind| Self {
            name: kind.name,
            fields: kind.fields,
            needs_parameters: (kind.parse)("()").is_err(),
            values: kind.values.clone(),
        };
        let added = kinds
            .iter()
            .filter(|kind| !built_in::ALL.contains(&kind.name));
        let mut list: Vec<_> = added.map(describe).collect();
        list.sort_by_key(|extension| extension.name);
        list
    }
}

impl OutputFormula {
    /// The name of each built-in function of an expression, with the names of its fields.
    pub fn functions() -> impl Iterator<Item = (&'static str, &'static [&'static str])> {
        FUNCTIONS
            .iter()
            .map(|function| (function.name, function.fields))
    }
}
