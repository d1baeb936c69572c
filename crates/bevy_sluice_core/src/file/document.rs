//! A file that is well-formed RON, and the typed values in it.

use std::ops::Range;

use annotate_snippets::Level;
use ron::{Error as RonError, error::Position, extensions::Extensions};
use serde::de::DeserializeOwned;

use super::{
    FileError, MAX_BYTES, Problem, Value,
    decode::{Decoded, decode},
    outline::Outline,
};

/// The decoded and checked text of a RON file.
pub struct Document {
    name: String,
    pub(super) text: String,
    /// The same with the outline's redundancies blanked out, if it has any. Offsets hold for both.
    plain: Option<String>,
    pub(super) outline: Outline,
}

impl Document {
    /// Reads a file's bytes. `name` appears in errors.
    pub fn new(name: impl Into<String>, bytes: &[u8]) -> Result<Self, FileError> {
        Self::with_any_numbers_in(&[], name, bytes)
    }

    /// The same, but the fields of these names may hold numbers that are not finite.
    pub fn with_any_numbers_in(
        fields: &[&str],
        name: impl Into<String>,
        bytes: &[u8],
    ) -> Result<Self, FileError> {
        let name = name.into();
        if bytes.len() > MAX_BYTES {
            let cause = format!("the file is over the limit of {} MiB", MAX_BYTES >> 20);
            return Err(FileError::new(name, cause));
        }
        let Decoded { text, is_lossy } = decode(bytes);
        match Outline::new(&text, is_lossy, fields) {
            Ok(outline) => Ok(Self {
                name,
                plain: blanked(&text, outline.redundancies(&text)),
                text,
                outline,
            }),
            Err((span, problem)) => Err(FileError::at(Level::ERROR, &name, &text, span, problem)),
        }
    }

    /// The name that errors give.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether it holds nothing but blanks and comments.
    pub(super) fn is_blank(&self) -> bool {
        self.outline.root().is_none()
    }

    /// The length of its text in bytes.
    pub fn size(&self) -> usize {
        self.text.len()
    }

    /// The file's `version`, which is 1 if absent. One above `newest` is an error.
    pub fn version(&self, newest: u32) -> Result<u32, FileError> {
        let version = self.parse_field("version")?.unwrap_or(1);
        let problem = if version == 0 {
            Problem::new("there is no version 0: the first is 1")
        } else if version > newest {
            Problem::new(format!(
                "version {version} is newer than this build, which reads up to {newest}"
            ))
            .with_hint("update bevy_sluice to open this file")
        } else {
            return Ok(version);
        };
        Err(self.error(problem.within("version")))
    }

    /// Parses the whole file. An empty one is read as `()`.
    ///
    /// A variant that wraps a struct is written with one pair of brackets: `Variant(field: 1)`.
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, FileError> {
        match self.outline.root() {
            Some(root) => self.parse_span(root.value()),
            None => ron::from_str("()").map_err(|error| {
                FileError::new(&self.name, format!("the file is empty: {}", error.code))
            }),
        }
    }

    /// The outermost value, for a format that reads more than serde can say. An empty file has none.
    pub fn root(&self) -> Option<Value<'_>> {
        self.outline.root().map(|_| Value::new(self, 0))
    }

    /// Parses one outermost field, if the file has it.
    pub(crate) fn parse_field<T: DeserializeOwned>(
        &self,
        name: &str,
    ) -> Result<Option<T>, FileError> {
        self.outline
            .fields()
            .find(|field| field.key().is_some_and(|key| &self.text[key] == name))
            .map(|field| self.parse_span(field.value()))
            .transpose()
    }

    /// The keys of the outermost struct.
    pub(crate) fn field_names(&self) -> Result<Vec<&str>, FileError> {
        self.outline
            .fields()
            .map(|field| match field.key() {
                Some(key) if self.text[key.clone()].starts_with('"') => {
                    Err(self.error_at(key, Problem::new("a field's name takes no quotes")))
                }
                Some(key) => Ok(&self.text[key]),
                None => Err(self.error_at(field.value(), Problem::new("expected `name: value`"))),
            })
            .collect()
    }

    /// Gives a problem its place in the file.
    pub fn error(&self, problem: Problem) -> FileError {
        self.error_at(self.locate(0, &problem), problem)
    }

    /// The same, as a warning.
    pub fn warning(&self, problem: Problem) -> FileError {
        let span = self.locate(0, &problem);
        FileError::at(Level::WARNING, &self.name, &self.text, span, problem)
    }

    pub(super) fn locate(&self, from: usize, problem: &Problem) -> Range<usize> {
        let node = self
            .outline
            .follow(&self.text, from, problem.path.iter().rev());
        node.map_or(0..0, |node| {
            let key = node.key().filter(|_| problem.is_on_key);
            let word = problem.word.as_deref();
            let word = word.and_then(|word| find_word(&self.text, node.value(), word));
            key.or(word).unwrap_or(node.value())
        })
    }

    pub(super) fn error_at(&self, span: Range<usize>, problem: Problem) -> FileError {
        FileError::at(Level::ERROR, &self.name, &self.text, span, problem)
    }

    pub(super) fn parse_span<T: DeserializeOwned>(
        &self,
        span: Range<usize>,
    ) -> Result<T, FileError> {
        let source = &self.plain.as_ref().unwrap_or(&self.text)[span.clone()];
        ron::Options::default()
            .with_default_extension(Extensions::IMPLICIT_SOME | Extensions::UNWRAP_VARIANT_NEWTYPES)
            // The outline has already enforced `MAX_DEPTH`.
            .without_recursion_limit()
            .from_str(source)
            .map_err(|error| {
                let start = span.start + offset_of(source, error.span.start);
                let end = span.start + offset_of(source, error.span.end);
                self.explain(error.code, start.min(end)..end)
            })
    }

    fn explain(&self, error: RonError, span: Range<usize>) -> FileError {
        let unknown = |kind, found: &str, valid: &[&str]| {
            let start = self.text[..span.end].rfind(found).unwrap_or(span.start);
            let problem = Problem::unknown(kind, found, valid.iter().copied());
            self.error_at(start..span.end, problem)
        };
        let value = self
            .outline
            .around(span.end)
            .map_or(span.clone(), |node| node.value());
        let is_fraction = self.text[value.clone()].parse::<f64>().is_ok()
            && self.text[value.clone()].contains(['.', 'e', 'E']);
        let (span, cause) = match &error {
            RonError::NoSuchStructField {
                expected, found, ..
            } => return unknown("field", found, expected),
            RonError::NoSuchEnumVariant {
                expected, found, ..
            } => return unknown("name", found, expected),
            RonError::ExpectedDifferentStructName { expected, found } => {
                return unknown("name", found, &[expected]);
            }
            RonError::SuggestRawIdentifier(found) => {
                let problem = Problem::new(format!("expected a name, but found `{found}`"));
                let hint = "a field needs its name, and a fraction a dot";
                return self.error_at(value, problem.with_hint(hint));
            }
            RonError::MissingStructField { field, .. } => {
                (value, format!("the field `{field}` is missing"))
            }
            RonError::IntegerOutOfBounds | RonError::InvalidValueForType { .. }
                if self.text[value.clone()].parse::<f64>().is_ok() =>
            {
                (value, "this number is out of range".to_owned())
            }
            RonError::ExpectedComma
            | RonError::TrailingCharacters
            | RonError::InvalidIntegerDigit { .. }
                if is_fraction =>
            {
                (value, "expected a whole number".to_owned())
            }
            _ => {
                // `ron` starts a span at the token before the one at fault.
                let start = span.start.max(value.start).min(span.end);
                let mut cause = error.to_string();
                if let Some(first) = cause.get_mut(..1) {
                    first.make_ascii_lowercase();
                }
                (start..span.end, cause)
            }
        };
        self.error_at(span, Problem::new(cause))
    }
}

/// Parses one value that stands by itself, as it would be read in a file.
pub fn parse_value<T: DeserializeOwned>(text: &str) -> Result<T, Problem> {
    // A file must open with a bracket, and the text may end in a comment.
    let parsed =
        Document::new("", format!("({text}\n)").as_bytes()).and_then(|document| document.parse());
    parsed
        .map(|(value,)| value)
        .map_err(|error| error.to_problem())
}

/// Where a word stands by itself in the quoted text at `span`.
fn find_word(text: &str, span: Range<usize>, word: &str) -> Option<Range<usize>> {
    let quoted = Some(&text[span.clone()]).filter(|value| value.ends_with(['"', '#']))?;
    let is_in_name = |c: char| c.is_alphanumeric() || matches!(c, '_' | '.');
    let (start, _) = quoted.match_indices(word).find(|(start, _)| {
        !quoted[..*start].ends_with(is_in_name)
            && !quoted[start + word.len()..].starts_with(is_in_name)
    })?;
    Some(span.start + start..span.start + start + word.len())
}

fn blanked(text: &str, spans: Vec<Range<usize>>) -> Option<String> {
    let mut bytes: Option<Vec<u8>> = None;
    for span in spans {
        bytes.get_or_insert_with(|| text.into())[span].fill(b' ');
    }
    String::from_utf8(bytes?).ok()
}

fn offset_of(source: &str, position: Position) -> usize {
    let lines = source.split_inclusive('\n');
    let line_start: usize = lines
        .take(position.line.saturating_sub(1))
        .map(str::len)
        .sum();
    let line = source[line_start..].chars();
    let in_line: usize = line
        .take(position.col.saturating_sub(1))
        .map(char::len_utf8)
        .sum();
    line_start + in_line
}
