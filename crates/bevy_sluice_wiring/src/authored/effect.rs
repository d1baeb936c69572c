//! What an action does.

use std::collections::BTreeMap;

use bevy::prelude::*;
use bevy_sluice_core::file::Problem;
use serde::{Deserialize, Serialize};
use smallvec::{SmallVec, smallvec};

use super::{OutputFormula, Parameters, ProjectileSpec, Within};

/// Something that happens on every tick that its action fires.
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice_wiring::*};
/// let open = Effect::MoveTo { position: Vec3::Y * 3.0, speed: 2.0 };
/// ```
#[derive(Reflect, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
#[type_path = "bevy_sluice_wiring"]
pub enum Effect {
    /// A moving body leaves the element, along its rotation.
    SpawnProjectile(ProjectileSpec),
    /// The block at these grid coordinates becomes solid or passable.
    SetBlockCollidability {
        /// Which block.
        coords: IVec3,
        /// Whether things collide with it.
        solid: bool,
    },
    /// Sets the entity's light from three linear channels, negatives counting as 0.
    ///
    /// The largest channel scales the light's authored intensity, so all 0 is off.
    SetLight {
        /// Red.
        r: OutputFormula,
        /// Green.
        g: OutputFormula,
        /// Blue.
        b: OutputFormula,
    },
    /// Sends a [`CircuitEvent`](crate::CircuitEvent) to the game.
    Send {
        /// The event's name.
        name: String,
        /// What it carries. In a file, 0 if left out.
        #[serde(default)]
        value: OutputFormula,
    },
    /// The entity sets off in a straight line, and goes on until it arrives or is sent elsewhere.
    MoveTo {
        /// Its `Transform`'s translation at the end, so in its parent's frame.
        position: Vec3,
        /// Its speed in metres per second, above 0.
        speed: f32,
    },
    /// The entity starts to turn the short way, and goes on until it is there or is turned elsewhere.
    TurnTo {
        /// Its rotation at the end, in its parent's frame: pitch about X, yaw about Y and roll about Z.
        degrees: Vec3,
        /// Its speed in degrees per second, above 0.
        speed: f32,
    },
    /// Shows the entity if the formula is true, and hides it if not.
    SetVisible(OutputFormula),
    /// An effect that the game has added: its name, its parameters, and a formula for each of its values.
    Custom(
        String,
        #[serde(default)] Parameters,
        #[serde(default)] BTreeMap<String, OutputFormula>,
    ),
    /// The entity sets off for a place that is measured from where it stood before its first `MoveBy` or `TurnBy`.
    MoveBy {
        /// That place in metres, along the axes that the entity had there. All 0 is where it stood.
        offset: Vec3,
        /// Its speed in metres per second, above 0.
        speed: f32,
    },
    /// The entity starts to turn to a rotation that is measured from the one before its first `MoveBy` or `TurnBy`.
    TurnBy {
        /// That rotation, about the axes that the entity had then: pitch about X, yaw about Y and roll about Z.
        degrees: Vec3,
        /// Its speed in degrees per second, above 0.
        speed: f32,
    },
}

impl Effect {
    /// An effect that the game has added: `Effect::custom("Spray", r#"(liquid: "oil")"#, [("amount", input("flow"))])`.
    pub fn custom<'a>(
        name: impl Into<String>,
        parameters: impl Into<Parameters>,
        values: impl IntoIterator<Item = (&'a str, OutputFormula)>,
    ) -> Self {
        let values = values
            .into_iter()
            .map(|(name, formula)| (name.to_owned(), formula));
        Self::Custom(name.into(), parameters.into(), values.collect())
    }

    /// The effect's formulas, with the names of the values that they give.
    pub(crate) fn formulas(&self) -> SmallVec<[(&str, &OutputFormula); 3]> {
        match self {
            Self::SetLight { r, g, b } => smallvec![("r", r), ("g", g), ("b", b)],
            Self::Send { value, .. } | Self::SetVisible(value) => smallvec![("value", value)],
            Self::Custom(_, _, values) => values
                .iter()
                .map(|(name, formula)| (name.as_str(), formula))
                .collect(),
            _ => smallvec![],
        }
    }

    pub(crate) fn moves(&self) -> bool {
        matches!(
            self,
            Self::MoveTo { .. } | Self::TurnTo { .. } | Self::MoveBy { .. } | Self::TurnBy { .. }
        )
    }

    /// The way from the effect to the formula of one value, in a file.
    pub(crate) fn way_to<'a>(&self, value: &'a str) -> SmallVec<[Within<'a>; 2]> {
        match self {
            Self::SetVisible(_) => smallvec![Within::Index(0)],
            Self::Custom(..) => smallvec![Within::Index(2), Within::Field(value)],
            _ => smallvec![Within::Field(value)],
        }
    }

    /// Places a problem with the formula of one value.
    pub(crate) fn locate(&self, value: &str, problem: Problem) -> Problem {
        self.way_to(value)
            .into_iter()
            .rfold(problem, Problem::within)
    }

    /// Leaves its formulas out.
    pub(crate) fn check(&self) -> Result<(), Problem> {
        let (field, target, speed) = match *self {
            Self::SpawnProjectile(spec) => return spec.check(),
            Self::MoveTo { position, speed } => ("position", position, speed),
            Self::MoveBy { offset, speed } => ("offset", offset, speed),
            Self::TurnTo { degrees, speed } | Self::TurnBy { degrees, speed } => {
                ("degrees", degrees, speed)
            }
            _ => return Ok(()),
        };
        if !target.is_finite() {
            return Err(Problem::new(format!("`{field}` is not finite")).within(field));
        }
        if !(speed > 0.0 && speed.is_finite()) {
            return Err(Problem::new(format!(
                "`speed` is {speed}, but must be finite and above 0"
            ))
            .within("speed"));
        }
        Ok(())
    }
}
