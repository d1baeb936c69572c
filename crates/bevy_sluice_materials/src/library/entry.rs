//! One surface as a file has it.

use bevy::prelude::*;
use bevy_sluice_core::file::Problem;
use serde::{Deserialize, Serialize};

use crate::{
    CombineMode,
    model::{Definition, Layer, MAX_VALUE},
};

/// The most tags on one surface, with those that it inherits.
const MAX_TAGS: usize = 64;

#[derive(Serialize, Deserialize, Default)]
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

pub(super) fn checked(field: &str, value: Option<f32>, most: f32) -> Result<Option<f32>, Problem> {
    value
        .map(|value| Problem::check_range(field, value, 0.0..=most).map(|()| value))
        .transpose()
}

impl Entry {
    /// The entry that says all of a surface by itself.
    pub(super) fn of(definition: &Definition) -> Self {
        let (layer, material) = (
            definition.layer,
            definition.layer.material.unwrap_or_default(),
        );
        Self {
            extends: None,
            friction: Some(material.friction),
            static_friction: layer.static_friction,
            restitution: Some(material.restitution),
            friction_combine: Some(material.friction_combine),
            restitution_combine: Some(material.restitution_combine),
            rolling_resistance: layer.rolling_resistance,
            surface_velocity: layer.velocity.map(Into::into),
            bounce_threshold: layer.bounce_threshold,
            porosity: definition.porosity,
            tags: definition.tags.iter().map(ToString::to_string).collect(),
        }
    }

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
