//! Formulas as text.

mod functions;
mod operators;
mod parse;
mod print;
mod sensors;
mod tokens;

use std::{fmt, ops::Range, str::FromStr};

use bevy_sluice_core::file::Problem;

use crate::OutputFormula;
pub(crate) use functions::{FUNCTIONS, Function, Slot};
pub(crate) use parse::{Reference, parse};
pub(crate) use print::Name;
pub(crate) use sensors::{pascal_case, snake_case};

/// Ticks a second, where nothing says otherwise.
pub(crate) const DEFAULT_RATE: f64 = 60.0;

/// Why a text is no formula.
///
/// ```
/// # use bevy_sluice_wiring::OutputFormula;
/// let error = "1 + togle(button)".parse::<OutputFormula>().unwrap_err();
/// assert_eq!(error.span(), 4..9);
/// assert_eq!(error.to_string(), "unknown function `togle`: did you mean `toggle`?");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ExpressionError(Box<(Range<usize>, Problem)>);

impl ExpressionError {
    fn new(span: Range<usize>, problem: Problem) -> Self {
        Self(Box::new((span, problem)))
    }

    /// The bytes of the text that are at fault.
    pub fn span(&self) -> Range<usize> {
        self.0.0.clone()
    }

    pub(crate) fn into_problem(self) -> Problem {
        self.0.1
    }
}

impl fmt::Display for ExpressionError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.1.fmt(formatter)
    }
}

impl std::error::Error for ExpressionError {}

/// Reads an expression, with 60 ticks to a second.
///
/// Only a file can imply a wire, so here `lever.on` is just an input of that name.
///
/// ```
/// # use bevy_sluice_wiring::{OutputFormula, input};
/// let formula: OutputFormula = "delay(a + 1, 0.5s)".parse().unwrap();
/// assert_eq!(formula, (input("a") + 1.0).delay(30));
/// assert_eq!(formula.to_string(), "delay(a + 1, 30)");
/// ```
impl FromStr for OutputFormula {
    type Err = ExpressionError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        parse(text, DEFAULT_RATE).map(|parsed| parsed.formula)
    }
}
