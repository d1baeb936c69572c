//! Edits a RON file as text, so that all but the edited value stays as its author wrote it.

mod source;
mod spacing;

use std::{borrow::Cow, ops::Range};

use super::{
    Document, FileError, Step,
    outline::{Outline, unquote},
};
use source::Source;

/// The text of a RON file, for tools that edit it. Comments, order, spacing, line endings and encoding all stay.
///
/// A path leads from the outermost value, by field names, map keys and places in lists.
///
/// ```
/// # use bevy_sluice_core::file::RonDocument;
/// let mut file = RonDocument::new("sluice.ron", b"(water: (hour: 12)) // Noon.".to_vec())?;
/// file.set(&["water".into(), "hour".into()], "18")?;
/// assert_eq!(file.bytes(), b"(water: (hour: 18)) // Noon.");
/// # Ok::<(), bevy_sluice_core::file::FileError>(())
/// ```
#[derive(Clone)]
pub struct RonDocument {
    name: String,
    source: Source,
    outline: Outline,
}

impl std::fmt::Debug for RonDocument {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(&self.source.text)
    }
}

impl RonDocument {
    /// Takes a file's bytes, which must be well-formed RON. `name` appears in errors.
    pub fn new(name: impl Into<String>, bytes: Vec<u8>) -> Result<Self, FileError> {
        let name = name.into();
        // The reader's own errors have lines and columns.
        Document::new(name.as_str(), &bytes)?;
        let source = Source::new(bytes);
        let outline = Outline::new(&source.text, false, &[])
            .map_err(|(_, problem)| FileError::new(&name, problem.to_string()))?;
        Ok(Self {
            name,
            source,
            outline,
        })
    }

    /// The name that errors give.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The file as it would be saved.
    pub fn bytes(&self) -> &[u8] {
        &self.source.bytes
    }

    /// The file's text, in whatever encoding it is saved.
    pub fn text(&self) -> &str {
        &self.source.text
    }

    /// The value at a path, as it is written.
    pub fn get(&self, path: &[Step]) -> Option<&str> {
        Some(&self.source.text[self.span(self.find(path)?)])
    }

    /// The steps to the parts of a value, in the file's order.
    pub fn parts(&self, path: &[Step]) -> Vec<Step> {
        let parts = self
            .find(path)
            .into_iter()
            .flat_map(|index| self.children(index));
        let step = |(place, part)| match self.outline.node(part).key() {
            Some(key) => Step::Key(unquote(&self.source.text[key]).into_owned()),
            None => Step::Index(place),
        };
        parts.enumerate().map(step).collect()
    }

    /// Gives a path a value, which is RON. A key that is absent is added last, and so is a place past a list's end.
    ///
    /// Structs on the way are made where they are absent. A list or a map must be there already: set `[]` or `{}` first.
    /// After an error, as from a value that is not RON, nothing has changed.
    pub fn set(&mut self, path: &[Step], value: &str) -> Result<(), FileError> {
        if let Some(index) = self.find(path) {
            return self.splice(vec![(self.span(index), value.to_owned())]);
        }
        let Some((last, way)) = path.split_last() else {
            let end = self.source.text.len();
            let gap = if self.source.text.ends_with(['\n', '\r']) || end == 0 {
                ""
            } else {
                "\n"
            };
            return self.splice(vec![(end..end, format!("{gap}{value}\n"))]);
        };
        let Some(parent) = self.find(way) else {
            let item = self.item(last, value, false);
            return match way {
                [] => self.set(way, &format!("(\n    {item},\n)")),
                _ => self.set(way, &format!("({item})")),
            };
        };
        let group = self.span(self.outline.holder(&self.source.text, parent));
        if !self.source.text[group.clone()].ends_with([')', ']', '}']) {
            return Err(FileError::new(&self.name, "this value has no parts"));
        }
        let item = self.item(last, value, self.source.text[group.clone()].ends_with('}'));
        let items: Vec<_> = self
            .children(parent)
            .map(|part| self.whole_span(part))
            .collect();
        self.splice(spacing::append(
            &self.source.text,
            group,
            &items,
            &item,
            way.len(),
        ))
    }

    /// Takes a value out, with its key and the comment on its line. It does nothing if there is none.
    pub fn remove(&mut self, path: &[Step]) -> Result<(), FileError> {
        match self.find_outer(path) {
            Some(index) => self.splice(vec![spacing::remove(
                &self.source.text,
                self.whole_span(index),
            )]),
            None => Ok(()),
        }
    }

    /// Changes the key of a value, and leaves it where it is. It does nothing if there is none.
    pub fn rename(&mut self, path: &[Step], key: &str) -> Result<(), FileError> {
        let Some(old) = self
            .find_outer(path)
            .and_then(|index| self.outline.node(index).key())
        else {
            return Ok(());
        };
        let is_quoted = self.source.text[old.clone()].ends_with(['"', '#']);
        self.splice(vec![(
            old,
            if is_quoted {
                Self::quote(key)
            } else {
                key.to_owned()
            },
        )])
    }

    /// A text as a RON value, whatever it holds.
    pub fn quote(text: &str) -> String {
        // RON escapes apostrophes, which nobody would type.
        let quoted = |piece| ron::to_string(piece).unwrap_or_default();
        let pieces = text
            .split('\'')
            .map(quoted)
            .map(|piece| piece[1..piece.len() - 1].to_owned());
        format!("\"{}\"", pieces.collect::<Vec<_>>().join("'"))
    }

    /// What the quoted text at a path stands for. Other values give `None`.
    pub fn string(&self, path: &[Step]) -> Option<Cow<'_, str>> {
        self.get(path)
            .filter(|value| value.ends_with(['"', '#']))
            .map(unquote)
    }

    fn item(&self, step: &Step, value: &str, is_in_map: bool) -> String {
        match step {
            Step::Key(key) if is_in_map => format!("{}: {value}", Self::quote(key)),
            Step::Key(key) => format!("{key}: {value}"),
            Step::Index(_) => value.to_owned(),
        }
    }

    /// The node at a path, with any `Some` round it.
    fn find_outer(&self, path: &[Step]) -> Option<usize> {
        let (text, outline) = (&self.source.text, &self.outline);
        outline.root()?;
        path.iter().try_fold(0, |parent, step| {
            outline.child(
                text,
                outline.holder(text, outline.within_some(text, parent)),
                step,
            )
        })
    }

    fn find(&self, path: &[Step]) -> Option<usize> {
        Some(
            self.outline
                .within_some(&self.source.text, self.find_outer(path)?),
        )
    }

    fn children(&self, index: usize) -> impl Iterator<Item = usize> {
        self.outline
            .children(self.outline.holder(&self.source.text, index))
    }

    fn span(&self, index: usize) -> Range<usize> {
        self.outline.node(index).value()
    }

    fn whole_span(&self, index: usize) -> Range<usize> {
        let node = self.outline.node(index);
        node.key().unwrap_or(node.value()).start..node.value().end
    }

    /// The spans must be in order.
    fn splice(&mut self, edits: Vec<(Range<usize>, String)>) -> Result<(), FileError> {
        *self = Self::new(self.name.as_str(), self.source.spliced(&edits))?;
        Ok(())
    }
}
