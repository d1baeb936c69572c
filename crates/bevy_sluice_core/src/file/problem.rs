//! What is wrong with a value, and the way to it.

use std::{fmt::Display, ops::RangeInclusive};

/// The most names that a hint lists.
const MAX_LISTED: usize = 16;

/// One step from a value into a part of it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step {
    /// A struct's field or a map's key.
    Key(String),
    /// A place in a list or tuple.
    Index(usize),
}

impl From<&str> for Step {
    fn from(key: &str) -> Self {
        Self::Key(key.to_owned())
    }
}

impl From<&String> for Step {
    fn from(key: &String) -> Self {
        Self::Key(key.clone())
    }
}

impl From<usize> for Step {
    fn from(index: usize) -> Self {
        Self::Index(index)
    }
}

/// A value that cannot be used, whether it came from a file or from code.
///
/// `Display` gives the cause, and the hint if there is one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    pub(super) cause: String,
    pub(super) hint: Option<String>,
    /// The way to the value, innermost step first.
    pub(super) path: Vec<Step>,
    pub(super) is_on_key: bool,
    /// The word at fault, if the value is a text.
    pub(super) word: Option<Box<str>>,
}

impl Problem {
    /// A problem with the value at hand.
    pub fn new(cause: impl Into<String>) -> Self {
        Self {
            cause: cause.into(),
            hint: None,
            path: Vec::new(),
            is_on_key: false,
            word: None,
        }
    }

    /// `found` is not one of the `valid` names for a `kind` of thing. The hint gives the nearest.
    #[doc(hidden)]
    pub fn unknown<'a>(kind: &str, found: &str, valid: impl IntoIterator<Item = &'a str>) -> Self {
        let found: String = found.chars().take(80).collect();
        let mut valid: Vec<&str> = valid.into_iter().collect();
        valid.sort_unstable();
        valid.dedup();
        let hint = match nearest(&found, &valid) {
            Some(name) => format!("did you mean `{name}`?"),
            None if valid.is_empty() => format!("there is no {kind} to choose from"),
            None => {
                let listed = &valid[..valid.len().min(MAX_LISTED)];
                let more = if listed.len() < valid.len() {
                    ", ..."
                } else {
                    ""
                };
                format!("expected one of `{}`{more}", listed.join("`, `"))
            }
        };
        Self::new(format!("unknown {kind} `{found}`")).with_hint(hint)
    }

    /// Checks that the value of `field` lies in `range`. NaN lies in none.
    pub fn check_range<T: PartialOrd + Display>(
        field: &str,
        value: T,
        range: RangeInclusive<T>,
    ) -> Result<(), Self> {
        if range.contains(&value) {
            return Ok(());
        }
        let (low, high) = range.into_inner();
        Err(Self::new(format!(
            "`{field}` is {value}, but must be from {low} to {high}"
        ))
        .within(field))
    }

    /// Rewords the cause and keeps the hint.
    #[doc(hidden)]
    pub fn with_cause(mut self, cause: impl Into<String>) -> Self {
        self.cause = cause.into();
        self
    }

    /// Says how to put it right.
    pub fn with_hint(mut self, hint: impl Into<String>) -> Self {
        self.hint = Some(hint.into());
        self
    }

    /// Places the problem inside `step` of the enclosing value. Call it from the inside out.
    pub fn within(mut self, step: impl Into<Step>) -> Self {
        self.path.push(step.into());
        self
    }

    /// Points at this word, if the value is a text that has it.
    #[doc(hidden)]
    pub fn on_word(mut self, word: &str) -> Self {
        self.word = Some(word.into());
        self
    }

    /// Points at the key and not at its value.
    #[doc(hidden)]
    pub fn on_key(mut self) -> Self {
        self.is_on_key = true;
        self
    }
}

impl Display for Problem {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(&self.cause)?;
        self.hint
            .iter()
            .try_for_each(|hint| write!(formatter, ": {hint}"))
    }
}

impl std::error::Error for Problem {}

/// The name that `found` is most likely a slip for, if any is like it.
pub fn nearest<'a>(found: &str, valid: &[&'a str]) -> Option<&'a str> {
    let found = found.to_lowercase();
    let likeness = |name: &str| match name.len() {
        0..=320 => strsim::normalized_damerau_levenshtein(&found, &name.to_lowercase()),
        _ => 0.0,
    };
    // Reversed, so that the first in order wins a tie.
    let scored = valid.iter().rev().map(|&name| (likeness(name), name));
    let (score, name) = scored.max_by(|a, b| a.0.total_cmp(&b.0))?;
    (score >= 0.5).then_some(name)
}
