//! A problem in a file, with its place, ready to print.

use std::{fmt, ops::Range, sync::Arc};

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use bevy::prelude::*;

use super::Problem;

/// Characters shown on each side of the fault, since a generated file may be one long line.
const CONTEXT_CHARS: usize = 100;

/// A file that could not be used. It is logged and sent as a message; the last good values stay.
///
/// `Display` gives the whole report: file, line and column, the line itself, the cause and a hint.
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice_core::*};
/// fn show(mut errors: MessageReader<file::FileError>) {
///     for error in errors.read() {
///         println!("{} at {:?}: {}", error.file(), error.position(), error.cause());
///     }
/// }
/// ```
#[derive(Message, Clone, Debug, PartialEq, Eq)]
pub struct FileError(Arc<Details>);

#[derive(Debug, PartialEq, Eq)]
struct Details {
    file: String,
    position: Option<(usize, usize)>,
    cause: String,
    hint: Option<String>,
    report: String,
}

impl FileError {
    /// An error about a file as a whole.
    #[doc(hidden)]
    pub fn new(file: impl Into<String>, cause: impl Into<String>) -> Self {
        let (file, cause) = (file.into(), cause.into());
        let report = format!("error: {file}: {cause}");
        Self(Arc::new(Details {
            file,
            position: None,
            cause,
            hint: None,
            report,
        }))
    }

    pub(super) fn at(
        level: Level<'static>,
        file: &str,
        text: &str,
        span: Range<usize>,
        problem: Problem,
    ) -> Self {
        let line_start = text[..span.start].rfind('\n').map_or(0, |end| end + 1);
        let before = &text[line_start..span.start];
        let line = text[..line_start].matches('\n').count() + 1;
        let column = before.chars().count() + 1;

        let before: String = before
            .chars()
            .skip(column.saturating_sub(CONTEXT_CHARS))
            .collect();
        let after: String = text[span.start..]
            .chars()
            .take_while(|&c| c != '\n')
            .take(CONTEXT_CHARS)
            .collect();
        let marked = before.len()..before.len() + span.len().min(after.len());
        let snippet = Snippet::source(before + &after)
            .line_start(line)
            .annotation(AnnotationKind::Primary.span(marked));
        let title = format!("{file}:{line}:{column}: {}", problem.cause);
        let mut group = level.primary_title(title).element(snippet);
        if let Some(hint) = &problem.hint {
            group = group.element(Level::HELP.message(hint));
        }
        Self(Arc::new(Details {
            file: file.to_owned(),
            position: Some((line, column)),
            report: Renderer::plain().render(&[group]),
            cause: problem.cause,
            hint: problem.hint,
        }))
    }

    /// The same fault, without its place.
    pub(super) fn to_problem(&self) -> Problem {
        Problem {
            hint: self.0.hint.clone(),
            ..Problem::new(self.cause())
        }
    }

    /// The file's path, as it was asked for.
    pub fn file(&self) -> &str {
        &self.0.file
    }

    /// Line and column, both from 1. `None` when the file as a whole is at fault.
    pub fn position(&self) -> Option<(usize, usize)> {
        self.0.position
    }

    /// What is wrong, in one line.
    pub fn cause(&self) -> &str {
        &self.0.cause
    }

    /// How to put it right, if that is known.
    pub fn hint(&self) -> Option<&str> {
        self.0.hint.as_deref()
    }
}

impl fmt::Display for FileError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0.report)
    }
}

impl std::error::Error for FileError {}
