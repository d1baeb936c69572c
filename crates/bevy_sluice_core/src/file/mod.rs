//! The reader that every RON format shares.
//!
//! Bytes are decoded as editors save them, then outlined, which catches what `ron` lets through and
//! maps each value to its place in the text. A format parses that document with serde and reports
//! anything else as a [`Problem`], which the document turns into a [`FileError`] with a position.

mod decode;
mod document;
mod editing;
mod envelope;
mod error;
mod loader;
mod outline;
mod problem;
mod readings;
mod ron_file;
mod scanner;
mod value;
mod watch;
mod write;

pub use editing::RonDocument;
pub use error::FileError;
pub(crate) use loader::register;
pub use problem::{Problem, Step};
pub use ron_file::RonFile;
#[doc(hidden)]
pub use {
    document::{Document, parse_value},
    envelope::{Envelope, EnvelopeError},
    loader::{RonAsset, load_file},
    problem::nearest,
    value::Value,
    write::write_atomically,
};

/// The largest file that is read, in bytes.
pub const MAX_BYTES: usize = 64 << 20;

/// How deep brackets may nest. Parsing recurses, and must fit a loader thread's stack unoptimised.
pub const MAX_DEPTH: usize = 128;

/// The most values, fields and list items together that one file may hold.
pub const MAX_VALUES: usize = 8_000_000;
