//! One value of a document, for a format that walks its file by hand.

use std::{borrow::Cow, ops::Range};

use serde::de::DeserializeOwned;

use super::{Document, FileError, Problem, outline::unquote, scanner::Scanner};

/// A value in a [`Document`]. It sees through `Some(…)`.
#[derive(Clone, Copy)]
pub struct Value<'a> {
    document: &'a Document,
    /// The node that has the key.
    outer: usize,
    index: usize,
}

impl<'a> Value<'a> {
    #[inline]
    pub(super) fn new(document: &'a Document, outer: usize) -> Self {
        Self {
            document,
            outer,
            index: document.outline.within_some(&document.text, outer),
        }
    }

    #[inline]
    fn span(self) -> Range<usize> {
        self.document.outline.node(self.index).value()
    }

    /// The value as it is written.
    #[inline]
    pub fn text(self) -> &'a str {
        &self.document.text[self.span()]
    }

    /// The name or number that it starts with, which may be empty.
    #[inline]
    pub fn word(self) -> &'a str {
        let text = self.text();
        Scanner { text, at: 0 }.word()
    }

    /// Whether it is a quoted text.
    #[inline]
    pub fn is_string(self) -> bool {
        matches!(self.text().as_bytes(), [.., b'"' | b'#'])
    }

    /// What a quoted text stands for.
    #[inline]
    pub fn string(self) -> Result<Cow<'a, str>, FileError> {
        match self.text().as_bytes() {
            [b'"', inner @ .., _] if !inner.contains(&b'\\') => Ok(unquote(self.text())),
            _ => self.parse().map(Cow::Owned),
        }
    }

    /// A number.
    #[inline]
    pub fn number(self) -> Result<f32, FileError> {
        let text = self.text();
        match text.parse() {
            // Rust takes words such as `infinity` too, and RON takes `1_000`.
            Ok(number) if text.ends_with(|last: char| last.is_ascii_digit()) => Ok(number),
            _ => self.parse(),
        }
    }

    /// Reads it with serde.
    pub fn parse<T: DeserializeOwned>(self) -> Result<T, FileError> {
        self.document.parse_span(self.span())
    }

    /// What stands between its brackets, which must end with `closer`.
    #[inline]
    pub fn parts(self, closer: char) -> Result<impl Iterator<Item = Self> + Clone, FileError> {
        if !self.text().ends_with(closer) {
            let expected = match closer {
                ']' => "expected a list, in `[…]`",
                '}' => "expected a map, in `{…}`",
                _ => "expected `(…)`",
            };
            return Err(self.error(Problem::new(expected)));
        }
        let (document, outline) = (self.document, &self.document.outline);
        let parts = outline.children(outline.holder(&document.text, self.index));
        Ok(parts.map(move |index| Self::new(document, index)))
    }

    /// Its key as it is written, if it has one.
    #[inline]
    pub fn key(self) -> Option<&'a str> {
        Some(&self.document.text[self.document.outline.node(self.outer).key()?])
    }

    /// Its key in a map of names.
    #[inline]
    pub fn quoted_key(self) -> Result<String, FileError> {
        match self.document.outline.node(self.outer).key() {
            Some(key) => match self.document.text[key.clone()].as_bytes() {
                [b'"', inner @ .., _] if !inner.contains(&b'\\') => {
                    Ok(self.document.text[key.start + 1..key.end - 1].to_owned())
                }
                [.., b'"' | b'#'] => self.document.parse_span(key),
                _ => {
                    Err(self.error(Problem::new("a name in `{…}` goes in double quotes").on_key()))
                }
            },
            None => Err(self.error(Problem::new("expected `\"name\": value`"))),
        }
    }

    /// Itself, as an item of a list or a tuple.
    #[inline]
    pub fn without_key(self) -> Result<Self, FileError> {
        match self.key() {
            None => Ok(self),
            Some(_) => Err(self.error(Problem::new("this value takes no name").on_key())),
        }
    }

    /// The values of a struct's fields, in the order of `names`. There must be no more of those than `N`.
    #[inline]
    pub fn fields<const N: usize>(self, names: &[&str]) -> Result<[Option<Self>; N], FileError> {
        let mut values = [None; N];
        for part in self.parts(')')? {
            let Some(key) = part.key() else {
                let hint = format!("the fields are `{}`", names.join("`, `"));
                return Err(part.error(Problem::new("expected `name: value`").with_hint(hint)));
            };
            let Some(place) = names.iter().position(|&name| name == key) else {
                let problem = match key.starts_with('"') {
                    true => Problem::new("a field's name takes no quotes"),
                    false => Problem::unknown("field", key, names.iter().copied()),
                };
                return Err(part.error(problem.on_key()));
            };
            values[place] = Some(part);
        }
        Ok(values)
    }

    /// Itself, as a struct whose name may be left out.
    #[inline]
    pub fn named(self, name: &str) -> Result<Self, FileError> {
        match self.word() {
            found if found.is_empty() || found == name || !self.text().ends_with(')') => Ok(self),
            found => Err(self.error_in_word(Problem::unknown("name", found, [name]))),
        }
    }

    /// The error for a field that it lacks.
    pub fn missing(self, field: &str) -> FileError {
        self.error(Problem::new(format!("the field `{field}` is missing")))
    }

    /// Places a problem at this value, or at its key.
    pub fn error(self, problem: Problem) -> FileError {
        let key = self.document.outline.node(self.outer).key();
        let span = key.filter(|_| problem.is_on_key).unwrap_or(self.span());
        self.document.error_at(span, problem)
    }

    /// Places a problem at the part of this value that its path leads to.
    pub fn error_within(self, problem: Problem) -> FileError {
        self.document
            .error_at(self.document.locate(self.index, &problem), problem)
    }

    /// Places a problem at the word that it starts with.
    pub fn error_in_word(self, problem: Problem) -> FileError {
        let start = self.span().start;
        self.document
            .error_at(start..start + self.word().len(), problem)
    }

    /// Places a problem at some bytes of what [`string`](Self::string) gave.
    pub fn error_in_string(self, bytes: Range<usize>, problem: Problem) -> FileError {
        let place = |offset| self.span().start + offset_in_quotes(self.text(), offset);
        self.document
            .error_at(place(bytes.start)..place(bytes.end), problem)
    }
}

/// Where a byte of a text is, in the way that the file writes it.
fn offset_in_quotes(quoted: &str, offset: usize) -> usize {
    let mut at = quoted.find('"').map_or(0, |opening| opening + 1);
    if quoted.starts_with('r') {
        return at + offset;
    }
    let mut read = 0;
    while at < quoted.len() - 1 {
        let rest = &quoted[at..];
        let (written, meant) = match rest.as_bytes() {
            [b'\\', b'\n', ..] => (rest.len() - rest[1..].trim_ascii_start().len(), 0),
            [b'\\', b'x', ..] => (4, 1),
            [b'\\', b'u', ..] => {
                let length = rest.find('}').map_or(2, |end| end + 1);
                let meant = ron::from_str::<String>(&format!("\"{}\"", &rest[..length]));
                (length, meant.map_or(1, |meant| meant.len()))
            }
            [b'\\', ..] => (2, 1),
            _ => rest
                .chars()
                .next()
                .map_or((1, 1), |c| (c.len_utf8(), c.len_utf8())),
        };
        if read + meant > offset {
            break;
        }
        (at, read) = (at + written, read + meant);
    }
    at
}
