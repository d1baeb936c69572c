//! The tick and the reader, through their public API.

mod reader;
mod tick;
