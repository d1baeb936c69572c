//! Formulas, and the operators that build them.

use std::ops::{Add, Mul, Sub};

use bevy::prelude::*;
use bevy_sluice_core::file::Problem;
use serde::{Deserialize, Serialize};

/// How a value is worked out. A step whose result is not finite gives 0.
///
/// ```
/// # use bevy_sluice_wiring::input;
/// let level = (input("in") * input("gain") - 0.1).max(0.0);
/// ```
#[derive(Reflect, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[reflect(opaque, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub enum OutputFormula {
    /// This value.
    Constant(f32),
    /// The element's input of this name.
    Input(String),
    /// Two formulas combined.
    Logic(LogicKind, Box<OutputFormula>, Box<OutputFormula>),
    /// `amplitude × sin(2π × frequency × t + phase)`, where `t` is the tick over the tick rate.
    SineWave {
        /// The largest value.
        amplitude: f32,
        /// Cycles per second.
        frequency: f32,
        /// Radians at tick 0.
        #[serde(default)]
        phase: f32,
    },
    /// This value while anything touches the entity or is inside its sensor collider, else 0.
    OnCollide(f32),
    /// This value on the tick that takes in an [`Interact`](crate::Interact) with the entity, else 0.
    OnInteract(f32),
    /// `value` times the [`Death`](crate::Death)s that this tick takes in nearby.
    OnDeath {
        /// What each death adds.
        value: f32,
        /// Metres from the entity, the boundary included.
        radius: f32,
    },
}

/// How [`OutputFormula::Logic`] combines its left and right.
#[derive(Reflect, Serialize, Deserialize, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LogicKind {
    /// The smaller.
    Min,
    /// The larger.
    Max,
    /// Left minus right.
    Sub,
    /// Their sum.
    Sum,
    /// Their product.
    Mul,
}

/// The formula that reads the input `name`.
pub fn input(name: impl Into<String>) -> OutputFormula {
    OutputFormula::Input(name.into())
}

/// The formula that is always `value`.
pub fn constant(value: f32) -> OutputFormula {
    OutputFormula::Constant(value)
}

impl OutputFormula {
    /// How deep a formula may nest.
    pub const MAX_DEPTH: usize = bevy_sluice_core::file::MAX_DEPTH;

    /// The smaller of this and `other`.
    pub fn min(self, other: impl Into<Self>) -> Self {
        self.logic(LogicKind::Min, other)
    }

    /// The larger of this and `other`.
    pub fn max(self, other: impl Into<Self>) -> Self {
        self.logic(LogicKind::Max, other)
    }

    fn logic(self, kind: LogicKind, right: impl Into<Self>) -> Self {
        Self::Logic(kind, Box::new(self), Box::new(right.into()))
    }

    /// Whatever else walks a formula may recurse once this has passed.
    pub(crate) fn check(&self) -> Result<(), Problem> {
        self.check_below(0)
    }

    fn check_below(&self, depth: usize) -> Result<(), Problem> {
        if depth >= Self::MAX_DEPTH {
            let cause = format!(
                "a formula nests deeper than the limit of {}",
                Self::MAX_DEPTH
            );
            return Err(Problem::new(cause));
        }
        match self {
            Self::Logic(_, left, right) => {
                [(1, left), (2, right)]
                    .into_iter()
                    .try_for_each(|(index, side)| {
                        side.check_below(depth + 1)
                            .map_err(|problem| problem.within(index))
                    })
            }
            Self::OnDeath { radius, .. } if radius.is_nan() || *radius < 0.0 => Err(Problem::new(
                format!("`radius` is {radius}, but must be 0 or more"),
            )
            .within("radius")),
            _ => Ok(()),
        }
    }

    pub(crate) fn is_finite(&self) -> bool {
        match *self {
            Self::Input(_) => true,
            Self::Logic(_, ref left, ref right) => left.is_finite() && right.is_finite(),
            Self::SineWave {
                amplitude,
                frequency,
                phase,
            } => vec3(amplitude, frequency, phase).is_finite(),
            Self::Constant(value)
            | Self::OnCollide(value)
            | Self::OnInteract(value)
            | Self::OnDeath { value, .. } => value.is_finite(),
        }
    }

    pub(crate) fn visit_inputs<'a>(&'a self, visit: &mut impl FnMut(&'a str)) {
        match self {
            Self::Input(name) => visit(name),
            Self::Logic(_, left, right) => {
                left.visit_inputs(visit);
                right.visit_inputs(visit);
            }
            _ => {}
        }
    }

    fn detach_branches(&mut self, branches: &mut Vec<Self>) {
        if let Self::Logic(_, left, right) = self {
            let nested = [left, right]
                .into_iter()
                .filter(|side| matches!(***side, Self::Logic(..)));
            branches.extend(nested.map(|side| std::mem::take(&mut **side)));
        }
    }
}

/// Without recursion, so that dropping a formula that was refused as too deep is safe.
impl Drop for OutputFormula {
    fn drop(&mut self) {
        let mut branches = Vec::new();
        self.detach_branches(&mut branches);
        while let Some(mut branch) = branches.pop() {
            branch.detach_branches(&mut branches);
        }
    }
}

impl Default for OutputFormula {
    fn default() -> Self {
        Self::Constant(0.0)
    }
}

impl From<f32> for OutputFormula {
    fn from(value: f32) -> Self {
        Self::Constant(value)
    }
}

impl<Right: Into<OutputFormula>> Add<Right> for OutputFormula {
    type Output = Self;

    fn add(self, right: Right) -> Self {
        self.logic(LogicKind::Sum, right)
    }
}

impl<Right: Into<OutputFormula>> Sub<Right> for OutputFormula {
    type Output = Self;

    fn sub(self, right: Right) -> Self {
        self.logic(LogicKind::Sub, right)
    }
}

impl<Right: Into<OutputFormula>> Mul<Right> for OutputFormula {
    type Output = Self;

    fn mul(self, right: Right) -> Self {
        self.logic(LogicKind::Mul, right)
    }
}
