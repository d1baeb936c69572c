//! The names, numbers and marks of an expression.

use std::{borrow::Cow, ops::Range};

use bevy_sluice_core::file::Problem;

use super::ExpressionError;

pub(super) type Outcome<T> = Result<T, ExpressionError>;

pub(super) fn starts_name(c: char) -> bool {
    c.is_alphabetic() || c == '_'
}

pub(super) fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

pub(super) struct Word<'a> {
    pub text: Cow<'a, str>,
    pub span: Range<usize>,
    /// Whether it stood in backquotes.
    pub is_quoted: bool,
}

#[derive(Clone)]
pub(super) struct Tokens<'a> {
    pub text: &'a str,
    pub at: usize,
    /// Ticks a second.
    pub rate: f64,
    pub has_seconds: bool,
}

impl<'a> Tokens<'a> {
    /// What is left, from the next token on.
    pub fn rest(&mut self) -> &'a str {
        let rest = self.text[self.at..].trim_start();
        self.at = self.text.len() - rest.len();
        rest
    }

    pub fn eat(&mut self, mark: char) -> bool {
        let is_next = self.rest().starts_with(mark);
        self.at += usize::from(is_next);
        is_next
    }

    pub fn expect(&mut self, mark: char, expected: &str) -> Outcome<()> {
        if self.eat(mark) {
            Ok(())
        } else {
            Err(self.unexpected(expected))
        }
    }

    /// A fault at the next token, where `expected` should have been.
    pub fn unexpected(&mut self, expected: &str) -> ExpressionError {
        let rest = self.rest();
        let word = rest.len() - rest.trim_start_matches(is_in_name).len();
        let found = &rest[..word.max(rest.chars().next().map_or(0, char::len_utf8))];
        let problem = Problem::new(match found {
            "" => format!("expected {expected}, but the expression ends"),
            _ => format!("expected {expected}, found `{found:.80}`"),
        });
        let hint = match found {
            "=" => Some("to compare, write `==`, and to name a field, `name: value`"),
            "&" | "and" | "AND" => Some("did you mean `&&`?"),
            "|" | "or" | "OR" => Some("did you mean `||`?"),
            "'" | "\"" => Some("only a sensor takes text, and a name goes in backquotes"),
            "," => Some("a fraction takes a dot"),
            _ if word > 0 => {
                Some("an operator is missing, or else a name with spaces needs backquotes")
            }
            _ => None,
        };
        let problem = hint.into_iter().fold(problem, Problem::with_hint);
        ExpressionError::new(self.at..self.at + found.len(), problem)
    }

    /// A name, if one comes next. After a dot it may start with a digit.
    pub fn word(&mut self, starts: fn(char) -> bool) -> Outcome<Option<Word<'a>>> {
        let (rest, start) = (self.rest(), self.at);
        let (text, is_quoted) = if rest.starts_with('`') {
            (self.backquoted()?.into(), true)
        } else if rest.starts_with(starts) {
            self.at += rest.len() - rest.trim_start_matches(is_in_name).len();
            (self.text[start..self.at].into(), false)
        } else {
            return Ok(None);
        };
        Ok(Some(Word {
            text,
            span: start..self.at,
            is_quoted,
        }))
    }

    /// Two backquotes within stand for one.
    pub fn backquoted(&mut self) -> Outcome<String> {
        let (opening, mut name) = (self.at, String::new());
        loop {
            let Some((piece, rest)) = self.text[self.at + 1..].split_once('`') else {
                let problem = Problem::new("this backquote is never closed");
                return Err(ExpressionError::new(opening..opening + 1, problem));
            };
            name += piece;
            self.at += piece.len() + 2;
            if !rest.starts_with('`') {
                return Ok(name);
            }
            name.push('`');
        }
    }

    /// A number, if one comes next. Seconds become ticks.
    pub fn number(&mut self) -> Outcome<Option<f32>> {
        let (rest, start) = (self.rest(), self.at);
        if !matches!(rest.as_bytes(), [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..]) {
            return Ok(None);
        }
        let mut last = ' ';
        let end = rest.find(|c: char| {
            let is_sign = matches!((std::mem::replace(&mut last, c), c), ('e' | 'E', '+' | '-'));
            !(is_in_name(c) || c == '.' || is_sign)
        });
        let written = &rest[..end.unwrap_or(rest.len())];
        self.at += written.len();
        let value = match written.strip_suffix('s') {
            Some(seconds) => {
                self.has_seconds = true;
                seconds
                    .parse()
                    .map(|seconds: f64| (seconds * self.rate).round() as f32)
            }
            None => written.parse(),
        };
        let problem = match value {
            Ok(value) if value.is_finite() => return Ok(Some(value)),
            Ok(_) => Problem::new("this number is too large for 32 bits"),
            Err(_) => Problem::new(format!("`{written:.80}` is not a number")).with_hint(
                "a time is ticks or seconds, as `30` or `0.5s`, and a name that starts with a digit goes in backquotes",
            ),
        };
        Err(ExpressionError::new(start..self.at, problem))
    }
}
