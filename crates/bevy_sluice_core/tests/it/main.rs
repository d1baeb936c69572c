//! The tick and the reader, through their public API.

mod editing;
mod reader;
mod tick;
